//! [`ShrinkTree`], which presents the shrinker's candidates for one value as a lazy tree.

use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::rc::Rc;

use super::Strategy;
use crate::choice::{Recording, fingerprint};
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::panics;
use crate::shrink::{self, Candidate, CandidateResult};
use crate::source::{Cause, Guide, Input, Keep, Reject, Source};

/// The number of cases that [`Strategy::tree`] tries to generate. If the strategy rejects all of
/// them, the rejection is returned.
const CASES: u64 = 50;

/// A generated value, and the simpler ones that it can shrink to. See [`Strategy::tree`].
///
/// ```
/// use proptest_core::prelude::*;
///
/// let lists = vec(0..100, 3..10);
/// let tree = lists.tree(7)?;
/// assert!(tree.children().all(|child| child.value().len() <= tree.value().len()));
/// assert_eq!(tree.minimize(|_| true).value(), &[0, 0, 0]);
/// # Ok::<_, Reject>(())
/// ```
pub struct ShrinkTree<'a, T> {
    strategy: &'a dyn Strategy<Value = T>,
    recording: Rc<Recording>,
    value: T,
}

impl<'a, T: Debug> ShrinkTree<'a, T> {
    pub(super) fn new(strategy: &'a dyn Strategy<Value = T>, run: u64) -> Result<Self, Reject> {
        let mut index = 0;
        loop {
            let size = MAX_SIZE / 2;
            index += 1;
            match Self::grow(strategy, CaseSeed::new(run, index, size)) {
                Err(reject) if reject.cause() == Cause::Invalid && index < CASES => {}
                result => return result,
            }
        }
    }

    pub(crate) fn grow(
        strategy: &'a dyn Strategy<Value = T>,
        input: impl Into<Input>,
    ) -> Result<Self, Reject> {
        let mut source = Source::new(&[]);
        source.start(input.into(), Keep::Tree);
        let value = source.draw(strategy)?;
        Ok(Self { strategy, recording: Rc::new(source.finish().0), value })
    }

    pub(crate) fn into_value(self) -> T {
        self.value
    }

    /// Returns the value at the root of this tree.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// Returns the trees of the values that this one shrinks to in one step. Each is strictly
    /// simpler, appears once, and is generated only when the iterator reaches it.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a, T> {
        let strategy = self.strategy;
        let parent = Rc::clone(&self.recording);
        let mut seen = HashSet::new();
        shrink::candidates(Rc::clone(&parent))
            .filter_map(move |candidate| Self::of(strategy, candidate))
            .filter(move |child| {
                child.recording.is_simpler_than(&parent)
                    && seen.insert(fingerprint(&child.recording))
            })
    }

    /// Shrinks this tree as far as possible while `keep` accepts its value, and returns the
    /// simplest tree found. If `keep` accepts nothing simpler, the result equals this tree.
    #[must_use]
    pub fn minimize(&self, mut keep: impl FnMut(&T) -> bool) -> Self {
        let mut seen = HashSet::new();
        let mut oracle = |candidate: Candidate| {
            let bound = candidate.bound.clone();
            match Self::of(self.strategy, candidate) {
                None => CandidateResult::Invalid,
                Some(tree)
                    if bound.admits(&tree.recording)
                        && seen.insert(fingerprint(&tree.recording))
                        && keep(&tree.value) =>
                {
                    CandidateResult::Fails(tree.recording)
                }
                Some(_) => CandidateResult::Passes,
            }
        };
        let shrunk = shrink::shrink(Rc::clone(&self.recording), shrink::BUDGET, &[], &mut oracle);
        Self::grow(self.strategy, Guide::Tree(shrunk.recording.nodes.clone()))
            .expect("a strategy gives the same value for the same choices")
    }

    /// Builds the tree for a shrink candidate. Returns `None` if the strategy rejects the candidate
    /// or panics on it.
    fn of(strategy: &'a dyn Strategy<Value = T>, candidate: Candidate) -> Option<Self> {
        panics::install();
        panics::catch(|| Self::grow(strategy, Guide::Tree(candidate.nodes))).ok()?.ok()
    }
}

impl<T: Debug> Debug for ShrinkTree<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ShrinkTree").field(&self.value).finish()
    }
}
