//! The search loop, which runs a property's cases until it has found its failures or spent its
//! budget.
//!
//! Each round asks an [`Explorer`] for a case, has an executor run it, counts the result, and
//! offers a failure to triage. [`Plan`] holds the options of the run. The entry points in
//! [`crate::entry`] build a [`Search`], and get a [`Report`] back.

mod budget;
pub(crate) mod explore;
mod high_scores;
mod plan;
pub(crate) mod run;
mod starts;
#[cfg(test)]
mod tests;
mod vacuity;

use std::mem;

use crate::engine::case::Repeats;
use crate::engine::case::Status;
use crate::engine::case::annotations::Threads;
use crate::engine::execute::{Execution, Executor, Purpose, RandomOutcome, Request};
use crate::engine::triage::Findings;
use crate::report::{Extent, Failure, FailureKind, Origin, Report, SearchMethod};
use crate::source::{Cause, Guide, Keep};
use budget::Budget;
use explore::{Explorer, Next, Until};
pub use plan::RecordedCase;
pub(crate) use plan::{Plan, SampleSource};
use run::{Abort, Run};
use vacuity::{check_dead_end, check_rejections, give_up};

/// One run of a property, from its first case to its report.
pub(crate) struct Search<'a> {
    executor: &'a mut dyn Executor,
    run: Run,
    budget: Budget,
    findings: Findings,
    /// The most telling behaviour of threads in any case so far, for the warning about passes that
    /// prove nothing.
    threads: Threads,
    /// True once no more cases should run, usually because enough failures have been found.
    is_over: bool,
    /// The state of announcing random cases, or `None` once the executor has declined batches.
    batching: Option<Batching>,
}

/// The most random cases in one batch.
const MAX_BATCH_LEN: u64 = 256;

/// The state of announcing random cases with [`Executor::expect_random`], so that a child process
/// can run them as a batch.
struct Batching {
    /// The number of announced cases that have not been asked for yet. At 0, the next random case
    /// starts a new batch.
    cases_left: u64,
    /// The most cases in the next batch. It is twice the length of the last batch, up to
    /// [`MAX_BATCH_LEN`]. A case that gives [`RandomOutcome::Other`] ends its batch, and resets
    /// this to 1.
    len: u64,
}

impl Batching {
    const START: Self = Self { cases_left: 0, len: 1 };
}

impl<'a> Search<'a> {
    pub fn new(executor: &'a mut dyn Executor, mut plan: Plan) -> Self {
        plan.leave_out_inaccessible_files();
        let budget = Budget::new(&plan);
        let run = Run::new(plan);
        let findings = Findings::new(run.plan.triage.clone());
        Self {
            executor,
            run,
            budget,
            findings,
            threads: Threads::None,
            is_over: false,
            batching: Some(Batching::START),
        }
    }

    /// Runs the property in full: its examples, its saved cases, and then generated cases.
    pub fn run_all(mut self) -> Report {
        let ending = self.run_explorers();
        self.finish(ending)
    }

    /// Runs only the cases that `explorer` asks for.
    pub fn run_only(mut self, explorer: &mut dyn Explorer) -> Report {
        let ending = self.explore(explorer, Until::Done);
        self.finish(ending)
    }

    /// Runs the examples and the saved cases, and then the cases that `explorer` asks for.
    #[cfg(forall_fuzz = "3")]
    pub fn run_given_then(mut self, explorer: &mut dyn Explorer) -> Report {
        let mut given = explore::given(&self.run.plan).into_iter();
        let ending = given
            .try_for_each(|(mut given, until)| self.explore(&mut *given, until))
            .and_then(|()| self.explore(explorer, Until::Done))
            .and_then(|()| self.run.late_abort.take().map_or(Ok(()), Err));
        self.finish(ending)
    }

    /// Reports on one case that has already run, shrinking it if it failed. No other case is
    /// searched for.
    pub fn finish_with(mut self, execution: Execution, origin: Origin) -> Report {
        let ending = self.count(execution, origin);
        self.finish(ending)
    }

    fn run_explorers(&mut self) -> Result<(), Abort> {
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
        self.run.plan.check_platform().map_err(Failure::misuse)?;
        for (mut explorer, until) in explore::explorers(&self.run.plan) {
            self.explore(&mut *explorer, until)?;
        }
        if self.findings.is_empty() {
            vacuity::check_steps(&self.run.report)?;
            self.run.report.warn_of_idle_rules();
        }
        self.run.late_abort.take().map_or(Ok(()), Err)
    }

