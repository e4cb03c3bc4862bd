//! Where a run begins and ends: `Runner`, the tests that the macros make, and their surroundings.

mod constants;
mod env;
pub(crate) mod foreign;
pub(crate) mod fuzz;
mod graded;
mod misspelt;
mod narrator;
#[cfg_attr(not(feature = "observe"), path = "unobserved.rs")]
mod observe;
mod orphans;
mod progress;
pub(crate) mod property;
pub(crate) mod runner;
pub(crate) mod site;
mod sources;
#[cfg(forall_fuzz = "1")]
mod worker;
