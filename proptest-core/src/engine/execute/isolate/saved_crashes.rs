//! Replays saved crashes and hangs in a child process, so that each fails only its own test.

use std::time::Duration;

use forall_protocol::regressions::{Marks, ProcessFailure};

use super::{ChildTarget, Isolated};
use crate::engine::case::{Repeats, Status};
use crate::engine::execute::{Execution, Executor, Purpose, RandomOutcome, Request};
use crate::generate::CaseSeed;
use crate::report::{FailureMode, Origin};
use crate::source::{Cause, DeadEnd};

/// A saved hang gets at least this long, since its limit may have been set for an optimised build.
const MIN_HANG_TIMEOUT: Duration = Duration::from_secs(5);

/// An executor that runs cases in this process, except for saved cases that are marked as a crash or a hang.
pub(crate) struct SavedCrashesIsolated<'a> {
    in_process: &'a mut dyn Executor,
    child_target: ChildTarget,
    /// The executor on which a marked case has failed. All later cases run there, as they may be reruns of it.
    isolated: Option<Isolated>,
}

impl<'a> SavedCrashesIsolated<'a> {
    pub fn new(in_process: &'a mut dyn Executor, child_target: ChildTarget) -> Self {
        Self { in_process, child_target, isolated: None }
    }
}

impl Executor for SavedCrashesIsolated<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let process_failure = match &request.purpose {
            Purpose::Search(Origin::Saved(_, Marks { process_failure, .. })) => *process_failure,
            _ => None,
        };
        let timeout = match (process_failure, &mut self.isolated) {
            (None, None) => return self.in_process.run(request),
            (None, Some(isolated)) => return isolated.run(request),
            (Some(ProcessFailure::Crash), _) => None,
            (Some(ProcessFailure::Hang(limit)), _) => Some(limit.max(MIN_HANG_TIMEOUT)),
        };
        let earlier_timeout = self.isolated.as_ref().and_then(|isolated| isolated.timeout);
        let mut isolated =
            Isolated::for_crash(self.child_target.clone(), timeout.or(earlier_timeout));
        let execution = isolated.run(request.clone());
        match &execution.status {
            // The child has skipped the test's earlier blocks, which may be why it panics. This process survives a panic.
            Status::Failed(fault) if fault.mode == FailureMode::Panic => {
                return self.in_process.run(request);
            }
            Status::Failed(_) => self.isolated = Some(isolated),
            // No child can reach this block. Not running the case at all would lose its failure.
            Status::Rejected(reject) if reject.cause() == Cause::Misuse => {
                return self.in_process.run(request);
            }
            _ => {}
        }
        execution
    }

    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        match &mut self.isolated {
            None => self.in_process.run_random(seed, repeats),
            Some(isolated) => isolated.run_random(seed, repeats),
        }
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.isolated.as_ref().map_or_else(|| self.in_process.dead_end(), Isolated::dead_end)
    }
}
