//! Strategies for numbers: every kind of range, and a module for each type.

mod float;

use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use rand::distr::uniform::SampleUniform;
use rand::RngExt;

pub use float::{f32, f64};

use crate::test_runner::TestRunner;

pub fn sample_uniform_incl<X: SampleUniform>(run: &mut TestRunner, start: X, end: X) -> X {
    let range = rand::distr::Uniform::new_inclusive(start, end).expect("the range is empty");
    run.rng().sample(range)
}

/// A primitive number type whose ranges are strategies. An open end of a range stands for the
/// type's smallest or largest finite value.
pub trait Number: Copy + Debug {
    const MIN: Self;
    const MAX: Self;

    #[doc(hidden)]
    fn half_open(start: Self, end: Self) -> impl proptest_core::Strategy<Value = Self>;
    #[doc(hidden)]
    fn closed(start: Self, end: Self) -> impl proptest_core::Strategy<Value = Self>;
}

delegate_strategy!([T: Number] Range<T> => T, |range| T::half_open(range.start, range.end));
delegate_strategy!([T: Number] RangeTo<T> => T, |range| T::half_open(T::MIN, range.end));
delegate_strategy!([T: Number] RangeInclusive<T> => T, |range| T::closed(*range.start(), *range.end()));
delegate_strategy!([T: Number] RangeToInclusive<T> => T, |range| T::closed(T::MIN, range.end));
delegate_strategy!([T: Number] RangeFrom<T> => T, |range| T::closed(range.start, T::MAX));

/// Implements `Number`. `$strategy` makes the strategy for a `$range` that is not empty. An empty range
/// panics, as in proptest.
macro_rules! numbers {
    ($($ty:ident)*: |$range:ident, $start:pat_param, $end:pat_param| $strategy:expr) => {$(
        impl Number for std::primitive::$ty {
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            #[inline(always)]
            fn half_open(start: Self, end: Self) -> impl proptest_core::Strategy<Value = Self> {
                assert!(start < end, "the range `{start:?}..{end:?}` is empty");
                let ($range, $start, $end) = (start..end, start, end);
                $strategy
            }

            #[inline(always)]
            fn closed(start: Self, end: Self) -> impl proptest_core::Strategy<Value = Self> {
                assert!(start <= end, "the range `{start:?}..={end:?}` is empty");
                let ($range, $start, $end) = (start..=end, start, end);
                $strategy
            }
        }
    )*};
}

macro_rules! integers {
    ($($ty:ident)*) => {
        numbers!($($ty)*: |range, _, _| range);

        $(pub mod $ty {
            pub type BinarySearch = crate::tree::Leaf<$ty>;

            #[derive(Clone, Copy, Debug)]
            #[must_use = "strategies do nothing unless used"]
            pub struct Any(());

            pub const ANY: Any = Any(());

            delegate_strategy!([] Any => $ty, |_| proptest_core::any::<$ty>());
        })*
    };
}

// In proptest, a range gives `-0.0` only if that is one of its ends.
numbers!(f32 f64: |range, start, end| proptest_core::ext::prefer(range, move |value: &Self| {
    *value != 0.0 || value.is_sign_positive() || value.to_bits() == start.to_bits() || value.to_bits() == end.to_bits()
}));
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
