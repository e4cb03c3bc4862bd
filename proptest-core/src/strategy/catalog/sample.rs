//! Strategies that select from, or reorder, a given list of values.

use std::fmt::Debug;

use super::size::SizeRange;
use crate::choice::{Domain, Kind};
use crate::source::{Reject, Source};
use crate::strategy::Strategy;

pub use crate::strategy::select;

/// A strategy that picks `size` of `values` and keeps their order. It shrinks towards fewer and
/// earlier values.
///
/// ```
/// use proptest_core::{prelude::*, sample};
///
/// forall!(days in sample::subsequence([1, 2, 3, 4, 5], 2..) => days.is_sorted());
/// ```
pub fn subsequence<T: Clone + Debug>(
    values: impl Into<Vec<T>>,
    size: impl Into<SizeRange>,
) -> Subsequence<T> {
    let values = values.into();
    let size = size.into();
    Subsequence { values, size }
}

/// The strategy that [`subsequence`] returns: it picks some values of a list, in their order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Subsequence<T> {
    values: Vec<T>,
    size: SizeRange,
}

impl<T: Clone + Debug> Strategy for Subsequence<T> {
    type Value = Vec<T>;

    fn generate(&self, source: &mut Source) -> Result<Vec<T>, Reject> {
        let count = self.values.len();
        let lengths = self.size.lengths("subsequence", count)?;
        let mut first_free = 0;
        let start = |len| (Vec::with_capacity(len), len);
        let (taken, _) = source.sequence(lengths, start, |source, (taken, len)| {
            let needed = *len - taken.len();
            let indices = Domain {
                kind: Kind::Unsigned,
                min: first_free as i128,
                max: (count - needed) as i128,
            };
            // This is selection sampling, under which all subsequences of one length are equally
            // likely.
            let index = source.choose_by(&indices, &|random, _| {
                let index = (first_free..count).find(|at| random.below(count - at) < needed);
                index.map_or(indices.max, |index| index as i128)
            }) as usize;
            first_free = index + 1;
            taken.push(self.values[index].clone());
            Ok(true)
        })?;
        Ok(taken)
    }

    fn __may_have_user_drop(&self) -> bool {
        std::mem::needs_drop::<T>()
    }
}

/// A strategy for the permutations of `values`. It shrinks towards the given order.
///
/// ```
/// use proptest_core::{prelude::*, sample};
///
/// forall!(order in sample::shuffle([1, 2, 3]) => order.iter().sum::<i32>() == 6);
/// ```
pub fn shuffle<T: Clone + Debug>(values: impl Into<Vec<T>>) -> Shuffle<T> {
    Shuffle(values.into())
}

/// The strategy that [`shuffle`] returns: it gives the values of a list in any order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Shuffle<T>(Vec<T>);

impl<T: Clone + Debug> Strategy for Shuffle<T> {
    type Value = Vec<T>;

    fn generate(&self, source: &mut Source) -> Result<Vec<T>, Reject> {
        let mut values = self.0.clone();
        for at in 0..values.len().saturating_sub(1) {
            let other = at + source.index(values.len() - at);
            values.swap(at, other);
        }
        Ok(values)
    }

    fn __may_have_user_drop(&self) -> bool {
        std::mem::needs_drop::<T>()
    }
}

/// A position in a collection whose length is not known when the position is drawn.
///
/// ```
/// use proptest_core::{prelude::*, sample::Index};
///
/// forall!(names in vec(any::<String>(), 1..), at: Index => names.contains(at.get(&names)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index(pub(crate) u32);

impl Index {
    /// Returns an index below `len`. It is the number that `Debug` shows for this value, modulo
    /// `len`.
    ///
    /// # Panics
    ///
    /// Panics if `len` is 0.
    #[track_caller]
    pub fn index(self, len: usize) -> usize {
        assert!(
            len > 0,
            "an `Index` cannot point into an empty collection; generate one of size `1..`"
        );
        self.0 as usize % len
    }

    /// Returns the element of `slice` at this position. Panics if `slice` is empty.
    #[track_caller]
    pub fn get<T>(self, slice: &[T]) -> &T {
        &slice[self.index(slice.len())]
    }

    /// Returns a mutable reference to the element of `slice` at this position. Panics if `slice` is
    /// empty.
    #[track_caller]
    pub fn get_mut<T>(self, slice: &mut [T]) -> &mut T {
        &mut slice[self.index(slice.len())]
    }
}
