//! [`prefer`], with which a layer keeps its random values within those of its original.

use crate::source::{Reject, Source};
use crate::strategy::Strategy;

/// Returns a strategy whose random values are those of `strategy` that `is_wanted` accepts. Unlike a
/// filter, it refuses no value that is replayed, so saved cases keep their meaning.
pub fn prefer<S: Strategy>(
    strategy: S,
    is_wanted: impl Fn(&S::Value) -> bool,
) -> impl Strategy<Value = S::Value> {
    Prefer { strategy, is_wanted }
}

struct Prefer<S, F> {
    strategy: S,
    is_wanted: F,
}

impl<S: Strategy, F: Fn(&S::Value) -> bool> Strategy for Prefer<S, F> {
    type Value = S::Value;

    #[inline]
    fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
        source.prefer(|source| self.strategy.generate(source), &self.is_wanted)
    }

    fn __may_have_user_drop(&self) -> bool {
        self.strategy.__may_have_user_drop()
    }
}
