//! Runs one case: in this process, or in a child of it.

mod in_process;
pub(crate) mod isolate;
mod memo;
mod request;

use crate::random::CaseSeed;
use crate::source::DeadFilter;
pub(crate) use in_process::InProcess;
pub(crate) use request::{Detail, Execution, Purpose, Request};

pub(crate) trait Executor {
    fn run(&mut self, request: Request) -> Execution;

    /// Runs a random case. To be quick, it may give nothing for one that passed and said nothing.
    fn sample(&mut self, seed: CaseSeed) -> Option<Box<Execution>> {
        Some(Box::new(self.run(Request::random(seed))))
    }

    /// Among all the cases so far.
    fn dead_filter(&self) -> Option<DeadFilter>;
}
