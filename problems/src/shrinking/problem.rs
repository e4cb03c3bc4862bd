//! A shrinking problem, and the judging of one run of it.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use proptest_core::prelude::*;

use super::score::{Ending, Outcome, Score};
use crate::run::{Body, Run};

/// When a property fails, and the simplest input for which it does.
pub struct Problem<T> {
    name: &'static str,
    fails: fn(&T) -> bool,
    minimum: T,
    ties: fn(&T) -> bool,
}

impl<T: Debug + 'static> Problem<T> {
    /// # Panics
    ///
    /// If `minimum` does not fail.
    pub fn new(name: &'static str, minimum: T, fails: fn(&T) -> bool) -> Self {
        assert!(fails(&minimum), "the minimum of `{name}` passes");
        Self { name, fails, minimum, ties: |_| false }
    }

    /// Also accepts these failing inputs, which are minimal under some other sensible order.
    pub fn ties(self, ties: fn(&T) -> bool) -> Self {
        Self { ties, ..self }
    }

    /// The same problem under another name, for another way to generate its input.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Poses the problem to forall, with inputs from `strategy`.
    pub fn over(self, strategy: impl Strategy<Value = T> + 'static) -> Row {
        self.driven_by(move |run, body| run.check(&strategy, &*body))
    }

    /// Poses the problem to any library. The last input that fails is taken as its answer.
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

    /// Compares by `Debug` text, which tells the zeros apart and makes NaN equal to itself.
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

/// A problem joined to one library's generator.
pub struct Row {
    pub name: &'static str,
    /// The `Debug` text of the simplest counterexample.
    pub minimum: String,
    attempt: Box<dyn Fn(Run) -> Outcome>,
}

impl Row {
    /// Runs the problem once for each seed below `seeds`.
    pub fn score(&self, seeds: u64) -> Score {
        Score::new((0..seeds).map(Run::long).map(&self.attempt).collect())
    }
}
