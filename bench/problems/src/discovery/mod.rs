//! Problems that measure how often a library's default generators find bugs that need a special
//! kind of input.

mod bug;
pub mod planted;
pub mod real;

pub use bug::{Bug, Finds, Row};
