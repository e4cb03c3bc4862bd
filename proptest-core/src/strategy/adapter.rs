//! The strategies that the combinators of [`Strategy`] return. Each wraps another strategy.

use std::borrow::Cow;
use std::fmt::Debug;
use std::panic::Location;

use super::Strategy;
use crate::source::{Reject, Source};

/// The strategy that [`Strategy::prop_map`] returns: it applies a function to each generated value.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Map<S, F> {
    pub(super) inner: S,
    pub(super) f: F,
}

impl<S: Strategy, T: Debug, F: Fn(S::Value) -> T> Strategy for Map<S, F> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        Ok((self.f)(self.inner.generate(source)?))
    }
}

/// The strategy that [`Strategy::prop_filter`] returns: it draws again until a predicate accepts
/// the value.
#[derive(Clone, Debug)]
#[must_use]
pub struct Filter<S, F> {
    pub(super) inner: S,
    pub(super) place: &'static Location<'static>,
    pub(super) reason: Cow<'static, str>,
    pub(super) f: F,
}

impl<S: Strategy, F: Fn(&S::Value) -> bool> Strategy for Filter<S, F> {
    type Value = S::Value;

    fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
        let may_have_user_drop = || self.inner.__may_have_user_drop();
        Source::filter_in(source, self.place, &self.reason, may_have_user_drop, |source| {
            Ok(Some(self.inner.generate(source)?).filter(&self.f))
        })
    }

    fn __may_have_user_drop(&self) -> bool {
        self.inner.__may_have_user_drop()
    }
}

/// The strategy that [`Strategy::prop_filter_map`] returns: it draws again until a function gives
/// `Some`.
#[derive(Clone, Debug)]
#[must_use]
pub struct FilterMap<S, F> {
    pub(super) inner: S,
    pub(super) place: &'static Location<'static>,
    pub(super) reason: Cow<'static, str>,
    pub(super) f: F,
}

impl<S: Strategy, T: Debug, F: Fn(S::Value) -> Option<T>> Strategy for FilterMap<S, F> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        source.filter(self.place, &self.reason, |source| self.inner.generate(source).map(&self.f))
    }
}

/// The strategy that [`Strategy::prop_flat_map`] returns: it draws a value, makes a second strategy
/// from it, and draws from that.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FlatMap<S, F> {
    pub(super) inner: S,
    pub(super) f: F,
}

impl<S: Strategy, T: Strategy, F: Fn(S::Value) -> T> Strategy for FlatMap<S, F> {
    type Value = T::Value;

    fn generate(&self, source: &mut Source) -> Result<T::Value, Reject> {
        let next = (self.f)(source.draw(&self.inner)?);
        source.deeper(|source| source.draw(&next))
    }
}
