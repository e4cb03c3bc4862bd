//! The executor that runs cases in a child process, so that a crash or a hang is a failure like any
//! other.
//!
//! The child is the test program itself, started to run only this test. It serves one request after
//! another, and reports a *checkpoint* each time the user's code is about to run. If it dies, a new
//! child runs the same case up to the last checkpoint. That gives the case's choices and values
//! without the crash.

mod child;
mod messages;
mod process;

use std::time::Duration;

use super::{Execution, Executor, Request};
use crate::engine::case::{FailedDuring, Status};
use crate::report::FailureMode;
use crate::source::{DeadEnd, Reject};
pub(crate) use child::{ChildTarget, serve};
use messages::ChildRequest;
use process::{Crash, Process};

/// How long a child may take to start, and to run a case, when its test did not ask for isolation.
const UNREQUESTED_CHILD_TIMEOUT: Duration = Duration::from_secs(5);

/// Runs cases in a child process, and starts a new child after each failure.
pub(crate) struct Isolated {
    child_target: ChildTarget,
    /// How long one case may run before it fails as a hang.
    pub timeout: Option<Duration>,
    /// How long a child may take to reach the property, or `None` for no limit.
    startup_timeout: Option<Duration>,
    process: Option<Process>,
    /// The worst dead end that the child has reported.
    dead_end: Option<DeadEnd>,
}

impl Isolated {
    pub fn new(child_target: ChildTarget, timeout: Option<Duration>) -> Self {
        Self { child_target, timeout, startup_timeout: None, process: None, dead_end: None }
    }

    /// Runs one case in a new child, for a test that did not ask for isolation. Such a test may
    /// block before it reaches the property, so the child has a time limit.
    pub fn once(child_target: &ChildTarget, request: Request) -> Execution {
        let limit = Some(UNREQUESTED_CHILD_TIMEOUT);
        Self { startup_timeout: limit, ..Self::new(child_target.clone(), limit) }.run(request)
    }

    /// Runs a case, and turns the death of the child into a failed execution. The error says why no
    /// child could be run at all.
    fn run_catching_crashes(&mut self, request: Request) -> Result<Execution, String> {
        let was_running = self.process.is_some();
        let child_request = ChildRequest { request, stop_at_checkpoint: None };
        let Crash { checkpoints, mut fault } = match self.exchange(&child_request)? {
            Ok(execution) => return Ok(execution),
            Err(crash) => crash,
        };
        let request = child_request.request;
        let execution = match fault.during {
            // The cause may be a thread that an earlier case left running or, for a hang, a busy
            // machine. So the case gets one more try in a new child.
            FailedDuring::Arguments if was_running => match self.run_catching_crashes(request)? {
                again if again.fault().is_some() || fault.mode == FailureMode::Hang => {
                    return Ok(again);
                }
                _ => {
                    fault.during = FailedDuring::Idle;
                    Execution::default()
                }
            },
            FailedDuring::Arguments => Execution::default(),
            _ => self
                .exchange(&ChildRequest {
                    request: request.described(),
                    stop_at_checkpoint: Some(checkpoints),
                })?
                .unwrap_or_default(),
        };
        Ok(Execution { status: Status::Failed(fault), ..execution })
    }

    /// Sends a request to the child, starting one if need be, and waits for its answer or its
    /// death.
    fn exchange(
        &mut self,
        child_request: &ChildRequest,
    ) -> Result<Result<Execution, Crash>, String> {
        let mut process = self
            .process
            .take()
            .map_or_else(|| Process::start(&self.child_target, self.startup_timeout), Ok)?;
        Ok(process.exchange(child_request, self.timeout)?.map(|(execution, dead_end)| {
            // A case that fails may leave a poisoned lock or worse, so the next gets a new child.
            if child_request.stop_at_checkpoint.is_none() && execution.fault().is_none() {
                self.process = Some(process);
                self.dead_end = dead_end;
            }
            execution
        }))
    }
}

impl Executor for Isolated {
    fn run(&mut self, request: Request) -> Execution {
        self.run_catching_crashes(request).unwrap_or_else(|problem| {
            let message = format!("`isolate` could not run the test in a child process: {problem}");
            Execution { status: Status::Rejected(Reject::misuse(message)), ..Execution::default() }
        })
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.dead_end.clone()
    }
}
