//! A strategy for lists of distinct values from a range, in any order.

use std::collections::HashMap;
use std::fmt::Debug;
use std::ops::Range;

use proptest_core::ext::Chooser;

use crate::collection::SizeRange;
use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct RangeSubset<T>(Range<T>, SizeRange);

pub type RangeSubsetValueTree<T> = Leaf<Vec<T>>;

pub fn range_subset<T>(range: Range<T>, size: impl Into<SizeRange>) -> RangeSubset<T>
where
    T: Copy + Ord + Debug,
    Range<T>: ExactSizeIterator<Item = T>,
{
    RangeSubset(range, size.into())
}

impl<T: Copy + Debug> Strategy for RangeSubset<T>
where
    Range<T>: ExactSizeIterator<Item = T>,
{
    type Tree = Leaf<Vec<T>>;
    type Value = Vec<T>;

    /// Runs the first steps of a Fisher-Yates shuffle of the range's offsets. The range may be
    /// huge, so only the positions that a swap has changed are stored.
    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let len = self.0.len();
        let (min_size, max_size) = self.1.inclusive().into_inner();
        let mut moved = HashMap::new();
        let mut taken = 0;
        let offsets = runner.list(min_size..=max_size.min(len), |runner| {
            let offset = runner.draw(&(taken..len))?;
            let first = moved.get(&taken).copied().unwrap_or(taken);
            taken += 1;
            Ok(moved.insert(offset, first).unwrap_or(offset))
        })?;
        Ok(Leaf(offsets.into_iter().filter_map(|offset| self.0.clone().nth(offset)).collect()))
    }
}