    /// Runs the cases of one explorer, until it is done or `until` ends its part of the run.
    fn explore(&mut self, explorer: &mut dyn Explorer, until: Until) -> Result<(), Abort> {
        while !self.is_over {
            if matches!(until, Until::Spent)
                && self.budget.is_spent(self.run.report.cases)
                && !self.should_extend()?
            {
                break;
            }
            // A `?` here would be a function call for every passing case in unoptimised builds.
            let (mut execution, request) = match explorer.next(&mut self.run) {
                Err(abort) => return Err(abort),
                Ok(Next::Random) => {
                    match &mut self.batching {
                        None => {}
                        Some(Batching { cases_left: 0, len }) => {
                            let len = *len;
                            self.announce_batch(explorer, len);
                        }
                        Some(batching) => batching.cases_left -= 1,
                    }
                    let seed = self.run.next_seed();
                    let repeats = self.budget.repeats;
                    match self.executor.run_random(seed, repeats) {
                        RandomOutcome::Passed => {
                            self.run.report.cases += 1;
                            self.findings.offer_pass(|| Request::random(seed, Repeats::Run));
                            continue;
                        }
                        RandomOutcome::Repeat { has_run } => {
                            self.budget.count_repeat(self.run.report.cases, has_run);
                            continue;
                        }
                        RandomOutcome::Other(execution) => {
                            if let Some(batching) = &mut self.batching {
                                *batching = Batching::START;
                            }
                            (*execution, Request::random(seed, Repeats::Run))
                        }
                    }
                }
                Ok(Next::RecordedRandom) => {
                    let request = Request::random(self.run.next_seed(), self.budget.repeats);
                    let request = Request { keep: Keep::Tree, ..request };
                    let execution = self.executor.run(request.clone());
                    if let Status::Skipped = execution.status {
                        self.budget.count_repeat(self.run.report.cases, false);
                    }
                    (execution, request)
                }
                Ok(Next::Case(request)) => self.execute(*request),
                Ok(Next::Done) => break,
                Ok(Next::Exhausted(extent)) => return self.exhaust(extent),
            };
            // An explorer cannot learn from a case whose process died before its choices were
            // known.
            self.is_over = execution.has_unknown_choices();
            let learnt =
                if self.is_over { Ok(()) } else { explorer.learn(&mut execution, &mut self.run) };
            if let Status::Passed = execution.status {
                self.findings.offer_pass(|| Request { repeats: Repeats::Run, ..request.clone() });
            }
            if let Purpose::Search(origin) = request.purpose {
                self.count(execution, origin)?;
            } else if let Some(fault) = execution.fault().filter(|_| self.is_over) {
                return Err(Failure::new(
                    FailureKind::GeneratorPanicked,
                    fault.panic.message.clone(),
                ));
            }
            learnt?;
        }
        Ok(())
    }

    /// Tells the executor of up to `len` random cases that `explorer` is sure to ask for, of which
    /// the first is about to run.
    #[cold]
    fn announce_batch(&mut self, explorer: &dyn Explorer, len: u64) {
        let most =
            if explorer.stays_random() { self.budget.cases_left(self.run.report.cases) } else { 1 };
        let len = len.min(most).max(1);
        let is_wanted = self.executor.expect_random(&self.run.upcoming_seeds(len));
        self.batching =
            is_wanted.then_some(Batching { cases_left: len - 1, len: MAX_BATCH_LEN.min(2 * len) });
    }

    /// Runs `request`, and returns it with its result. Its input is left out unless triage may yet
    /// want it, since copying the choices of a long case takes about as long as running it.
    fn execute(&mut self, mut request: Request) -> (Execution, Request) {
        let input = mem::replace(&mut request.input, Guide::None.into());
        let mut kept = request.clone();
        if self.findings.wants_pass() {
            kept.input = input.clone();
        }
        (self.executor.run(Request { input, ..request }), kept)
    }

    /// Called when the budget is spent. Returns true to run more cases, because some draw or filter
    /// has not given a value yet and may only be rare. Fails the run if it has had enough tries.
    fn should_extend(&mut self) -> Result<bool, Abort> {
        self.is_over = !self.findings.is_empty();
        let Some(end) = self.executor.dead_end().filter(|_| !self.is_over) else {
            return Ok(false);
        };
        check_dead_end(Some(&end), vacuity::DEAD_END_TRIES_AT_BUDGET)?;
        if self.budget.extend(self.run.report.cases) {
            return Ok(true);
        }
        // In one shard of an enumeration, the valid values may all belong to other shards.
        if self.run.report.extent == Extent::Sample {
            check_dead_end(Some(&end), vacuity::DEAD_END_TRIES_AFTER_EXTENSION)?;
        }
        self.run.report.warn(end.message);
        Ok(false)
    }

