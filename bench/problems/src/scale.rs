//! Problems that measure how shrinking scales, on failing lists of tens of thousands of `u32`.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use proptest_core::prelude::*;

use crate::run::{Body, Run};

/// The least value that counts as large, which is the first above 2^31.
const LARGE: u32 = (1 << 31) + 1;
/// The start of the narrow band of rare values. It is far from any bound or power that a generator
/// might favour.
const RARE: u32 = 2_718_281_828;

/// How a problem's list is drawn, and for which lists its property fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A length is drawn, and then that many elements. A list fails if it has ten elements, three
    /// of them large.
    Counted,
    /// The list is drawn directly, with a length of at least half the limit. It fails as for
    /// `Counted`.
    Bounded,
    /// The list is drawn as for `Counted`. It fails if three elements lie in the narrow band of
    /// rare values.
    Rare,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Counted, Self::Bounded, Self::Rare];
}

/// One scaling problem, for lists of up to `limit` elements. The limit must be at least 1,000.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub shape: Shape,
    pub limit: usize,
}

impl Scale {
    /// The name of this problem's row in a table.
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

    /// Runs this problem with forall's strategy for its lists.
    pub fn drive(self, run: Run, body: Body<Vec<u32>>) {
        let list = |length| vec(any::<u32>(), length);
        match self.shape {
            Shape::Bounded => run.check(vec(any::<u32>(), self.lengths()), &*body),
            Shape::Counted | Shape::Rare => run.check(self.lengths().prop_flat_map(list), &*body),
        }
    }

    /// Runs this problem with forall from `seed`. Returns the final state of shrinking, or `None`
    /// if no list failed.
    pub fn measure(self, seed: u64) -> Option<Progress> {
        let progress = Arc::default();
        self.drive(Run::long(seed), self.body(Arc::clone(&progress)));
        *progress.lock().unwrap()
    }

    /// Makes the property's body, which passes until a list of at least half the limit fails. From
    /// then on it keeps `progress` up to date, so that another thread can read it if the library
    /// stalls.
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
            // A list of the greatest length with uniform values has about 32 elements in this band.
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
    /// The number of times that the body has run since the first failure.
    pub evaluations: u64,
    /// The total number of elements passed to the body since the first failure. Unlike time, this
    /// cost is repeatable.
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

    /// Counts one run of the body on a list of this `length`. `minimal` is `None` if the list
    /// passed, and otherwise says whether it is the minimum.
    fn record(&mut self, length: usize, minimal: Option<bool>) {
        self.evaluations += 1;
        self.elements += length;
        if let Some(minimal) = minimal {
            self.length = length;
            self.minimal = minimal;
        }
    }
}
