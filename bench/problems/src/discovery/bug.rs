//! Describes a bug, and counts the seeds with which a library finds it.

use std::cell::Cell;
use std::fmt;
use std::iter::Sum;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use proptest_core::prelude::*;

use crate::run::{Body, Run};

/// A bug that only some inputs trigger.
pub struct Bug<T> {
    name: &'static str,
    pub shows: fn(T) -> bool,
}

impl<T: 'static> Bug<T> {
    /// Makes a bug that an input triggers if `shows` returns true for it, or panics.
    pub fn new(name: &'static str, shows: fn(T) -> bool) -> Self {
        Self { name, shows }
    }

    /// Makes the row that searches for this bug with forall's default strategy for `T`.
    pub fn ours(self) -> Row
    where
        T: Arbitrary,
    {
        self.driven_by(|run, body| run.check(any::<T>(), &*body))
    }

    /// Makes the row that searches for this bug with any library, which `drive` runs. Once the bug
    /// has been triggered every input fails, so that almost no time goes into shrinking.
    pub fn driven_by(self, drive: impl Fn(Run, Body<T>) + 'static) -> Row {
        let Self { name, shows } = self;
        let finds = Box::new(move |run| {
            let found = Rc::new(Cell::new(false));
            let latch = found.clone();
            let body = move |input| {
                let shown = AssertUnwindSafe(|| shows(input));
                latch.set(latch.get() || catch_unwind(shown).unwrap_or(true));
                !latch.get()
            };
            drive(run, Rc::new(body));
            found.get()
        });
        Row { name, finds }
    }
}

/// One row of a results table: a bug, together with one library's way to search for it.
pub struct Row {
    pub name: &'static str,
    finds: Box<dyn Fn(Run) -> bool>,
}

impl Row {
    /// The number of seeds in `0..seeds` with which a run of this many `cases` finds the bug.
    pub fn found_within(&self, cases: u32, seeds: u64) -> usize {
        (0..seeds).filter(|&seed| (self.finds)(Run::new(seed, cases))).count()
    }

    /// Counts the seeds that find the bug in a short run and in a long one. The two are separate
    /// runs, since a library may grow its sizes according to the number of cases.
    pub fn score(&self, seeds: u64) -> Finds {
        Finds {
            short: self.found_within(Run::SHORT, seeds),
            long: self.found_within(Run::LONG, seeds),
        }
    }
}

/// The numbers of seeds that found a bug in a short run and in a long one. It is displayed as
/// `short/long`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finds {
    pub short: usize,
    pub long: usize,
}

impl Sum for Finds {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self { short: a.short + b.short, long: a.long + b.long })
    }
}

impl fmt::Display for Finds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.short, self.long)
    }
}