    /// Adds a finished case to the report's counts, and offers it to triage if it failed.
    fn count(&mut self, mut execution: Execution, origin: Origin) -> Result<(), Abort> {
        if matches!(
            (&execution.status, &origin),
            (Status::Passed, Origin::Generated(SearchMethod::Edited))
        ) {
            self.run.count_edit();
        }
        let Run { plan, report, high_scores, schedule_stats, rejected_edits, .. } = &mut self.run;
        schedule_stats.add(&execution.annotations.schedule_stats);
        if execution.annotations.threads != Threads::None && !execution.annotations.is_race() {
            self.budget.allow_for_threads(plan, schedule_stats);
        }
        if let (None, Some(panic)) = (execution.fault(), &execution.annotations.caught) {
            report.count_caught(panic);
        }
        self.threads = self.threads.max(execution.annotations.threads);
        let rules = execution.annotations.rules.iter().cloned();
        match (&execution.status, &origin) {
            (Status::Rejected(reject), _) if reject.cause() == Cause::Misuse => {
                return Err(Failure::misuse(reject.reason()));
            }
            (Status::Rejected(reject), Origin::Generated(method)) => {
                report.rejections.add(reject.reason());
                rules.for_each(|rules| report.count_rules(rules.into_rejected()));
                if *method == SearchMethod::Edited {
                    *rejected_edits += 1;
                } else if !matches!(method, SearchMethod::Enumerated | SearchMethod::Guided) {
                    check_rejections(
                        report,
                        *rejected_edits,
                        self.budget.repeat_count,
                        plan.rejections,
                    )?;
                    return check_dead_end(
                        self.executor.dead_end().as_ref(),
                        vacuity::DEAD_END_TRIES_AT_ONCE,
                    );
                }
            }
            (Status::Skipped | Status::Rejected(_), _) => {}
            (_, Origin::Generated(method)) => {
                report.cases += 1;
                rules.for_each(|rules| report.count_rules(rules));
                let annotations = mem::take(&mut execution.annotations.classes);
                report.classes.waive(&execution.annotations.foreign_covers);
                report.classes.add(report.cases, annotations, *method == SearchMethod::Random);
                high_scores.offer(&execution);
                if report.classes.is_required {
                    self.budget.repeats = Repeats::Run;
                }
            }
            (Status::Passed, origin) => {
                report.saved_cases += u64::from(matches!(origin, Origin::Saved(..)));
                let is_written_sample =
                    origin.example().is_some_and(|index| index >= plan.examples);
                report.samples +=
                    u64::from(is_written_sample || matches!(origin, Origin::Sample(_)));
            }
            (Status::Failed(_), _) => report.given_failures += 1,
        }
        if execution.fault().is_some() {
            self.findings.offer(self.executor, report, execution, origin);
            self.is_over |= self.findings.are_enough();
        }
        Ok(())
    }

    /// Called when an explorer has enumerated the domain, or this shard's part of it.
    fn exhaust(&mut self, extent: Extent) -> Result<(), Abort> {
        let Run { plan, report, schedule_stats, .. } = &mut self.run;
        if let (Extent::Whole(cases), true) = (extent, self.findings.is_empty()) {
            check_dead_end(self.executor.dead_end().as_ref(), 0)?;
            if cases == 0 {
                return Err(give_up(report, "no case of the domain is valid"));
            }
        } else if report.cases == 0 && report.rejected() > 0 {
            // Other shards may have valid cases. Random cases will show whether there are any.
            return Ok(());
        }
        report.extent = extent;
        report.preemptions = (schedule_stats.tasks > 0).then_some(plan.max_preemptions());
        self.budget.exhaust(plan);
        if self.findings.is_empty() { explore::cover::judge_exactly(report) } else { Ok(()) }
    }

    fn finish(self, ending: Result<(), Abort>) -> Report {
        let Run { mut report, high_scores, .. } = self.run;
        report.scores =
            high_scores.0.into_iter().map(|target| (target.name, target.highest)).collect();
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
