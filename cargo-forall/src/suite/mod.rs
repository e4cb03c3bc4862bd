//! Runs the tests: once as they are, and then against each mutant.

mod baseline;
mod lab;
mod listing;
mod property;
mod trial;

pub use baseline::Baseline;
pub use lab::Lab;
pub use listing::{Test, list};
pub use trial::{Stop, Trial};
