//! Implements `Arbitrary` for numbers, text, tuples and arrays, and for this crate's own types.

use std::cmp::Ordering;
use std::num::{FpCategory, NonZero};
use std::ops::RangeInclusive;

use super::{any, any_with, Arbitrary, StrategyFor};
use crate::array::UniformArrayStrategy;
use crate::char::CharStrategy;
use crate::collection::SizeRange;
use crate::num;
use crate::option::Probability;
use crate::sample::{Index, IndexStrategy, Selector, SelectorStrategy};
use crate::strategy::{FilterMap, Just, MapInto, Strategy};
use crate::string::StringParam;
use crate::tuple::each_tuple;

macro_rules! integers {
    ($($ty:ident)*) => {
        arbitrary! {$(
            [] $ty, (): num::$ty::Any = |()| num::$ty::ANY;
            [] NonZero<$ty>, (): FilterMap<num::$ty::Any, fn($ty) -> Option<Self>> = |()| {
                num::$ty::ANY.prop_filter_map("not zero", Self::new)
            };
        )*}
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Implements `Arbitrary` for floats. As in proptest, infinities and NaNs are left out.
macro_rules! finite_floats {
    ($($ty:ident)*) => {
        arbitrary! {$(
            [] $ty, (): num::$ty::Any = |()| {
                use num::$ty::*;
                POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO
            };
        )*}
    };
}

finite_floats!(f32 f64);

arbitrary! {
    [] (), (): Just<()> = |()| Just(());
    [] bool, (): crate::bool::Any = |()| crate::bool::ANY;
    [] char, (): CharStrategy<'static> = |()| crate::char::any();
    [] String, StringParam: &'static str = |pattern| pattern.into();
    [A: Arbitrary, const N: usize] [A; N], A::Parameters: UniformArrayStrategy<A::Strategy, Self> = |params| {
        UniformArrayStrategy::new(any_with::<A>(params))
    };
    [] Index, (): IndexStrategy = |()| IndexStrategy(());
    [] Selector, (): SelectorStrategy = |()| SelectorStrategy(());
    [] Probability, (): MapInto<RangeInclusive<f64>, Self> = |()| (0.0..=1.0).prop_map_into();
    [] SizeRange, (): MapInto<StrategyFor<RangeInclusive<usize>>, Self> = |()| {
        any::<RangeInclusive<usize>>().prop_map_into()
    };
}

arbitrary_enum! {
    Ordering = [Equal, Less, Greater];
    FpCategory = [Nan, Infinite, Zero, Subnormal, Normal];
}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        arbitrary! {
            [$($name: Arbitrary),*] ($($name,)*), ($($name::Parameters,)*): ($($name::Strategy,)*) = |params| {
                ($(any_with::<$name>(params.$index),)*)
            };
        }
    };
}

each_tuple!(tuple);
