//! Implements `Arbitrary` for numbers, `bool` and `char`.

use std::iter;
use std::num::NonZero;

use proptest_core::any;
use proptest_core::collection::vec;
use proptest_core::ext::prefer;

use super::{Arbitrary, Shrinks};
use crate::generator::Gen;

/// Implements `Arbitrary` with `$strategy` for each type. `$shrinks` is the iterator
/// that `shrink` returns.
macro_rules! scalars {
    ($($ty:ty)*: $strategy:expr, |$value:ident| $shrinks:expr) => {$(
        impl Arbitrary for $ty {
            #[inline]
            fn arbitrary(g: &mut Gen) -> Self {
                g.value(&$strategy)
            }

            fn shrink(&self) -> Shrinks<Self> {
                let $value = *self;
                Box::new($shrinks)
            }

            fn __list(g: &mut Gen) -> Vec<Self> {
                g.value(&vec($strategy, g.sizes()))
            }
        }
    )*};
}

/// Yields the shrinks of an integer: first 0, and then numbers that each halve the remaining
/// distance to `$value`.
macro_rules! integer_shrinks {
    ($value:ident) => {
        iter::successors(Some($value), |gap| Some(gap / 2))
            .take_while(|&gap| gap != 0)
            .map(move |gap| $value - gap)
    };
}

scalars!(bool: any(), |flag| flag.then_some(false).into_iter());
scalars!(char: any(), |c| u32::from(c).shrink().filter_map(char::from_u32));
scalars!(u8 u16 u32 u64 u128 usize: any(), |number| integer_shrinks!(number));
scalars!(i8 i16 i32 i64 i128 isize: any(), |number| {
    let mut nearer = integer_shrinks!(number);
    let positive = number.checked_neg().filter(|&negated| negated > 0);
    nearer.next().into_iter().chain(positive).chain(nearer)
});
// quickcheck has no floats between -1 and 1 but the zeros, and its only NaN is positive.
scalars!(f32 f64: prefer(any(), |x: &Self| x.abs() >= 1.0 || *x == 0.0 || x.is_nan() && x.is_sign_positive()),
    |number| (number as i64).shrink().map(|whole| whole as Self).filter(move |&whole| whole != number));

macro_rules! non_zero {
    ($($ty:ty)*) => {$(
        impl Arbitrary for NonZero<$ty> {
            fn arbitrary(g: &mut Gen) -> Self {
                Self::new(g.value(&(1..))).unwrap_or(Self::MIN)
            }

            fn shrink(&self) -> Shrinks<Self> {
                Box::new((self.get() - 1).shrink().filter_map(|less| Self::new(less + 1)))
            }
        }
    )*};
}

non_zero!(u8 u16 u32 u64 u128 usize);
