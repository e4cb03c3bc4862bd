//! Strategies for `Result`.

use std::panic::Location;

use crate::generate::Odds;
use crate::source::{Reject, RejectSite, Source};
use crate::strategy::Strategy;

/// A strategy for a `Result`: it gives `Ok` of a value from `ok`, or `Err` of a value from `err`,
/// with even odds. It shrinks towards `Ok`.
///
/// ```
/// use proptest_core::{prelude::*, result};
///
/// forall!(reply in result::maybe_ok(200..300, Just("timeout")) => reply != Ok(404));
/// ```
#[track_caller]
pub fn maybe_ok<T: Strategy, E: Strategy>(ok: T, err: E) -> MaybeOk<T, E> {
    MaybeOk { ok, err, place: Location::caller() }
}

/// The strategy that [`maybe_ok`] returns: it gives `Ok` or `Err`, each from a strategy of its own.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MaybeOk<T, E> {
    ok: T,
    err: E,
    place: &'static Location<'static>,
}

impl<T: Strategy, E: Strategy> Strategy for MaybeOk<T, E> {
    type Value = Result<T::Value, E::Value>;

    fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject> {
        source.alternative(Odds::Even(2), |source, part| {
            let (what, result) = match part {
                0 => ("the `Ok` of the result", self.ok.generate(source).map(Ok)),
                _ => ("the `Err` of the result", self.err.generate(source).map(Err)),
            };
            source.dead_ends.note(RejectSite { what, place: self.place, part }, &result);
            result
        })
    }

    fn __may_have_user_drop(&self) -> bool {
        self.ok.__may_have_user_drop() || self.err.__may_have_user_drop()
    }
}
