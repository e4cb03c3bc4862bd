//! Shrinking a list of tens of thousands of `u32`.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use proptest_core::prelude::*;

use crate::run::{Body, Run};

/// The least value that is above 2^31.
const LARGE: u32 = (1 << 31) + 1;
/// The least of the rare values, far from any bound or power that a generator might favour.
const RARE: u32 = 2_718_281_828;

/// How the list is drawn, and when it fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A length, then that many elements. Fails with ten elements, three of them large.
    Counted,
    /// The same failure in a plain list whose length cannot go below half the limit.
    Bounded,
    /// Drawn as `Counted`. Fails with three elements from a band that few fall in.
    Rare,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Counted, Self::Bounded, Self::Rare];
}

/// The problem for lists of up to `limit` elements, which is at least 1,000.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub shape: Shape,
    pub limit: usize,
}

impl Scale {
    /// The name of its row in a table.
    pub fn name(self) -> String {
        format!("{:?}, up to {} elements", self.shape, self.limit).to_lowercase()
    }

    /// The lengths that the list may have.
    pub fn lengths(self) -> RangeInclusive<usize> {
        match self.shape {
            Shape::Counted | Shape::Rare => 0..=self.limit,
            Shape::Bounded => self.limit / 2..=self.limit,
        }
    }

    /// Poses the problem to forall.
    pub fn drive(self, run: Run, body: Body<Vec<u32>>) {
        let list = |length| vec(any::<u32>(), length);
        match self.shape {
            Shape::Bounded => run.check(vec(any::<u32>(), self.lengths()), &*body),
            Shape::Counted | Shape::Rare => run.check(self.lengths().prop_flat_map(list), &*body),
        }
    }

    /// Runs forall to the end from `seed`.
    pub fn measure(self, seed: u64) -> Option<Progress> {
        let progress = Arc::default();
        self.drive(Run::long(seed), self.body(Arc::clone(&progress)));
        *progress.lock().unwrap()
    }

    /// A body that passes until a list of at least half the limit fails, and from then on
    /// keeps `progress` up to date, for another thread to read if the library stalls.
    pub fn body(self, progress: Arc<Mutex<Option<Progress>>>) -> Body<Vec<u32>> {
        Rc::new(move |list| {
            let failed = self.fails(&list);
            let mut progress = progress.lock().unwrap();
            match &mut *progress {
                Some(progress) => {
                    progress.record(list.len(), failed.then(|| self.is_minimum(&list)))
                }
                None if failed && list.len() >= self.limit / 2 => {
                    *progress = Some(Progress::starting_from(list.len()));
                }
                None => return true,
            }
            !failed
        })
    }

    fn fails(self, list: &[u32]) -> bool {
        let three_in =
            |band: RangeInclusive<u32>| list.iter().filter(|x| band.contains(x)).nth(2).is_some();
        match self.shape {
            Shape::Counted | Shape::Bounded => list.len() >= 10 && three_in(LARGE..=u32::MAX),
            // A longest list of uniform values has about 32 in the band.
            Shape::Rare => three_in(RARE..=RARE + u32::MAX / self.limit as u32 * 32),
        }
    }

    /// Whether a failing list is minimal, in any order of its elements.
    fn is_minimum(self, list: &[u32]) -> bool {
        let (length, needed) = match self.shape {
            Shape::Counted => (10, LARGE),
            Shape::Bounded => (self.limit / 2, LARGE),
            Shape::Rare => (3, RARE),
        };
        list.len() == length && list.iter().filter(|&&x| x != 0).eq(&[needed; 3])
    }
}

/// How far shrinking has come since the first failure.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The length of the first failing list.
    pub first_length: usize,
    /// The length of the latest failing list.
    pub length: usize,
    /// Whether the latest failing list is the minimum.
    pub minimal: bool,
    /// Runs of the body.
    pub evaluations: u64,
    /// Elements handed to the body: a measure of cost that repeats where a clock does not.
    pub elements: usize,
    started: Instant,
}

impl Progress {
    /// The time since the first failure.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn starting_from(length: usize) -> Self {
        Self {
            first_length: length,
            length,
            minimal: false,
            evaluations: 0,
            elements: 0,
            started: Instant::now(),
        }
    }

    /// Counts one evaluation; `minimal` is `None` if it passed.
    fn record(&mut self, length: usize, minimal: Option<bool>) {
        self.evaluations += 1;
        self.elements += length;
        if let Some(minimal) = minimal {
            (self.length, self.minimal) = (length, minimal);
        }
    }
}
