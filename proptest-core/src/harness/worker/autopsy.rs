//! Runs the case that a search did not live through in child processes, where it can be shrunk and saved.

use std::time::Duration;

use crate::execute::isolate::Isolated;
use crate::execute::{Execution, Executor, Purpose, Request};
use crate::report::{FailureKind, Report};
use crate::search::explore::{Explorer, Next};
use crate::search::run::{Abort, Run};
use crate::search::{Plan, Search};
use crate::source::DeadEnd;

/// A case that hangs most often does so for good. So shrinking first tries a fraction of the limit,
/// and only the case that it ends on is held to the whole.
const HASTE: u32 = 25;
/// Each step may take a process, and seconds.
const SHRINK_TIME: Duration = Duration::from_secs(30);

/// It passes if the case does not fail again.
pub(super) fn examine(isolated: Isolated, plan: &dyn Fn() -> Plan, request: Request) -> Report {
    let limit = isolated.timeout;
    let mut hasty = Hasty { isolated, limit, short: limit.map(|it| it / HASTE) };
    let search = |hasty: &mut Hasty| {
        let mut plan = plan();
        plan.triage.shrink_time.get_or_insert(SHRINK_TIME);
        (plan.triage.explains, plan.triage.max_failures) = (false, 1);
        Search::new(hasty, plan).given_and(&mut Single(Some(request.clone())))
    };
    let report = search(&mut hasty);
    if report.failure().is_none_or(|failure| failure.kind() != FailureKind::Flaky) {
        return report;
    }
    hasty.short = limit;
    Some(search(&mut hasty)).filter(|again| !again.passed()).unwrap_or(report)
}

struct Hasty {
    isolated: Isolated,
    limit: Option<Duration>,
    short: Option<Duration>,
}

impl Executor for Hasty {
    fn run(&mut self, request: Request) -> Execution {
        let is_verdict = matches!(request.purpose, Purpose::Search(_) | Purpose::Show(_));
        self.isolated.timeout = if is_verdict { self.limit } else { self.short };
        self.isolated.run(request)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.isolated.dead_end()
    }
}

struct Single(Option<Request>);

impl Explorer for Single {
    fn next(&mut self, _: &mut Run) -> Result<Next, Abort> {
        Ok(self.0.take().map_or(Next::Done, Next::from))
    }
}
