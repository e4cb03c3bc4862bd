//! [`SizeRange`], the range of sizes that a generated collection may have.

use std::ops::{Add, Range, RangeInclusive, RangeTo, RangeToInclusive};

use crate::test_runner::default_size_end;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SizeRange(Range<usize>);

pub fn size_range(from: impl Into<SizeRange>) -> SizeRange {
    from.into()
}

impl SizeRange {
    pub fn new(range: RangeInclusive<usize>) -> Self {
        range.into()
    }

    pub fn with<X>(self, and: X) -> (Self, X) {
        (self, and)
    }

    pub fn lift<X: Default>(self) -> (Self, X) {
        self.with(X::default())
    }

    pub fn start(&self) -> usize {
        self.0.start
    }

    pub fn end_incl(&self) -> usize {
        self.0.end - 1
    }

    pub fn end_excl(&self) -> usize {
        self.0.end
    }

    pub fn start_end_incl(&self) -> (usize, usize) {
        (self.start(), self.end_incl())
    }

    /// Converts to an inclusive range. Panics if it is empty, as proptest does.
    #[inline(always)]
    pub(crate) fn inclusive(&self) -> RangeInclusive<usize> {
        let Range { start, end } = self.0;
        assert!(start < end, "the size range `{start}..{end}` is empty");
        start..=end - 1
    }
}

impl Default for SizeRange {
    fn default() -> Self {
        Self(0..default_size_end())
    }
}

macro_rules! conversions {
    ($($from:ty: |$value:pat_param| $range:expr;)*) => {$(
        impl From<$from> for SizeRange {
            fn from($value: $from) -> Self {
                Self($range)
            }
        }
    )*};
}

conversions! {
    usize: |size| size..size + 1;
    (usize, usize): |(start, end)| start..end;
    Range<usize>: |range| range;
    RangeTo<usize>: |range| 0..range.end;
    RangeInclusive<usize>: |range| *range.start()..range.end().saturating_add(1);
    RangeToInclusive<usize>: |range| 0..range.end.saturating_add(1);
}

impl From<SizeRange> for Range<usize> {
    fn from(size: SizeRange) -> Self {
        size.0
    }
}

impl Add<usize> for SizeRange {
    type Output = Self;

    fn add(self, more: usize) -> Self {
        Self(self.0.start + more..self.0.end + more)
    }
}
