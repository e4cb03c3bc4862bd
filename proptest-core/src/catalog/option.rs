//! Strategies for `Option`.

use crate::random::Odds;
use crate::source::{Reject, Source};
use crate::strategy::Strategy;

/// `Some` of `inner` three times in four, and otherwise `None`, which is simpler.
///
/// ```
/// use proptest_core::{option, prelude::*};
///
/// forall!(retries in option::of(1..5) => retries != Some(0));
/// ```
pub fn of<S: Strategy>(inner: S) -> OptionOf<S> {
    OptionOf(inner)
}

/// See [`of`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct OptionOf<S>(S);

impl<S: Strategy> Strategy for OptionOf<S> {
    type Value = Option<S::Value>;

    fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject> {
        source.alternative(Odds::Weighted(&[1, 3]), |source, index| match index {
            0 => Ok(None),
            _ => Ok(Some(attempt!(self.0.generate(source)))),
        })
    }
}
