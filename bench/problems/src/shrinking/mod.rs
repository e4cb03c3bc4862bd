//! Problems that measure shrinking: failing properties whose simplest counterexample is known.
//!
//! Simpler means fewer elements, and then simpler values from the first one on. Integers go 0, 1,
//! -1, 2, -2. Floats go by their number of binary fraction digits, and then by magnitude.
//! Characters go a-z, A-Z, 0-9, space, other ASCII, and then by code point. An earlier alternative
//! is simpler than a later one.

pub mod calculator;
pub mod challenge;
pub mod everyday;
pub mod heap;
pub mod ours;
mod problem;
mod score;

pub use problem::{Problem, Row};
pub use score::{Ending, Outcome, Score};
