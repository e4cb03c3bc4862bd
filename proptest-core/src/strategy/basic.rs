//! The simplest strategies: a constant, a function that draws, and a function of the size hint.

use std::fmt::Debug;

use super::Strategy;
use crate::choice::{Domain, Kind};
use crate::generate::MAX_SIZE;
use crate::source::{Reject, Source};

/// A strategy that always gives a clone of the same value.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(limit in one_of![Just(None), (1..10).prop_map(Some)] => limit != Some(0));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Just<T>(pub T);

impl<T: Clone + Debug> Strategy for Just<T> {
    type Value = T;

    fn generate(&self, _: &mut Source) -> Result<T, Reject> {
        Ok(self.0.clone())
    }
}

/// A strategy written as ordinary code, in which each draw may depend on earlier ones.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let ordered = from_fn(|source| {
///     let low = source.draw(&(0..10))?;
///     Ok((low, source.draw(&(low..10))?))
/// });
/// forall!((low, high) in ordered => low <= high);
/// ```
pub fn from_fn<T: Debug, F: Fn(&mut Source) -> Result<T, Reject>>(f: F) -> FromFn<F> {
    FromFn(f)
}

/// The strategy that [`from_fn`] returns: it generates a value by calling a function.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FromFn<F>(F);

impl<T: Debug, F: Fn(&mut Source) -> Result<T, Reject>> Strategy for FromFn<F> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        source.deeper(&self.0)
    }
}

/// A strategy that depends on the size hint, which grows from 0 to 100 over a run.
/// The hint shrinks like any other choice.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(text in sized(|size| vec('a'..='z', size)) => text.len() <= 100);
/// ```
pub fn sized<S: Strategy, F: Fn(usize) -> S>(f: F) -> FromSize<F> {
    FromSize(f)
}

/// The strategy that [`sized`] returns: it makes a strategy from the size hint and draws from it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FromSize<F>(F);

impl<S: Strategy, F: Fn(usize) -> S> Strategy for FromSize<F> {
    type Value = S::Value;

    fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
        let size = source.choose(&Domain::up_to(Kind::Size, MAX_SIZE));
        source.draw(&(self.0)(size as usize))
    }
}
