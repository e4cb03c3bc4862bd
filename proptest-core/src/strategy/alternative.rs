//! Strategies that pick one of several values or one of several strategies.

use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;

use super::Strategy;
use crate::generate::Odds;
use crate::source::{Reject, RejectSite, Source};

/// A strategy that picks one of `values`, which may be a `Vec`, an array or a slice. It shrinks
/// towards the earlier values.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(method in select(["GET", "PUT", "POST"]) => method.is_ascii());
/// ```
pub fn select<T: Clone + Debug>(values: impl Into<Vec<T>>) -> Select<T> {
    Select(values.into())
}

/// The strategy that [`select`] returns: it picks one value from a list.
#[derive(Clone, Debug)]
#[must_use]
pub struct Select<T>(Vec<T>);

impl<T: Clone + Debug> Strategy for Select<T> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        match self.0.len() {
            0 => Err(Reject::new("`select` was given no values")),
            count => Ok(self.0[source.index(count)].clone()),
        }
    }
}

type Arm<'a, T> = Rc<dyn Strategy<Value = T> + 'a>;

/// The strategy that [`one_of!`](crate::one_of) returns: it picks one of several weighted
/// strategies and draws from it.
#[must_use]
pub struct OneOf<'a, T> {
    weights: Vec<u32>,
    arms: Vec<Arm<'a, T>>,
    place: &'static Location<'static>,
}

/// Builds the strategy of a `one_of!` call from its arms, each with its weight. Only the macro's
/// expansion calls this.
#[track_caller]
pub fn one_of<'a, T, const N: usize>(arms: [(u32, Arm<'a, T>); N]) -> OneOf<'a, T> {
    let (weights, arms) = arms.into_iter().filter(|arm| arm.0 > 0).unzip();
    OneOf { weights, arms, place: Location::caller() }
}

impl<T: Debug> Strategy for OneOf<'_, T> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        if self.arms.is_empty() {
            return Err(Reject::misuse(
                "every weight of this `one_of!` is 0; give at least one arm a positive weight",
            ));
        }
        source.alternative(Odds::Weighted(&self.weights), |source, part| {
            let result = self.arms[part].generate(source);
            source.dead_ends.note(
                RejectSite { what: "an arm of the `one_of!`", place: self.place, part },
                &result,
            );
            result
        })
    }

    fn __may_have_user_drop(&self) -> bool {
        self.arms.iter().any(|arm| arm.__may_have_user_drop())
    }
}

impl<T> Clone for OneOf<'_, T> {
    fn clone(&self) -> Self {
        Self { weights: self.weights.clone(), arms: self.arms.clone(), place: self.place }
    }
}

impl<T> Debug for OneOf<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut one_of = f.debug_struct("OneOf");
        one_of.field("weights", &self.weights).finish_non_exhaustive()
    }
}
