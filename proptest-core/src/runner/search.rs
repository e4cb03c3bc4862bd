//! Runs cases until one fails, enough have passed, or too many were rejected.

use std::mem;
use std::time::Instant;

use super::climb::Climb;
use super::fault::Stop;
use super::job::{Detail, Job, Run};
use super::observe::Observer;
use super::plan::{Only, Plan};
use super::progress::Progress;
use super::subject::Subject;
use crate::choice::{CaseSeed, Cause, Input};
use crate::report::{Extent, Failure, FailureKind, Origin, Report, Way};

/// How many cases may be rejected for each valid one, and before the first.
const REJECTIONS_PER_CASE: u64 = 200;
const FIRST_REJECTIONS: u64 = 1000;
/// How many cases a filter that has never passed a value may reject before the run ends early.
const DEAD_FILTER_CASES: u64 = 30;

/// A step of a run, which a failure ends.
pub(super) type Step<T = ()> = Result<T, Box<Failure>>;

/// A run under way.
pub(super) struct Search<'a> {
    pub subject: Subject<'a>,
    pub plan: Plan,
    pub report: Report,
    pub progress: Option<Progress>,
    pub observer: Option<Observer>,
    /// One for each `target!` that has given a score.
    pub climbs: Vec<Climb>,
    /// That of the next random case.
    pub index: u64,
    /// How many paths of the domain have been run.
    pub walks: u64,
}

impl<'a> Search<'a> {
    pub fn new(subject: Subject<'a>, plan: Plan) -> Self {
        let (report, index) = (Report::new(plan.seed), plan.shard.first);
        Self {
            subject,
            plan,
            report,
            progress: None,
            observer: None,
            climbs: Vec::new(),
            index,
            walks: 0,
        }
    }

    pub fn run(mut self) -> Report {
        self.report.failure = self.phases().err().map(|failure| *failure);
        if let Some(Err(failure)) = self.observer.map(|observer| observer.finish(&self.report)) {
            self.report.failure.get_or_insert(*failure);
        }
        self.report
    }

    fn phases(&mut self) -> Step {
        match self.plan.only.take() {
            Some(Only::Token(choices)) => return self.replay_token(choices),
            Some(Only::Bytes(bytes, run)) => return self.fuzzed_case(bytes, run),
            None => {}
        }
        if self.plan.cases == 0 {
            return Err(Failure::misuse(
                "`cases` is 0, which would test nothing; ask for 1 or more",
            ));
        }
        self.examples()?;
        let unread = self.replay_saved()?;
        self.generated_cases()?;
        self.report.warn_of_idle_rules();
        unread.map_or(Ok(()), Err)
    }

    fn examples(&mut self) -> Step {
        for example in 0..self.plan.examples {
            let input = Input::Random(self.plan.case(example as u64));
            let is_observed = self.observer.is_some();
            let job =
                Job { example: Some(example), is_observed, ..Job::new(input, Detail::Values) };
            let run = self.subject.run(&format_args!("example {}", example + 1), job);
            self.settle(run, Origin::Example(example))?;
        }
        Ok(())
    }

    fn generated_cases(&mut self) -> Step {
        let time = self.plan.time.map(|time| (Instant::now(), time));
        if self.plan.is_exhaustive {
            self.enumerate()?;
        } else if time.is_none() {
            self.enumerate_if_small()?;
        }
        let is_enumerated = self.report.extent != Extent::Sample;
        if is_enumerated {
            self.judge_coverage()?;
        }
        if let Some((start, time)) = time {
            while self.report.cases == 0 || start.elapsed() < time {
                self.searching_case()?;
            }
        } else if !is_enumerated {
            self.random_cases(self.plan.shard.share(self.plan.cases))?;
        }
        self.check_filters(1)?;
        if is_enumerated { Ok(()) } else { self.judge_coverage() }
    }

    fn random_cases(&mut self, wanted: u64) -> Step {
        let is_plain =
            self.subject.is_plain() && self.progress.is_none() && self.observer.is_none();
        while self.report.cases < wanted {
            if is_plain && self.climbs.is_empty() {
                self.plain_case()?
            } else {
                self.searching_case()?
            }
        }
        Ok(())
    }

