//! Builds the user's tests with cargo, lists them, and runs them as supervised child processes.
//! The commands `write`, `mutate`, `fuzz` and `report` all run tests through this module.

pub mod cargo;
pub mod diagnostics;
mod doctests;
pub mod listing;
pub mod outcome;
pub mod process;
pub mod programs;
pub mod runner_shim;
pub mod rustc_wrapper;
pub mod sandbox;
pub mod switch;
