//! Runs the tests: once as they are, and then against each mutant.

mod baseline;
mod lab;
mod listing;
mod property;
mod trial;

pub use baseline::Baseline;
pub use lab::{Lab, Test};
pub use listing::list;
pub use trial::{Stop, Trial};
