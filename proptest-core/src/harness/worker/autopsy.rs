//! Runs the case that a search did not live through in child processes, where it can be shrunk and saved.

use std::time::Duration;

use crate::case::{Fault, Phase, Verdict};
use crate::execute::isolate::Isolated;
use crate::execute::{Execution, Executor, Purpose, Request};
use crate::panics::Panic;
use crate::report::{Failure, FailureKind, Manner, Origin, Report, Way};
use crate::search::{Plan, Search};
use crate::source::DeadEnd;

/// A case that hangs most often does so for good. So shrinking first tries a fraction of the limit,
/// and only the case that it ends on is held to the whole.
const HASTE: u32 = 25;
/// Each step may take a process, and seconds.
const SHRINK_TIME: Duration = Duration::from_secs(30);

/// If the case does not fail again, it is flaky if there is a `charge`, and else it passes.
pub(super) fn examine(
    isolated: Isolated,
    plan: &dyn Fn() -> Plan,
    request: Request,
    charge: Option<String>,
) -> Report {
    let limit = isolated.timeout;
    let mut hasty = Hasty { isolated, limit, short: limit };
    let origin = request.example.map_or(Origin::Generated(Way::Guided), Origin::Example);
    let mut first = hasty.run(request.described());
    match (&first.verdict, charge) {
        (Verdict::Failed(fault), _) if fault.manner == Manner::Hang => {
            hasty.short = limit.map(|it| it / HASTE)
        }
        (Verdict::Passed, Some(charge)) => {
            let (manner, panic) = (Manner::Panic, Panic::new(charge, None));
            first.verdict = Verdict::Failed(Fault { manner, phase: Phase::Body, panic }.into());
        }
        _ => {}
    }
    let triage = |hasty: &mut Hasty| {
        let mut plan = plan();
        plan.triage.shrink_time.get_or_insert(SHRINK_TIME);
        (plan.triage.explains, plan.triage.max_failures) = (false, 1);
        Search::new(hasty, plan).after(first.clone(), origin.clone())
    };
    let report = triage(&mut hasty);
    let is_in_doubt = |it: &Failure| it.kind == FailureKind::Flaky || it.leak.is_some();
    if hasty.short == limit || !report.failure().is_some_and(is_in_doubt) {
        return report;
    }
    hasty.short = limit;
    triage(&mut hasty)
}

struct Hasty {
    isolated: Isolated,
    limit: Option<Duration>,
    short: Option<Duration>,
}

impl Executor for Hasty {
    fn run(&mut self, request: Request) -> Execution {
        let is_verdict = matches!(request.purpose, Purpose::Show(_));
        self.isolated.timeout = if is_verdict { self.limit } else { self.short };
        self.isolated.run(request)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.isolated.dead_end()
    }
}
