//! Failing properties whose simplest counterexample is known.
//!
//! Simpler means fewer elements, then smaller values from the first on: integers go
//! 0, 1, -1, 2, -2; floats go whole, then by binary fraction digits, then by magnitude;
//! characters go a-z, A-Z, 0-9, space, other ASCII, then by code point; and an earlier
//! alternative comes before a later one.

pub mod calculator;
pub mod challenge;
pub mod everyday;
pub mod heap;
pub mod ours;
mod problem;
mod score;

pub use problem::{Problem, Row};
pub use score::{Ending, Outcome, Score};
