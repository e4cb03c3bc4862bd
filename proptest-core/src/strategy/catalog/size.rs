//! The size argument of collection strategies.

use std::ops::{Bound, RangeBounds};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::choice::Lengths;
use crate::source::Reject;

/// The most elements that a generated collection may have. Besides its own size, each element takes
/// 16 bytes in the record of its case's choices.
const MAX_ELEMENTS: usize = 100_000_000;

/// The sizes that a collection may have. Convert a `usize` or a range of them into it.
#[derive(Clone, Copy, Debug)]
pub struct SizeRange {
    min: usize,
    /// The exclusive upper bound of the sizes. It is a `u128` because it may be one past
    /// `usize::MAX`.
    end: u128,
}

impl SizeRange {
    pub(crate) const DEFAULT: Self = Self { min: 0, end: usize::MAX as u128 + 1 };

    /// Returns the sizes in this range that are at most `limit`. If there are none, the rejection
    /// names `strategy`.
    #[inline(always)]
    pub(crate) fn lengths(&self, strategy: &str, limit: usize) -> Result<Lengths, Reject> {
        let min = self.min;
        if self.end <= min as u128 || limit < min || min > MAX_ELEMENTS {
            return Err(self.refusal(strategy, limit));
        }
        let max = (self.end - 1) as usize;
        let max = if max < limit { max } else { limit };
        Ok(Lengths { min, max })
    }

    #[cold]
    fn refusal(&self, strategy: &str, limit: usize) -> Reject {
        let Self { min, end } = *self;
        if min > MAX_ELEMENTS && limit >= min && end > min as u128 {
            return Reject::misuse(format!(
                "`{strategy}` was asked for {min} elements, and takes up to {MAX_ELEMENTS}. \
                 Draw its size from a range, such as `0..1000usize`"
            ));
        }
        Reject::new(if limit < min {
            format!("`{strategy}` cannot take {min} of {limit} values")
        } else {
            format!("the size range `{min}..{end}` of `{strategy}` is empty")
        })
    }
}

impl From<usize> for SizeRange {
    #[inline]
    fn from(size: usize) -> Self {
        let min = size;
        let end = size as u128 + 1;
        Self { min, end }
    }
}

macro_rules! size_ranges {
    ($($range:ty),*) => {$(
        impl From<$range> for SizeRange {
            #[inline]
            fn from(range: $range) -> Self {
                let min = match range.start_bound() {
                    Bound::Included(&min) => min,
                    _ => 0,
                };
                let end = match range.end_bound() {
                    Bound::<&usize>::Excluded(&end) => end as u128,
                    Bound::Included(&max) => max as u128 + 1,
                    Bound::Unbounded => Self::DEFAULT.end,
                };
                Self { min, end }
            }
        }
    )*};
}

size_ranges!(Range<usize>, RangeInclusive<usize>, RangeFrom<usize>);
size_ranges!(RangeTo<usize>, RangeToInclusive<usize>, RangeFull);
