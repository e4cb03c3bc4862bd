//! Runs cases until one fails, enough have passed, or too many were rejected.

use super::case::Stop;
use super::investigate::investigate;
use super::subject::Subject;
use crate::choice::{CaseSeed, Cause, MAX_SIZE, Reject};
use crate::report::{Failure, FailureKind, Report};

/// How many cases may be rejected for each valid one, and before the first.
const REJECTIONS_PER_CASE: u64 = 200;
const FIRST_REJECTIONS: u64 = 1000;
/// How many cases a filter that has never passed a value may reject before the run ends early.
const DEAD_FILTER_CASES: u64 = 30;

/// The options of a run, with nothing left open.
pub(super) struct Plan {
    pub cases: u64,
    pub seed: u64,
    pub shrink_budget: u64,
    pub examples: usize,
}

pub(super) fn search(subject: &mut Subject<'_>, plan: &Plan) -> Report {
    let report = Report::new(plan.seed);
    let mut search = Search { subject, plan, report };
    search.report.failure = search.run().err().map(|failure| *failure);
    search.report
}

struct Search<'a, 'b> {
    subject: &'a mut Subject<'b>,
    plan: &'a Plan,
    report: Report,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<(), Box<Failure>> {
        if self.plan.cases == 0 {
            let message = "`cases` is 0, which would test nothing; ask for 1 or more";
            return Err(Failure::new(FailureKind::Misuse, message));
        }
        self.examples()?;
        self.random_cases()?;
        self.check_filters(1)
    }

    fn examples(&mut self) -> Result<(), Box<Failure>> {
        for example in 0..self.plan.examples {
            self.subject.case.example.set(Some(example));
            if let Err(stop) = self.subject.sample(self.seed(example as u64)) {
                self.settle(stop)?;
            }
        }
        self.subject.case.example.set(None);
        Ok(())
    }

    fn random_cases(&mut self) -> Result<(), Box<Failure>> {
        let mut index = 0;
        while self.report.cases < self.plan.cases {
            match self.subject.sample(self.seed(index)) {
                Ok(()) => self.report.cases += 1,
                Err(stop) => self.settle(stop)?,
            }
            index += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn seed(&self, index: u64) -> CaseSeed {
        let Plan { cases, seed: run, .. } = *self.plan;
        let size = if index + 1 < cases {
            (index.wrapping_mul(MAX_SIZE as u64) / (cases - 1)) as usize
        } else {
            MAX_SIZE
        };
        CaseSeed { run, index, size }
    }

    /// Deals with a case that did not pass.
    fn settle(&mut self, stop: Stop) -> Result<(), Box<Failure>> {
        match stop {
            Stop::Rejected(reject) => self.reject(&reject),
            Stop::Failed(fault) => {
                self.report.cases += 1;
                let input = self.subject.sampled();
                Err(investigate(self.subject, input, *fault, self.plan.shrink_budget))
            }
            Stop::Skipped => Ok(()),
        }
    }

    fn reject(&mut self, reject: &Reject) -> Result<(), Box<Failure>> {
        if reject.cause() == Cause::Misuse {
            return Err(Failure::new(FailureKind::Misuse, reject.reason()));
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
    fn check_filters(&self, cases: u64) -> Result<(), Box<Failure>> {
        match self.subject.case.source.borrow().dead_filter(cases) {
            Some(reason) => Err(Failure::new(
                FailureKind::GaveUp,
                format!(
                    "the filter \"{reason}\" never accepted a value.\n\
                     Loosen it, or build the values that it wants with `prop_map`."
                ),
            )),
            None => Ok(()),
        }
    }
}
