//! A bug, and the counting of the seeds that find it.

use std::cell::Cell;
use std::fmt;
use std::iter::Sum;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use proptest_core::prelude::*;

use crate::run::{Body, Run};

/// A bug that shows for some inputs.
pub struct Bug<T> {
    name: &'static str,
    pub shows: fn(T) -> bool,
}

impl<T: 'static> Bug<T> {
    /// The bug shows when `shows` gives `true` or panics.
    pub fn new(name: &'static str, shows: fn(T) -> bool) -> Self {
        Self { name, shows }
    }

    /// Seeks the bug with forall's default generator.
    pub fn ours(self) -> Row
    where
        T: Arbitrary,
    {
        self.driven_by(|run, body| run.check(any::<T>(), &*body))
    }

    /// Seeks the bug with any library. Once it has shown, every input fails, so that next to
    /// no time goes into shrinking.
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

/// A bug joined to one library's generator.
pub struct Row {
    pub name: &'static str,
    finds: Box<dyn Fn(Run) -> bool>,
}

impl Row {
    /// How many of the seeds below `seeds` find the bug within `cases`.
    pub fn found_within(&self, cases: u32, seeds: u64) -> usize {
        (0..seeds).filter(|&seed| (self.finds)(Run { seed, cases })).count()
    }

    /// Short and long runs are separate, as a library may pace its sizes by the cases it has.
    pub fn score(&self, seeds: u64) -> Finds {
        Finds {
            short: self.found_within(Run::SHORT, seeds),
            long: self.found_within(Run::LONG, seeds),
        }
    }
}

/// The seeds that found a bug in a short run and in a long one, shown as `short/long`.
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