    fn searching_case(&mut self) -> Step {
        if self.climbs.is_empty() { self.random_case() } else { self.climbing_case() }
    }

    pub fn random_case(&mut self) -> Step {
        if self.subject.is_plain() && self.observer.is_none() {
            self.show_progress();
            return self.plain_case();
        }
        let job = Job::new(Input::Random(self.next_seed()), Detail::Values);
        let run = self.run_case(job);
        self.settle(run, Origin::RANDOM)
    }

    #[inline(always)]
    fn plain_case(&mut self) -> Step {
        let seed = self.next_seed();
        match self.subject.sample(seed) {
            Some(run) => return self.settle(*run, Origin::RANDOM),
            None => self.report.cases += 1,
        }
        Ok(())
    }

    #[inline(always)]
    pub fn next_seed(&mut self) -> CaseSeed {
        let seed = self.plan.case(self.index);
        self.index = self.index.wrapping_add(self.plan.shard.count);
        seed
    }

    /// Runs a generated case, for all who watch to see.
    pub fn run_case(&mut self, job: Job) -> Run {
        self.show_progress();
        let nth = self.report.cases + self.report.rejected() + 1;
        self.subject
            .run(&format_args!("case {nth}"), Job { is_observed: self.observer.is_some(), ..job })
    }

    fn show_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.show(format_args!("{} cases", self.report.cases));
        }
    }

    /// Counts a case that has run, and ends the run if it fails or too many were rejected.
    pub fn settle(&mut self, run: Run, origin: Origin) -> Step {
        let is_rejected = matches!(run.result, Err(Stop::Rejected(_)));
        self.count(run, origin)?;
        if !is_rejected {
            return Ok(());
        }
        if self.report.rejected() > FIRST_REJECTIONS + REJECTIONS_PER_CASE * self.report.cases {
            return Err(self.give_up("too many cases were rejected"));
        }
        self.check_filters(DEAD_FILTER_CASES)
    }

    /// Counts a case that has run, and ends the run if it fails.
    pub fn count(&mut self, mut run: Run, origin: Origin) -> Step {
        if let Some(observer) = &mut self.observer {
            observer.case(&run, &origin)?;
        }
        match (&run.result, &origin) {
            (Err(Stop::Rejected(reject)), _) if reject.cause() == Cause::Misuse => {
                return Err(Failure::misuse(reject.reason()));
            }
            (Err(Stop::Rejected(reject)), _) => self.report.rejections.add(reject.reason()),
            (Ok(()) | Err(Stop::Failed(_)), Origin::Generated(way)) => {
                self.report.cases += 1;
                let marks = mem::take(&mut run.marks.classes);
                self.report.classes.add(self.report.cases, marks, *way == Way::Random);
                run.marks.rules.iter().for_each(|rules| self.report.count_rules(rules.clone()));
                self.take_scores(&run);
            }
            (Err(Stop::Failed(_)), _) => self.report.cases += 1,
            _ => {}
        }
        if run.fault().is_some() { Err(self.investigate(run, origin)) } else { Ok(()) }
    }

    pub fn give_up(&self, problem: &str) -> Box<Failure> {
        let reasons = self.report.rejections.by_count();
        let cause = reasons.first().map(|(reason, _)| format!(", most often by: {reason}"));
        let message = format!(
            "{problem}{}\nGenerate valid inputs directly, with a narrower or a dependent strategy.",
            cause.unwrap_or_default()
        );
        Failure::new(FailureKind::GaveUp, message)
    }

    /// A filter that passes nothing leaves part of the domain untested, even if other cases run.
    pub fn check_filters(&self, cases: u64) -> Step {
        match self.subject.dead_filter() {
            Some((reason, rejected)) if rejected >= cases => Err(Failure::new(
                FailureKind::GaveUp,
                format!(
                    "the filter \"{reason}\" never accepted a value.\n\
                     Loosen it, or build the values that it wants with `prop_map`."
                ),
            )),
            _ => Ok(()),
        }
    }
}
