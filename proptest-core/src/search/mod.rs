//! The one loop: ask an explorer, execute, count, and offer the result to the corpus and the findings.
//! It alone holds the budgets, and the rule that nothing passes on nothing.

mod corpus;
pub(crate) mod explore;
mod plan;
mod run;
#[cfg(test)]
mod tests;

use std::mem;
use std::time::Instant;

use crate::case::Verdict;
use crate::execute::{Execution, Executor, Purpose, Request};
use crate::report::{Extent, Failure, FailureKind, Origin, Report, Way};
use crate::source::Cause;
use crate::triage::Findings;
use explore::{Explorer, Next, Until};
pub(crate) use plan::{Plan, Shard};
use run::{Abort, Run};

/// How many cases may be rejected for each valid one, and before the first.
const REJECTIONS_PER_CASE: u64 = 200;
const FIRST_REJECTIONS: u64 = 1000;
/// How many cases a filter that has never passed a value may reject before the run ends early.
const DEAD_FILTER_CASES: u64 = 30;

pub(crate) struct Search<'a> {
    executor: &'a mut dyn Executor,
    run: Run,
    findings: Findings,
    /// Whether it has found all that it was to look for.
    is_over: bool,
}

impl<'a> Search<'a> {
    pub fn new(executor: &'a mut dyn Executor, plan: Plan) -> Self {
        let run = Run::new(plan);
        let findings = Findings::new(run.plan.triage.clone(), &run.report);
        Self { executor, run, findings, is_over: false }
    }

    /// Gives each explorer of the plan its turn.
    pub fn whole(mut self) -> Report {
        let ending = self.take_turns();
        self.finish(ending)
    }

    /// Runs only what `explorer` asks for.
    pub fn only(mut self, explorer: &mut dyn Explorer) -> Report {
        let ending = self.explore(explorer, Until::Done);
        self.finish(ending)
    }

    /// Takes a case that has run as the only one.
    pub fn after(mut self, execution: Execution, origin: Origin) -> Report {
        let ending = self.count(execution, origin);
        self.finish(ending)
    }

    fn take_turns(&mut self) -> Result<(), Abort> {
        let Plan { cases, triage, .. } = &self.run.plan;
        if *cases == 0 || triage.max_failures == 0 {
            let option = if *cases == 0 { "cases" } else { "max_failures" };
            return Err(Failure::misuse(format!(
                "`{option}` is 0, which would test nothing; ask for 1 or more"
            )));
        }
        for (mut explorer, until) in explore::lineup(&self.run.plan) {
            self.explore(&mut *explorer, until)?;
            // More failures are sought only within the budget.
            self.is_over |= matches!(until, Until::Spent) && !self.findings.is_empty();
        }
        if self.findings.is_empty() {
            self.run.report.warn_of_idle_rules();
        }
        self.run.late_abort.take().map_or(Ok(()), Err)
    }

    fn explore(&mut self, explorer: &mut dyn Explorer, until: Until) -> Result<(), Abort> {
        let Run { plan, report, .. } = &self.run;
        let (cases, time) = match (until, plan.time) {
            (Until::Done, _) => (u64::MAX, None),
            (Until::Spent, Some(time)) => (1, Some((Instant::now(), time))),
            (Until::Spent, None) if report.extent != Extent::Sample => (0, None),
            (Until::Spent, None) => (plan.shard.share(plan.cases), None),
        };
        while !self.is_over {
            if self.run.report.cases >= cases
                && !matches!(time, Some((start, time)) if start.elapsed() < time)
            {
                return self.check_filters(1);
            }
            let (mut execution, request) = match explorer.next(&mut self.run) {
                Next::Random => {
                    let seed = self.run.next_seed();
                    match (self.executor.sample(seed), self.findings.control()) {
                        (None, Some(_)) => {
                            self.run.report.cases += 1;
                            continue;
                        }
                        (execution, _) => (*execution.unwrap_or_default(), Request::random(seed)),
                    }
                }
                Next::Case(request) => (self.executor.run((*request).clone()), *request),
                Next::Done => break,
                Next::Covered(extent) => return self.cover(extent),
                Next::Abort(abort) => return Err(abort),
            };
            let lesson = explorer.learn(&mut execution, &mut self.run);
            if let (Verdict::Passed, control @ None) = (&execution.verdict, self.findings.control())
            {
                *control = Some(request.clone());
            }
            if let Purpose::Search(origin) = request.purpose {
                self.count(execution, origin)?;
            }
            lesson?;
        }
        Ok(())
    }

