//! Executors, which run one test case at a time: in this process, or in a child process.

mod in_process;
pub(crate) mod isolate;
mod request;
mod shrink_cache;

use crate::engine::case::Repeats;
use crate::generate::CaseSeed;
use crate::source::DeadEnd;
pub(crate) use in_process::InProcess;
pub(crate) use request::{Detail, Execution, Purpose, RandomOutcome, Request};

/// Runs test cases of one property. The search loop and triage call it without knowing where the
/// cases run.
pub(crate) trait Executor {
    /// Runs the case that `request` describes. A panic of the property is returned as a failed
    /// status.
    fn run(&mut self, request: Request) -> Execution;

    /// Runs a random case. An implementation may override this to avoid building a [`Request`] and
    /// an [`Execution`] for a case that simply passes, since those cost more than a small case
    /// does.
    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        self.run(Request::random(seed, repeats)).into()
    }

    /// Announces that the next calls will be of [`Self::run_random`] with these `seeds`, so that
    /// the executor can run them as a batch. A case that gives [`RandomOutcome::Other`] cancels the
    /// rest. Returns false if this executor does not use batches, and needs no more announcements.
    fn expect_random(&mut self, _seeds: &[CaseSeed]) -> bool {
        false
    }

    /// The draw, filter or alternative that has been tried most often without ever giving a value,
    /// if there is one. It covers at least the cases since the last failure.
    fn dead_end(&self) -> Option<DeadEnd>;
}
