//! Runs one case: in this process, or in a child of it.

mod in_process;
pub(crate) mod isolate;
mod memo;
mod request;

use crate::generate::CaseSeed;
use crate::source::DeadEnd;
pub(crate) use in_process::InProcess;
pub(crate) use request::{Detail, Execution, Purpose, Repeats, Request, Sample};

pub(crate) trait Executor {
    fn run(&mut self, request: Request) -> Execution;

    /// Runs a random case.
    fn sample(&mut self, seed: CaseSeed, repeats: Repeats) -> Sample {
        self.run(Request::random(seed, repeats)).into()
    }

    /// The worst among the cases since the last that failed, at least.
    fn dead_end(&self) -> Option<DeadEnd>;
}
