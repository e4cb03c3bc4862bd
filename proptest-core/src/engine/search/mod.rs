//! The one loop: ask an explorer, execute, count, and offer the result to the corpus and the findings.

mod budget;
mod corpus;
pub(crate) mod explore;
mod plan;
pub(crate) mod run;
#[cfg(test)]
mod tests;
mod vacuity;

use std::mem;

use crate::engine::case::Verdict;
use crate::engine::case::marks::Threads;
use crate::engine::execute::{Execution, Executor, Purpose, Repeats, Request, Sample};
use crate::engine::triage::Findings;
use crate::report::{Extent, Failure, FailureKind, Origin, Report, Way};
use crate::source::Cause;
use budget::Budget;
use explore::{Explorer, Next, Until};
pub(crate) use plan::Plan;
use run::{Abort, Run};
use vacuity::{check_dead_end, check_rejections, give_up};

pub(crate) struct Search<'a> {
    executor: &'a mut dyn Executor,
    run: Run,
    budget: Budget,
    findings: Findings,
    threads: Threads,
    /// Whether it has found all that it was to look for.
    is_over: bool,
}

impl<'a> Search<'a> {
    pub fn new(executor: &'a mut dyn Executor, plan: Plan) -> Self {
        let budget = Budget::new(&plan);
        let run = Run::new(plan);
        let findings = Findings::new(run.plan.triage.clone(), &run.report);
        Self { executor, run, budget, findings, threads: Threads::None, is_over: false }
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

    /// Runs the examples and the saved cases, and then what `explorer` asks for.
    #[cfg(forall_fuzz = "1")]
    pub fn given_and(mut self, explorer: &mut dyn Explorer) -> Report {
        let mut given = explore::given(&self.run.plan).into_iter();
        let ending = given
            .try_for_each(|(mut given, until)| self.explore(&mut *given, until))
            .and_then(|()| self.explore(explorer, Until::Done))
            .and_then(|()| self.run.late_abort.take().map_or(Ok(()), Err));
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
        if self.run.plan.preemptions.is_some() && !self.run.plan.is_exhaustive {
            return Err(Failure::misuse(
                "`preemptions` bounds an enumeration; add `exhaustive`, or remove it",
            ));
        }
        for (mut explorer, until) in explore::lineup(&self.run.plan) {
            self.explore(&mut *explorer, until)?;
        }
        if self.findings.is_empty() {
            vacuity::check_steps(&self.run.report)?;
            self.run.report.warn_of_idle_rules();
        }
        self.run.late_abort.take().map_or(Ok(()), Err)
    }

    fn explore(&mut self, explorer: &mut dyn Explorer, until: Until) -> Result<(), Abort> {
        while !self.is_over {
            if matches!(until, Until::Spent)
                && self.budget.is_spent(self.run.report.cases)
                && !self.goes_on()?
            {
                break;
            }
            let (mut execution, request) = match explorer.next(&mut self.run)? {
                Next::Random => {
                    let seed = self.run.next_seed();
                    let repeats = self.budget.repeats;
                    match self.executor.sample(seed, repeats) {
                        Sample::Passed => {
                            self.run.report.cases += 1;
                            self.findings.offer_pass(|| Request::random(seed, Repeats::Run));
                            continue;
                        }
                        Sample::Repeat { has_run } => {
                            self.budget.count_repeat(self.run.report.cases, has_run);
                            continue;
                        }
                        Sample::Other(it) => (*it, Request::random(seed, Repeats::Run)),
                    }
                }
                Next::Case(request) => (self.executor.run((*request).clone()), *request),
                Next::Done => break,
                Next::Exhausted(extent) => return self.exhaust(extent),
            };
            // A process that died too early leaves an explorer nothing to go on from.
            self.is_over = execution.is_blank();
            let lesson =
                if self.is_over { Ok(()) } else { explorer.learn(&mut execution, &mut self.run) };
            if let Verdict::Passed = execution.verdict {
                self.findings.offer_pass(|| request.clone());
            }
            if let Purpose::Search(origin) = request.purpose {
                self.count(execution, origin)?;
            } else if let Some(fault) = execution.fault().filter(|_| self.is_over) {
                return Err(Failure::new(
                    FailureKind::GeneratorPanicked,
                    fault.panic.message.clone(),
                ));
            }
            lesson?;
        }
        Ok(())
    }

    /// Whether to go on past the budget, as a part of the domain has given no value in a few tries.
    fn goes_on(&mut self) -> Result<bool, Abort> {
        self.is_over = !self.findings.is_empty();
        let Some(end) = self.executor.dead_end().filter(|_| !self.is_over) else {
            return Ok(false);
        };
        check_dead_end(Some(&end), vacuity::DEAD)?;
        if self.budget.extend(self.run.report.cases) {
            return Ok(true);
        }
        // In a shard of an enumeration, the values may all have fallen to the others.
        if self.run.report.extent == Extent::Sample {
            check_dead_end(Some(&end), vacuity::LIKELY_DEAD)?;
        }
        self.run.report.warn(end.message);
        Ok(false)
    }

    fn count(&mut self, mut execution: Execution, origin: Origin) -> Result<(), Abort> {
        let Run { plan, report, corpus, pace, .. } = &mut self.run;
        pace.add(&execution.marks.pace);
        if execution.marks.threads != Threads::None && !execution.marks.is_race() {
            self.budget.allow_for_threads(plan, pace);
        }
        if let (None, Some(panic)) = (execution.fault(), &execution.marks.caught) {
            report.count_caught(panic);
        }
        self.threads = self.threads.max(execution.marks.threads);
        let rules = execution.marks.rules.iter().cloned();
        match (&execution.verdict, &origin) {
            (Verdict::Rejected(reject), _) if reject.cause() == Cause::Misuse => {
                return Err(Failure::misuse(reject.reason()));
            }
            (Verdict::Rejected(reject), Origin::Generated(way)) => {
                report.rejections.add(reject.reason());
                rules.for_each(|rules| report.count_rules(rules.in_vain()));
                if !matches!(way, Way::Enumerated | Way::Guided) {
                    check_rejections(report, self.budget.repeat_count, plan.rejections)?;
                    return check_dead_end(self.executor.dead_end().as_ref(), vacuity::HOPELESS);
                }
            }
            (Verdict::Skipped | Verdict::Rejected(_), _) => {}
            (_, Origin::Generated(way)) => {
                report.cases += 1;
                rules.for_each(|rules| report.count_rules(rules));
                let marks = mem::take(&mut execution.marks.classes);
                report.classes.add(report.cases, marks, *way == Way::Random);
                corpus.offer(&execution);
                if report.classes.is_required {
                    self.budget.repeats = Repeats::Run;
                }
            }
            (Verdict::Passed, origin) => {
                report.saved_cases += u64::from(matches!(origin, Origin::Saved(_)))
            }
            (Verdict::Failed(_), _) => report.given_failures += 1,
        }
        if execution.fault().is_some() {
            self.findings.offer(self.executor, report, execution, origin);
            self.is_over |= self.findings.are_enough();
        }
        Ok(())
    }

    fn exhaust(&mut self, extent: Extent) -> Result<(), Abort> {
        let Run { plan, report, pace, .. } = &mut self.run;
        if let (Extent::Whole(cases), true) = (extent, self.findings.is_empty()) {
            check_dead_end(self.executor.dead_end().as_ref(), 0)?;
            if cases == 0 {
                return Err(give_up(report, "no case of the domain is valid"));
            }
        } else if report.cases == 0 && report.rejected() > 0 {
            // Other shards may have valid cases. Random ones will tell.
            return Ok(());
        }
        (report.extent, report.preemptions) =
            (extent, (pace.tasks > 0).then_some(plan.most_preemptions()));
        self.budget.exhaust(plan);
        if self.findings.is_empty() { explore::cover::judge_exactly(report) } else { Ok(()) }
    }

    fn finish(self, ending: Result<(), Abort>) -> Report {
        let Run { mut report, corpus, .. } = self.run;
        report.scores =
            corpus.0.into_iter().map(|feature| (feature.name, feature.highest)).collect();
        match ending {
            Ok(()) if self.findings.is_empty() => self.threads.warn(&mut report),
            Ok(()) => {}
            Err(abort) if self.findings.is_empty() => report.abort(*abort),
            Err(abort) => report.warn(abort.panic.message),
        }
        self.findings.conclude(self.executor, &mut report);
        report
    }
}
