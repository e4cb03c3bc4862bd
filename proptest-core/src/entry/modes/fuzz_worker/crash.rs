//! Reproduces the case during which an earlier fuzz worker died. The case runs in child processes, so
//! that it can be shrunk and saved like any other failure.

use std::time::Duration;

use crate::engine::case::{Fault, Status};
use crate::engine::execute::isolate::Isolated;
use crate::engine::execute::{Execution, Executor, InProcess, Purpose, Request};
use crate::engine::search::{Plan, Search};
use crate::panics::Panic;
use crate::report::{Failure, FailureKind, FailureMode, Origin, Report, SearchMethod};
use crate::source::{Cause, DeadEnd};

/// While a hang is shrunk, the time limit of each candidate is divided by this. A case that hangs
/// usually does so for ever, and only the final case is checked against the whole limit.
const SHRINK_TIMEOUT_DIVISOR: u32 = 25;

/// Reruns `request` in a child, and reports on it. If the case now passes, it is reported as flaky
/// with `crash_reason` as its message, or as a pass if no reason is given.
pub(super) fn reproduce(
    isolated: Isolated,
    in_process: InProcess<'_>,
    mut plan: Plan,
    request: Request,
    crash_reason: Option<String>,
) -> Report {
    plan.triage.explains = false;
    plan.triage.max_failures = 1;
    let timeout = isolated.timeout;
    let mut executor = TwoTimeouts { isolated, timeout, shrink_timeout: timeout };
    let origin = request.example.map_or(Origin::Generated(SearchMethod::Guided), Origin::Example);
    let mut first = executor.run(request.clone().described());
    match (&first.status, crash_reason) {
        (Status::Failed(fault), _) if fault.mode == FailureMode::Hang => {
            executor.shrink_timeout = timeout.map(|timeout| timeout / SHRINK_TIMEOUT_DIVISOR);
        }
        (Status::Passed, Some(reason)) => first.status = crashed(reason),
        (Status::Rejected(reject), reason) if reject.cause() == Cause::Misuse => {
            let reason = reason.unwrap_or("it ran out of time or memory".to_owned());
            let reason = format!("{reason}\nOnly its arguments are known, as {}", reject.reason());
            return report_arguments(ArgumentsOnly { in_process, reason }, plan, request, origin);
        }
        _ => {}
    }
    let report =
        Search::new(&mut executor, plan.clone()).finish_with(first.clone(), origin.clone());
    let is_doubtful =
        |failure: &Failure| failure.kind == FailureKind::Flaky || failure.leak.is_some();
    if executor.shrink_timeout == timeout || !report.failure().is_some_and(is_doubtful) {
        return report;
    }
    // The shorter limit led to a case that is only slow, so shrink again with the whole limit.
    executor.shrink_timeout = timeout;
    Search::new(&mut executor, plan).finish_with(first, origin)
}

fn report_arguments(
    mut executor: ArgumentsOnly<'_>,
    mut plan: Plan,
    request: Request,
    origin: Origin,
) -> Report {
    plan.triage.shrink_budget = 0;
    let first = executor.run(request.described());
    let mut report = Search::new(&mut executor, plan).finish_with(first, origin);
    report.failures.iter_mut().for_each(|failure| failure.cut_by = None);
    report
}

fn crashed(reason: String) -> Status {
    Status::Failed(Fault::new(FailureMode::Crash(reason.clone()), Panic::new(reason, None)))
}

/// The executor for a test in which a child process cannot reach the block. It draws the arguments
/// in this process, skips the body, and reports the crash as the tool described it.
struct ArgumentsOnly<'a> {
    in_process: InProcess<'a>,
    reason: String,
}

impl Executor for ArgumentsOnly<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let probed = self.in_process.run(Request { purpose: Purpose::Probe, ..request });
        Execution { status: crashed(self.reason.clone()), ..probed }
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        None
    }
}

/// Runs cases in a child, with `timeout` for the final run of a case and `shrink_timeout` for all others.
struct TwoTimeouts {
    isolated: Isolated,
    timeout: Option<Duration>,
    shrink_timeout: Option<Duration>,
}

impl Executor for TwoTimeouts {
    fn run(&mut self, request: Request) -> Execution {
        let is_final = matches!(request.purpose, Purpose::Show(_));
        self.isolated.timeout = if is_final { self.timeout } else { self.shrink_timeout };
        self.isolated.run(request)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.isolated.dead_end()
    }
}
