//! Strategies for `Option`.

use std::panic::Location;

use crate::generate::Odds;
use crate::source::{Reject, RejectSite, Source};
use crate::strategy::Strategy;

/// A strategy for an `Option`: three times in four it gives `Some` of a value from `inner`, and
/// otherwise `None`. It shrinks towards `None`.
///
/// ```
/// use proptest_core::{option, prelude::*};
///
/// forall!(retries in option::of(1..5) => retries != Some(0));
/// ```
#[track_caller]
pub fn of<S: Strategy>(inner: S) -> OptionOf<S> {
    OptionOf(inner, Location::caller())
}

/// The strategy that [`of`] returns: it gives `None`, or `Some` of another strategy's value.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct OptionOf<S>(S, &'static Location<'static>);

impl<S: Strategy> Strategy for OptionOf<S> {
    type Value = Option<S::Value>;

    fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject> {
        source.alternative(Odds::Weighted(&[1, 3]), |source, index| match index {
            0 => Ok(None),
            _ => {
                let result = self.0.generate(source);
                source.dead_ends.note(
                    RejectSite { what: "the `Some` of the option", place: self.1, part: 0 },
                    &result,
                );
                Ok(Some(result?))
            }
        })
    }

    fn __may_have_user_drop(&self) -> bool {
        self.0.__may_have_user_drop()
    }
}
