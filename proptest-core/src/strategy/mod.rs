//! The [`Strategy`] trait, and the types that its combinators return. `impl Strategy<Value = T>`
//! usually serves better than naming one.

mod adapter;
pub(crate) mod alternative;
pub(crate) mod arbitrary;
mod basic;
mod boxed;
pub(crate) mod catalog;
mod range;
mod samples;
pub(crate) mod text;
mod tree;
mod tuple;

use std::any::type_name;
use std::borrow::Cow;
use std::fmt::Debug;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use crate::source::{Reject, Source};

pub use adapter::{Filter, FilterMap, FlatMap, Map};
pub use alternative::{OneOf, Select, select};
pub use basic::{FromFn, FromSize, Just, from_fn, sized};
pub use boxed::{BoxedStrategy, recursive};
pub(crate) use range::{Scalar, Single};
pub use tree::ShrinkTree;
pub(crate) use tuple::for_each_tuple;

/// A way to generate values, which shrink without further work.
///
/// Ranges, tuples and arrays of strategies are strategies, and so is a reference to one.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let even = (0..500u32).prop_map(|half| half * 2);
/// assert_eq!(Runner::new().find(&even, |&n| n > 100), Some(102));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a strategy",
    label = "expected a strategy",
    note = "use a range, `any::<T>()`, `Just(value)` for one value, or `select(values)` for several",
    note = "for text that matches a pattern, use `proptest_core::string::regex(pattern)`"
)]
pub trait Strategy {
    /// The type of the values that the strategy generates.
    type Value: Debug;

    /// Generates one value. The result must depend on nothing but what is drawn from `source`, or
    /// the value cannot be shrunk or replayed.
    fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject>;

    /// Not public API. If this strategy makes exactly one choice, describes that choice, so that a
    /// list of its values can be drawn in bulk. Returns `None` for other strategies.
    #[doc(hidden)]
    #[inline(always)]
    fn __single(&self) -> Option<Single<Self::Value>> {
        None
    }

    /// Not public API: whether a value may hold a lock, or have a destructor that insists on the value
    /// being used. The engine makes and drops values without running the body only if this is false.
    /// A strategy that puts other values in a plain container, such as a `Vec`, asks their strategies.
    #[doc(hidden)]
    fn __may_have_user_drop(&self) -> bool {
        std::mem::needs_drop::<Self::Value>()
    }

    /// Returns a strategy that applies `f` to each generated value. Shrinking works on the input of
    /// `f`.
    fn prop_map<T: Debug, F: Fn(Self::Value) -> T>(self, f: F) -> Map<Self, F>
    where
        Self: Sized,
    {
        Map { inner: self, f }
    }

    /// Returns a strategy that keeps only the values that `f` accepts. It draws again up to 1,000
    /// times for each case. If too many cases are rejected, the run gives up and names the filter
    /// by `reason`.
    #[track_caller]
    fn prop_filter<F>(self, reason: impl Into<Cow<'static, str>>, f: F) -> Filter<Self, F>
    where
        Self: Sized,
        F: Fn(&Self::Value) -> bool,
    {
        Filter { inner: self, place: Location::caller(), reason: reason.into(), f }
    }

    /// Returns a strategy that maps and filters in one step: it draws again until `f` gives `Some`.
    /// `reason` names the filter if the run gives up.
    #[track_caller]
    fn prop_filter_map<T, F>(self, reason: impl Into<Cow<'static, str>>, f: F) -> FilterMap<Self, F>
    where
        Self: Sized,
        T: Debug,
        F: Fn(Self::Value) -> Option<T>,
    {
        FilterMap { inner: self, place: Location::caller(), reason: reason.into(), f }
    }

    /// Returns a strategy that draws a value, passes it to `f`, and draws from the strategy that
    /// `f` returns. Both draws shrink.
    fn prop_flat_map<S: Strategy, F: Fn(Self::Value) -> S>(self, f: F) -> FlatMap<Self, F>
    where
        Self: Sized,
    {
        FlatMap { inner: self, f }
    }

    /// Erases the strategy's type, so that different strategies for the same value can be stored or
    /// returned together.
    fn boxed(self) -> BoxedStrategy<Self::Value>
    where
        Self: Sized + 'static,
    {
        BoxedStrategy(Rc::new(self))
    }

    /// Generates the value for `seed`, as the root of a tree of the values that it can shrink to.
    fn tree(&self, seed: u64) -> Result<ShrinkTree<'_, Self::Value>, Reject>
    where
        Self: Sized,
    {
        ShrinkTree::new(self, seed)
    }

    /// Prints `count` sample values, from small to large. The output bypasses libtest's capture, so
    /// it shows without `--nocapture`.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// vec(0..10, 1..).print_samples(5);
    /// ```
    fn print_samples(&self, count: usize)
    where
        Self: Sized,
    {
        samples::print(self, count);
    }
}

impl Source {
    /// Generates a value of `strategy`. The choices behind the value form one span, which the
    /// shrinker can simplify or delete as a unit.
    #[inline(always)]
    pub fn draw<S>(&mut self, strategy: &S) -> Result<S::Value, Reject>
    where
        S: Strategy + ?Sized,
    {
        if self.is_flat() {
            return strategy.generate(self);
        }
        self.draw_grouped(strategy)
    }

    fn draw_grouped<S>(&mut self, strategy: &S) -> Result<S::Value, Reject>
    where
        S: Strategy + ?Sized,
    {
        if !self.is_recording() && strategy.__single().is_some() {
            return strategy.generate(self);
        }
        let group = self.open_group(type_name::<S::Value>());
        let value = strategy.generate(self);
        self.close_group(group);
        value
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<S: Strategy + ?Sized> Strategy for $pointer {
            type Value = S::Value;

            #[inline(always)]
            fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
                (**self).generate(source)
            }

            #[inline(always)]
            fn __single(&self) -> Option<Single<S::Value>> {
                (**self).__single()
            }

            fn __may_have_user_drop(&self) -> bool {
                (**self).__may_have_user_drop()
            }
        }
    )*};
}

pointers!(&S, Box<S>, Rc<S>, Arc<S>);
