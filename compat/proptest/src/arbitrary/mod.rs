//! The default strategy of a type.

use std::fmt::Debug;

use crate::strategy::{statics, Map, Strategy};

/// Each line is `[generics] type, parameters: strategy = |parameters| value;`.
macro_rules! arbitrary {
    ($([$($generics:tt)*] $ty:ty, $parameters:ty: $strategy:ty = |$with:pat_param| $value:expr;)*) => {$(
        impl<$($generics)*> $crate::arbitrary::Arbitrary for $ty {
            type Parameters = $parameters;
            type Strategy = $strategy;

            fn arbitrary_with($with: Self::Parameters) -> Self::Strategy {
                $value
            }
        }
    )*};
}

/// Types that are made of an arbitrary value of another, and take its parameters.
macro_rules! wrapping {
    ($([$($generics:tt)*] $ty:ty = |$value:pat_param, $from:ty| $make:expr;)*) => {
        arbitrary! {$(
            [$($generics)*] $ty, $crate::arbitrary::ParamsFor<$from>: $crate::arbitrary::SMapped<$from, Self> = |with| {
                $crate::strategy::statics::Map::new($crate::arbitrary::any_with::<$from>(with), |$value: $from| $make)
            };
        )*}
    };
}

/// The same, for those that also take an arbitrary value with no parameters.
macro_rules! wrapping_with {
    ($([$($generics:tt)*] $ty:ty = |$value:pat_param, $more:ident: $extra:ty| $make:expr;)*) => {
        arbitrary! {$(
            [A: $crate::arbitrary::Arbitrary + $($generics)*] $ty, A::Parameters: $crate::arbitrary::SMapped<(A, $extra), Self> = |with| {
                let parts = $crate::arbitrary::any_with::<(A, $extra)>((with, Default::default()));
                $crate::strategy::statics::Map::new(parts, |($value, $more): (A, $extra)| $make)
            };
        )*}
    };
}

/// The same, with no parameters at all.
macro_rules! made {
    ($($ty:ty = |$value:pat_param, $from:ty| $make:expr;)*) => {
        arbitrary! {$(
            [] $ty, (): $crate::arbitrary::SMapped<$from, Self> = |()| {
                $crate::strategy::statics::Map::new($crate::arbitrary::any::<$from>(), |$value: $from| $make)
            };
        )*}
    };
}

/// Types of which one value is made.
macro_rules! single {
    ($([$($generics:tt)*] $ty:ty = $make:expr;)*) => {
        arbitrary! {$(
            [$($generics)*] $ty, (): $crate::strategy::LazyJustFn<Self> = |()| $crate::strategy::LazyJust::new(|| $make);
        )*}
    };
}

/// Types whose values are listed.
macro_rules! listed {
    ($($ty:ty = [$($variant:ident),*];)*) => {
        arbitrary! {$(
            [] $ty, (): $crate::sample::Select<Self> = |()| $crate::sample::select(vec![$(Self::$variant),*]);
        )*}
    };
}

mod collections;
mod errors;
pub mod functor;
mod iterators;
mod primitives;
mod system;
mod wrappers;

pub trait Arbitrary: Sized + Debug {
    type Parameters: Default;
    type Strategy: Strategy<Value = Self>;

    fn arbitrary() -> Self::Strategy {
        Self::arbitrary_with(Default::default())
    }

    fn arbitrary_with(args: Self::Parameters) -> Self::Strategy;
}

pub type StrategyFor<A> = <A as Arbitrary>::Strategy;
pub type ParamsFor<A> = <A as Arbitrary>::Parameters;
pub type Mapped<I, O> = Map<StrategyFor<I>, fn(I) -> O>;
pub type SMapped<I, O> = statics::Map<StrategyFor<I>, fn(I) -> O>;

pub fn any<A: Arbitrary>() -> StrategyFor<A> {
    A::arbitrary()
}

pub fn any_with<A: Arbitrary>(args: ParamsFor<A>) -> StrategyFor<A> {
    A::arbitrary_with(args)
}

pub fn arbitrary<A: Arbitrary<Strategy = S>, S: Strategy<Value = A>>() -> S {
    A::arbitrary()
}

pub fn arbitrary_with<A, S, P>(args: P) -> S
where
    P: Default,
    S: Strategy<Value = A>,
    A: Arbitrary<Strategy = S, Parameters = P>,
{
    A::arbitrary_with(args)
}
