//! Bugs that show only for some kind of input, sought with a library's default generators.

mod bug;
pub mod planted;
pub mod real;

pub use bug::{Bug, Finds, Row};