    fn count(&mut self, mut execution: Execution, origin: Origin) -> Result<(), Abort> {
        let Run { report, corpus, .. } = &mut self.run;
        if let (None, Some(panic)) = (execution.fault(), &execution.marks.caught) {
            report.count_caught(panic);
        }
        match (&execution.verdict, &origin) {
            (Verdict::Rejected(reject), _) if reject.cause() == Cause::Misuse => {
                return Err(Failure::misuse(reject.reason()));
            }
            (Verdict::Skipped, _) | (Verdict::Rejected(_), Origin::Saved(_) | Origin::Token) => {}
            (Verdict::Rejected(reject), _) => {
                report.rejections.add(reject.reason());
                if origin != Origin::Generated(Way::Enumerated) {
                    return self.check_rejections();
                }
            }
            (_, Origin::Generated(way)) => {
                report.cases += 1;
                let marks = mem::take(&mut execution.marks.classes);
                report.classes.add(report.cases, marks, *way == Way::Random);
                execution.marks.rules.iter().for_each(|rules| report.count_rules(rules.clone()));
                corpus.offer(&execution);
            }
            (Verdict::Passed, Origin::Saved(_)) => report.saved_cases += 1,
            (Verdict::Passed, Origin::Example(_)) => {}
            _ => report.cases += 1,
        }
        if execution.fault().is_some() {
            self.findings.offer(self.executor, report, execution, origin);
            self.is_over = self.findings.are_enough();
        }
        Ok(())
    }

    fn cover(&mut self, extent: Extent) -> Result<(), Abort> {
        if let Extent::Whole(cases) = extent {
            self.check_filters(0)?;
            if cases == 0 {
                return Err(self.give_up("no case of the domain is valid"));
            }
        }
        self.run.report.extent = extent;
        Ok(())
    }

    fn check_rejections(&self) -> Result<(), Abort> {
        let report = &self.run.report;
        if report.rejected() > FIRST_REJECTIONS + REJECTIONS_PER_CASE * report.cases {
            return Err(self.give_up("too many cases were rejected"));
        }
        self.check_filters(DEAD_FILTER_CASES)
    }

    /// A filter that passes nothing leaves part of the domain untested, even if other cases run.
    fn check_filters(&self, cases: u64) -> Result<(), Abort> {
        let Some(filter) = self.executor.dead_filter().filter(|it| it.rejections >= cases) else {
            return Ok(());
        };
        let message = format!(
            "the filter \"{}\" never accepted a value.\n\
             Loosen it, or build the values that it wants with `prop_map`.",
            filter.reason
        );
        Err(Failure::new(FailureKind::GaveUp, message))
    }

    fn give_up(&self, problem: &str) -> Abort {
        let reasons = self.run.report.rejections.by_count();
        let cause = reasons.first().map(|(reason, _)| format!(", most often by: {reason}"));
        let message = format!(
            "{problem}{}\nGenerate valid inputs directly, with a narrower or a dependent strategy.",
            cause.unwrap_or_default()
        );
        Failure::new(FailureKind::GaveUp, message)
    }

    fn finish(self, ending: Result<(), Abort>) -> Report {
        let Run { mut report, corpus, .. } = self.run;
        report.scores =
            corpus.0.into_iter().map(|feature| (feature.name, feature.highest)).collect();
        match ending {
            Err(abort) if self.findings.is_empty() => report.abort(*abort),
            Err(abort) if abort.kind != FailureKind::Uncovered => report.warn(abort.panic.message),
            _ => {}
        }
        self.findings.conclude(self.executor, &mut report);
        report
    }
}
