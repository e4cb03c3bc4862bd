//! Runs cases until one fails, enough have passed, or too many were rejected.

use std::time::Instant;

use super::fault::Stop;
use super::job::{Detail, Job, Run};
use super::plan::Plan;
use super::progress::Progress;
use super::subject::Subject;
use crate::choice::{Cause, Input, Reject};
use crate::report::{Failure, FailureKind, Origin, Report};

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
}

impl<'a> Search<'a> {
    pub fn new(subject: Subject<'a>, plan: Plan) -> Self {
        Self { report: Report::new(plan.seed), subject, plan, progress: None }
    }

    pub fn run(mut self) -> Report {
        self.report.failure = self.phases().err().map(|failure| *failure);
        self.report
    }

    fn phases(&mut self) -> Step {
        if let Some(choices) = self.plan.replay.take() {
            return self.replay_token(choices);
        }
        if self.plan.cases == 0 {
            return Err(Failure::misuse(
                "`cases` is 0, which would test nothing; ask for 1 or more",
            ));
        }
        self.examples()?;
        let unread = self.replay_saved()?;
        self.random_cases()?;
        self.check_filters(1)?;
        unread.map_or(Ok(()), Err)
    }

    fn examples(&mut self) -> Step {
        for example in 0..self.plan.examples {
            let input = Input::Random(self.plan.case(example as u64));
            let job = Job { example: Some(example), ..Job::new(input, Detail::Values) };
            let run = self.subject.run(&format_args!("example {}", example + 1), job);
            self.settle(run, Origin::Example(example))?;
        }
        Ok(())
    }

    fn random_cases(&mut self) -> Step {
        let Plan { cases, time, shard, .. } = self.plan;
        let time = time.map(|time| (Instant::now(), time));
        let wanted = if time.is_some() { u64::MAX } else { shard.share(cases) };
        let is_plain = self.subject.is_plain() && self.progress.is_none();
        let mut index = shard.first;
        while self.report.cases < wanted {
            if !is_plain {
                self.watched_case(index)?;
            } else if let Some(run) = self.subject.sample(self.plan.case(index)) {
                self.settle(*run, Origin::Generated)?;
            } else {
                self.report.cases += 1;
            }
            index = index.wrapping_add(shard.count);
            if let Some((start, time)) = time
                && self.report.cases > 0
                && start.elapsed() >= time
            {
                break;
            }
        }
        Ok(())
    }

    fn watched_case(&mut self, index: u64) -> Step {
        if let Some(progress) = &mut self.progress {
            progress.show(format_args!("{} cases", self.report.cases));
        }
        let seed = self.plan.case(index);
        let run = if self.subject.is_plain() {
            self.subject.sample(seed)
        } else {
            let job = Job::new(Input::Random(seed), Detail::Values);
            Some(Box::new(self.subject.run(&format_args!("case {}", index + 1), job)))
        };
        match run {
            Some(run) => self.settle(*run, Origin::Generated)?,
            None => self.report.cases += 1,
        }
        Ok(())
    }

    /// Counts a case that has run, and ends the run if it must.
    pub fn settle(&mut self, run: Run, origin: Origin) -> Step {
        match &run.result {
            Err(Stop::Rejected(reject)) => self.reject(reject),
            Err(Stop::Skipped) => Ok(()),
            Ok(()) => {
                self.report.cases += u64::from(origin == Origin::Generated);
                Ok(())
            }
            Err(Stop::Failed(_)) => {
                self.report.cases += 1;
                Err(self.investigate(run, origin))
            }
        }
    }

    fn reject(&mut self, reject: &Reject) -> Step {
        if reject.cause() == Cause::Misuse {
            return Err(Failure::misuse(reject.reason()));
        }
        let report = &mut self.report;
        report.rejections.add(reject.reason());
        if report.rejected() > FIRST_REJECTIONS + REJECTIONS_PER_CASE * report.cases {
            let (reason, _) = report.rejections.by_count()[0];
            let message = format!(
                "too many cases were rejected, most often by: {reason}\n\
                 Generate valid inputs directly, with a narrower or a dependent strategy."
            );
            return Err(Failure::new(FailureKind::GaveUp, message));
        }
        self.check_filters(DEAD_FILTER_CASES)
    }

    /// A filter that passes nothing leaves part of the domain untested, even if other cases run.
    fn check_filters(&self, cases: u64) -> Step {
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
