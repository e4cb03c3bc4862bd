//! Runs the tests: once as they are, and then against each mutant.

mod baseline;
mod court;
mod lab;
mod memory;
mod property;
mod summoning;
mod trial;

pub use baseline::{Baseline, Record};
pub use court::Court;
pub use lab::{Lab, variables};
pub use memory::{Code, Hearing, Memory, Prints};
pub use trial::{Stop, Trial};
