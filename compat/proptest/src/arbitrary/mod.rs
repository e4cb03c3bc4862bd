//! The [`Arbitrary`] trait, which gives a type its default strategy, and the macros with which the
//! submodules implement it for standard types.

use std::fmt::Debug;

use crate::strategy::{statics, Map, Strategy};

/// Implements `Arbitrary` for each entry of the form `[generics] Type, Parameters: Strategy =
/// |parameters| strategy;`.
macro_rules! arbitrary {
    ($([$($generics:tt)*] $ty:ty, $parameters:ty: $strategy:ty = |$params:pat_param| $value:expr;)*) => {$(
        impl<$($generics)*> $crate::arbitrary::Arbitrary for $ty {
            type Parameters = $parameters;
            type Strategy = $strategy;

            fn arbitrary_with($params: Self::Parameters) -> Self::Strategy {
                $value
            }
        }
    )*};
}

/// Implements `Arbitrary` by mapping an arbitrary value of the type `$from`. The new type takes the
/// parameters of `$from`.
macro_rules! arbitrary_wrapper {
    ($([$($generics:tt)*] $ty:ty = |$value:pat_param, $from:ty| $make:expr;)*) => {
        arbitrary! {$(
            [$($generics)*] $ty, $crate::arbitrary::ParamsFor<$from>: $crate::arbitrary::SMapped<$from, Self> = |params| {
                $crate::strategy::statics::Map::new($crate::arbitrary::any_with::<$from>(params), |$value: $from| $make)
            };
        )*}
    };
}

/// Implements `Arbitrary` by mapping an arbitrary `A` and an arbitrary `$extra`. The new type takes
/// the parameters of `A`, and the brackets hold further bounds on `A`.
macro_rules! arbitrary_wrapper_with {
    ($([$($generics:tt)*] $ty:ty = |$value:pat_param, $more:ident: $extra:ty| $make:expr;)*) => {
        arbitrary! {$(
            [A: $crate::arbitrary::Arbitrary + $($generics)*] $ty, A::Parameters: $crate::arbitrary::SMapped<(A, $extra), Self> = |params| {
                let parts = $crate::arbitrary::any_with::<(A, $extra)>((params, Default::default()));
                $crate::strategy::statics::Map::new(parts, |($value, $more): (A, $extra)| $make)
            };
        )*}
    };
}

/// Implements `Arbitrary`, without parameters, by mapping an arbitrary value of the type `$from`.
macro_rules! arbitrary_from {
    ($($ty:ty = |$value:pat_param, $from:ty| $make:expr;)*) => {
        arbitrary! {$(
            [] $ty, (): $crate::arbitrary::SMapped<$from, Self> = |()| {
                $crate::strategy::statics::Map::new($crate::arbitrary::any::<$from>(), |$value: $from| $make)
            };
        )*}
    };
}

/// Implements `Arbitrary` with a strategy that always evaluates the same expression.
macro_rules! arbitrary_constant {
    ($([$($generics:tt)*] $ty:ty = $make:expr;)*) => {
        arbitrary! {$(
            [$($generics)*] $ty, (): $crate::strategy::LazyJustFn<Self> = |()| $crate::strategy::LazyJust::new(|| $make);
        )*}
    };
}

/// Implements `Arbitrary` for an enum by picking one of the listed unit variants.
macro_rules! arbitrary_enum {
    ($($ty:ty = [$($variant:ident),*];)*) => {
        arbitrary! {$(
            [] $ty, (): $crate::sample::Select<Self> = |()| $crate::sample::select(vec![$(Self::$variant),*]);
        )*}
    };
}

mod biased;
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
