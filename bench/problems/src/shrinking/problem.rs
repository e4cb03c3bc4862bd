//! Describes a shrinking problem, and judges the result of one run of it.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use proptest_core::prelude::*;

use super::score::{Ending, Outcome, Score};
use crate::run::{Body, Run};

/// A property that fails for some inputs, together with the simplest of those inputs.
pub struct Problem<T> {
    name: &'static str,
    fails: fn(&T) -> bool,
    minimum: T,
    ties: fn(&T) -> bool,
}

impl<T: Debug + 'static> Problem<T> {
    /// Makes a problem whose property fails when `fails` returns true, and is to shrink to `minimum`.
    ///
    /// # Panics
    ///
    /// Panics if `minimum` does not fail.
    pub fn new(name: &'static str, minimum: T, fails: fn(&T) -> bool) -> Self {
        assert!(fails(&minimum), "the minimum of `{name}` passes");
        Self { name, fails, minimum, ties: |_| false }
    }

    /// Also counts as minimal the failing inputs for which `ties` returns true. Those are the
    /// minimum under some other sensible order.
    pub fn ties(self, ties: fn(&T) -> bool) -> Self {
        Self { ties, ..self }
    }

    /// Renames the problem, so that it can appear again with another strategy.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Makes the row that runs this problem with forall, on inputs from `strategy`.
    pub fn over(self, strategy: impl Strategy<Value = T> + 'static) -> Row {
        self.driven_by(move |run, body| run.check(&strategy, &*body))
    }

    /// Makes the row that runs this problem with any library, which `drive` runs. The last input
    /// that fails is taken as the library's answer.
    pub fn driven_by(self, drive: impl Fn(Run, Body<T>) + 'static) -> Row {
        Row {
            name: self.name,
            minimum: format!("{:?}", self.minimum),
            attempt: Box::new(move |run| self.attempt(|body| drive(run, body))),
        }
    }

    fn attempt(&self, drive: impl FnOnce(Body<T>)) -> Outcome {
        let evaluations = Rc::new(Cell::new(0));
        let last_failure = Rc::new(RefCell::new(None));
        drive(Rc::new({
            let evaluations = evaluations.clone();
            let last_failure = last_failure.clone();
            let fails = self.fails;
            move |input| {
                if last_failure.borrow().is_some() {
                    evaluations.set(evaluations.get() + 1);
                }
                let failed = fails(&input);
                if failed {
                    last_failure.replace(Some(input));
                }
                !failed
            }
        }));
        Outcome {
            ending: last_failure.take().map_or(Ending::NotFound, |input| self.judge(&input)),
            evaluations: evaluations.get(),
        }
    }

    /// Compares a final counterexample with the minimum. It uses their `Debug` text, which tells
    /// the two zeros apart and makes NaN equal to itself.
    fn judge(&self, input: &T) -> Ending {
        let text = format!("{input:?}");
        if text == format!("{:?}", self.minimum) {
            Ending::Minimum
        } else if (self.ties)(input) {
            Ending::Tie(text)
        } else {
            Ending::Larger(text)
        }
    }
}

/// One row of a results table: a problem, together with one library's way to run it.
pub struct Row {
    pub name: &'static str,
    /// The `Debug` text of the simplest counterexample.
    pub minimum: String,
    attempt: Box<dyn Fn(Run) -> Outcome>,
}

impl Row {
    /// Runs the problem once for each seed in `0..seeds`.
    pub fn score(&self, seeds: u64) -> Score {
        Score::new((0..seeds).map(Run::long).map(&self.attempt).collect())
    }

    /// Like [`Self::score`], but without the runs that forall makes after shrinking to mark fields.
    pub fn score_without_marks(&self, seeds: u64) -> Score {
        let runs = (0..seeds).map(|seed| Run { marks_fields: false, ..Run::long(seed) });
        Score::new(runs.map(&self.attempt).collect())
    }
}
