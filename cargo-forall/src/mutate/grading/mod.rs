//! Runs the tests: once as they are, and then against each mutant.

mod baseline;
mod flaky;
mod grader;
mod output;
mod result;
mod reuse;
mod runner;

pub use baseline::{Baseline, BaselineTest};
pub use flaky::Grader;
pub use result::{MutantResult, Stop};
pub use reuse::{Code, Hearing, Memory, Prints};
pub use runner::{TestRunner, variables};
