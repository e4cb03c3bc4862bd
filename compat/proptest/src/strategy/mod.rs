//! The [`Strategy`] trait, and the types that its combinators return.

/// Defines a combinator struct that holds an inner strategy or tree (`source`), a shared function
/// (`fun`) and any further fields, and implements `Clone` and `Debug` for it.
macro_rules! adapter {
    ($name:ident $(, $field:ident: $ty:ty)*) => {
        #[must_use = "strategies do nothing unless used"]
        pub struct $name<S, F> {
            pub(super) source: S,
            pub(super) fun: std::sync::Arc<F>,
            $(pub(super) $field: $ty,)*
        }

        opaque_debug!($name [S, F] $name<S, F>);

        impl<S: Clone, F> Clone for $name<S, F> {
            fn clone(&self) -> Self {
                let Self { source, fun, $($field,)* } = self;
                Self { source: source.clone(), fun: fun.clone(), $($field: $field.clone(),)* }
            }
        }
    };
}

/// Implements `ValueTree` for a type that computes its value with `$current`, and delegates
/// `simplify` and `complicate` to the tree in the field `$inner`.
macro_rules! mapped_tree {
    ([$($generics:tt)*] $tree:ty => $value:ty, $inner:tt, |$this:ident| $current:expr) => {
        impl<$($generics)*> ValueTree for $tree {
            type Value = $value;

            #[inline]
            fn current(&self) -> $value {
                let $this = self;
                $current
            }

            fn simplify(&mut self) -> bool {
                self.$inner.simplify()
            }

            fn complicate(&mut self) -> bool {
                self.$inner.complicate()
            }
        }
    };
}

mod boxed;
mod filter;
mod flatten;
mod just;
mod map;
mod recursive;
mod sanity;
mod shuffle;
pub mod statics;
mod unions;
mod wrappers;

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use proptest_core::ext::Chooser;

pub use boxed::{BoxedStrategy, SBoxedStrategy};
pub use filter::{Filter, FilterMap, FilterMapValueTree};
pub use flatten::{Flatten, FlattenValueTree, IndFlatten, IndFlattenMap};
pub use just::{Just, LazyJust, LazyJustFn};
pub use map::{Map, MapInto, Perturb, PerturbValueTree};
pub use recursive::Recursive;
pub use sanity::{check_strategy_sanity, CheckStrategySanityOptions};
pub use shuffle::{Shuffle, ShuffleValueTree, Shuffleable};
pub use unions::{float_to_weight, TupleUnion, TupleUnionValueTree, Union, UnionValueTree, W, WA};
pub use wrappers::{Fuse, NoShrink};

use crate::test_runner::{Reason, TestRng, TestRunner};
pub use crate::tree::{Frozen, Leaf, ValueTree};
use filter::FilterSite;
use recursive::Shape;

pub type NewTree<S> = Result<<S as Strategy>::Tree, Reason>;

/// A way to generate values. An implementation must take all of its randomness from `runner`, or
/// its values will neither shrink nor replay.
#[must_use = "strategies do nothing unless used"]
pub trait Strategy: Debug {
    type Tree: ValueTree<Value = Self::Value>;
    type Value: Debug;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self>;

    /// Not public API. Generates the trees of a list's elements. Simple strategies, such as those
    /// for numbers, override this to draw the whole list at once, which is much faster.
    #[doc(hidden)]
    #[inline(always)]
    fn __trees(
        &self,
        size: RangeInclusive<usize>,
        runner: &mut TestRunner,
    ) -> Result<Vec<Self::Tree>, Reason> {
        Ok(runner.list(size, |runner| runner.tree(self))?)
    }

    fn prop_map<O: Debug, F: Fn(Self::Value) -> O>(self, fun: F) -> Map<Self, F>
    where
        Self: Sized,
    {
        Map { source: self, fun: Arc::new(fun) }
    }

    fn prop_map_into<O: Debug>(self) -> MapInto<Self, O>
    where
        Self: Sized,
        Self::Value: Into<O>,
    {
        MapInto(self, PhantomData)
    }

    fn prop_perturb<O: Debug, F: Fn(Self::Value, TestRng) -> O>(self, fun: F) -> Perturb<Self, F>
    where
        Self: Sized,
    {
        Perturb { source: self, fun: Arc::new(fun) }
    }

    fn prop_flat_map<S: Strategy, F: Fn(Self::Value) -> S>(self, fun: F) -> Flatten<Map<Self, F>>
    where
        Self: Sized,
    {
        Flatten::new(self.prop_map(fun))
    }

    fn prop_ind_flat_map<S: Strategy, F: Fn(Self::Value) -> S>(
        self,
        fun: F,
    ) -> IndFlatten<Map<Self, F>>
    where
        Self: Sized,
    {
        IndFlatten(self.prop_flat_map(fun))
    }

    fn prop_ind_flat_map2<S: Strategy, F: Fn(Self::Value) -> S>(
        self,
        fun: F,
    ) -> IndFlattenMap<Self, F>
    where
        Self: Sized,
    {
        IndFlattenMap { source: self, fun: Arc::new(fun) }
    }

    #[track_caller]
    fn prop_filter<R: Into<Reason>, F: Fn(&Self::Value) -> bool>(
        self,
        whence: R,
        fun: F,
    ) -> Filter<Self, F>
    where
        Self: Sized,
    {
        Filter { source: self, site: FilterSite::new(whence.into()), fun: Arc::new(fun) }
    }

    #[track_caller]
    fn prop_filter_map<F: Fn(Self::Value) -> Option<O>, O: Debug>(
        self,
        whence: impl Into<Reason>,
        fun: F,
    ) -> FilterMap<Self, F>
    where
        Self: Sized,
    {
        FilterMap { source: self, site: FilterSite::new(whence.into()), fun: Arc::new(fun) }
    }

    fn prop_union(self, other: Self) -> Union<Self>
    where
        Self: Sized,
    {
        Union::new([self, other])
    }

    fn prop_recursive<R, F>(
        self,
        depth: u32,
        desired_size: u32,
        expected_branch_size: u32,
        recurse: F,
    ) -> Recursive<Self::Value, F>
    where
        Self: Sized + 'static,
        R: Strategy<Value = Self::Value> + 'static,
        F: Fn(BoxedStrategy<Self::Value>) -> R,
    {
        let shape = Shape { depth, desired_size, expected_branch_size };
        Recursive::new(self.boxed(), shape, recurse)
    }

    fn prop_shuffle(self) -> Shuffle<Self>
    where
        Self: Sized,
        Self::Value: Shuffleable,
    {
        Shuffle(self)
    }

    fn boxed(self) -> BoxedStrategy<Self::Value>
    where
        Self: Sized + 'static,
    {
        BoxedStrategy::new(self)
    }

    fn sboxed(self) -> SBoxedStrategy<Self::Value>
    where
        Self: Sized + Send + Sync + 'static,
    {
        SBoxedStrategy::new(self)
    }

    fn no_shrink(self) -> NoShrink<Self>
    where
        Self: Sized,
    {
        NoShrink(self)
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<S: Strategy + ?Sized> Strategy for $pointer {
            type Tree = S::Tree;
            type Value = S::Value;

            #[inline(always)]
            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                (**self).new_tree(runner)
            }
        }
    )*};
}

pointers!(&S, &mut S, Box<S>, Rc<S>, Arc<S>);
