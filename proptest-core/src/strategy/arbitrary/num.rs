//! `Arbitrary` for the number types of `std::num`.

use std::num::{NonZero, Saturating, Wrapping};

use super::{Arbitrary, by_conversion, by_strategy};
use crate::strategy::Strategy;

macro_rules! non_zero {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        by_strategy! {
            [] NonZero<$unsigned> => (1..=<$unsigned>::MAX).prop_map(|n| {
                Self::new(n).expect("the range starts at 1")
            });
            // A choice of 0 or more stands for the next higher number, so that no choice stands for
            // zero.
            [] NonZero<$signed> => (..<$signed>::MAX).prop_map(|n| {
                Self::new(if n < 0 { n } else { n + 1 }).expect("zero is stepped over")
            });
        }
    )*};
}

non_zero! {
    u8, i8;
    u16, i16;
    u32, i32;
    u64, i64;
    u128, i128;
    usize, isize;
}

by_conversion! {
    [T: Arbitrary] Wrapping<T>: T => Wrapping;
    [T: Arbitrary] Saturating<T>: T => Saturating;
}
