//! Runs the case that a search did not live through in child processes, where it can be shrunk and saved.

use std::time::Duration;

use crate::engine::case::{Fault, Phase, Verdict};
use crate::engine::execute::isolate::Isolated;
use crate::engine::execute::{Execution, Executor, InProcess, Purpose, Request};
use crate::engine::search::{Plan, Search};
use crate::panics::Panic;
use crate::report::{Failure, FailureKind, Manner, Origin, Report, Way};
use crate::source::{Cause, DeadEnd};

/// A case that hangs most often does so for good. So shrinking first tries a fraction of the limit,
/// and only the case that it ends on is held to the whole.
const HASTE: u32 = 25;

/// If the case does not fail again, it is flaky if there is a `charge`, and else it passes.
pub(super) fn examine(
    isolated: Isolated,
    own: InProcess<'_>,
    plan: &dyn Fn() -> Plan,
    request: Request,
    charge: Option<String>,
) -> Report {
    let limit = isolated.timeout;
    let mut hasty = Hasty { isolated, limit, short: limit };
    let origin = request.example.map_or(Origin::Generated(Way::Guided), Origin::Example);
    let mut first = hasty.run(request.clone().described());
    match (&first.verdict, charge) {
        (Verdict::Failed(fault), _) if fault.manner == Manner::Hang => {
            hasty.short = limit.map(|it| it / HASTE)
        }
        (Verdict::Passed, Some(charge)) => first.verdict = guilty(charge),
        (Verdict::Rejected(it), charge) if it.cause() == Cause::Misuse => {
            let charge = charge.unwrap_or("it ran out of time or memory".to_owned());
            let charge = format!("{charge}\nOnly its arguments are known, as {}", it.reason());
            let mut absent = Absent { own, charge };
            let mut plan = plan();
            (plan.triage.explains, plan.triage.shrink_budget) = (false, 0);
            let first = absent.run(request.described());
            let mut report = Search::new(&mut absent, plan).after(first, origin);
            report.failures.iter_mut().for_each(|failure| failure.cut_by = None);
            return report;
        }
        _ => {}
    }
    let triage = |hasty: &mut Hasty| {
        let mut plan = plan();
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

fn guilty(charge: String) -> Verdict {
    let manner = Manner::Crash(charge.clone());
    let panic = Panic::new(charge, None);
    Verdict::Failed(Fault { manner, phase: Phase::Body, panic }.into())
}

/// For a test in which no child gets to the block. It draws the arguments, and takes the failure on trust.
struct Absent<'a> {
    own: InProcess<'a>,
    charge: String,
}

impl Executor for Absent<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let probed = self.own.run(Request { purpose: Purpose::Probe, ..request });
        Execution { verdict: guilty(self.charge.clone()), ..probed }
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        None
    }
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
