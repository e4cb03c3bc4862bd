//! Lets a body leave by `return` when its case is rejected, and tells at which line it returned a
//! failure. The macros put calls of [`Exit`] around each `assume!`, draw, `?` and `return` in a body.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, Location};
use std::task::Poll;

use super::body::{Call, Role, running};
use super::state::Marker;
use super::{CaseContext, Outcome};
use crate::panics;
use crate::platform::catch_unwind;

/// A handle with which one running body tells the engine where it returns, and learns whether it must
/// return early because its case has ended.
#[derive(Clone, Copy)]
pub struct Exit {
    /// True if the body returns to the engine. A rule that the user's own code calls does not, so a
    /// rejection there must unwind, and its `Err` need not be a failure.
    is_judged: bool,
}

impl Exit {
    /// The `Exit` for the body of a `#[property]` or a `forall!` block.
    pub const BODY: Self = Self { is_judged: true };

    /// The `Exit` for the state machine's rule or invariant that has just been called.
    pub fn of_method() -> Self {
        let is_judged = CaseContext::with_marker(|marker| {
            let is_called = matches!(marker.get(), Marker::CallingMethod);
            if is_called {
                marker.set(Marker::None);
            }
            is_called
        });
        Self { is_judged: is_judged == Some(true) }
    }

    /// Notes that the body may leave at the caller's place.
    #[track_caller]
    #[inline(always)]
    pub fn mark(self) {
        if self.is_judged {
            let place = Location::caller();
            CaseContext::with_marker(|marker| marker.set(Marker::At(place)));
        }
    }

    /// Notes that the body has gone past the place of the last [`mark`](Self::mark).
    #[inline(always)]
    pub fn unmark(self) {
        self.has_ended();
    }

    /// Like [`unmark`](Self::unmark), after an `assume!`. Returns true if that has rejected the case, and
    /// the body must return.
    #[inline(always)]
    pub fn has_ended(self) -> bool {
        let has_ended = CaseContext::with_marker(unmark);
        self.is_judged && matches!(has_ended, Some(true))
    }

    /// Passes on the `outcome` of a `return`, and marks its place if it is a failure.
    #[track_caller]
    #[inline(always)]
    pub fn returning<T: Outcome>(self, outcome: T) -> T {
        if outcome.is_failure() {
            self.mark();
        }
        outcome
    }

    /// Calls `draw`. Returns `None` if that has ended the case, and the body must return.
    #[inline(always)]
    pub fn catch<T>(self, draw: impl FnOnce() -> T) -> Option<T> {
        if !self.is_judged {
            return Some(draw());
        }
        match catch_unwind(AssertUnwindSafe(draw)) {
            Ok(value) => Some(value),
            Err(payload) => {
                panics::stop_unwinding(payload);
                running("draw").return_instead_of_unwinding();
                None
            }
        }
    }
}

/// The same methods as those of [`Exit::BODY`], for a body that has its case at hand. A passing case
/// runs them for each `assume!`, and a thread-local is slow in an unoptimised build.
impl Call<'_> {
    /// See [`Exit::mark`].
    #[track_caller]
    #[inline(always)]
    pub fn mark(&self) {
        match self.role {
            Role::Whole(case) | Role::Part(case) => {
                _ = case.marker.replace(Marker::At(Location::caller()))
            }
            Role::Inline => Exit::BODY.mark(),
        }
    }

    /// See [`Exit::unmark`].
    #[inline(always)]
    pub fn unmark(&self) {
        self.has_ended();
    }

    /// See [`Exit::has_ended`].
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        match self.role {
            Role::Whole(case) | Role::Part(case) => unmark(&case.marker),
            Role::Inline => Exit::BODY.has_ended(),
        }
    }
}

/// Forgets the place that `marker` holds. Returns true, and leaves it as it is, if the case has ended.
#[inline(always)]
fn unmark(marker: &Cell<Marker>) -> bool {
    let has_ended = matches!(marker.replace(Marker::None), Marker::Ended);
    if has_ended {
        marker.set(Marker::Ended);
    }
    has_ended
}

/// Returns the value with which a body leaves once its case has ended. Nothing reads that value. A body
/// of type `!` has no value, and is unwound. The value is in a tuple, since clippy would warn of a call
/// of type `!`.
#[cold]
pub fn stand_in<T: Outcome>() -> (T,) {
    (T::stand_in().unwrap_or_else(|| running("assume!").unwind()),)
}

/// The operand of a `?`.
pub trait Fallible: Sized {
    /// Whether `?` returns an `Err` for this value.
    fn __forall_is_error(&self) -> bool;

    /// Passes on this value, and marks the caller's place if `?` will return an `Err`.
    #[track_caller]
    #[inline(always)]
    fn __forall_mark_error(self, exit: Exit) -> Self {
        if self.__forall_is_error() {
            exit.mark();
        }
        self
    }
}

impl<T, E> Fallible for Result<T, E> {
    #[inline(always)]
    fn __forall_is_error(&self) -> bool {
        self.is_err()
    }
}

/// A body cannot use `?` on an `Option`. This impl leaves it to the compiler to say so.
impl<T> Fallible for Option<T> {
    fn __forall_is_error(&self) -> bool {
        false
    }
}

impl<T, E> Fallible for Poll<Result<T, E>> {
    fn __forall_is_error(&self) -> bool {
        matches!(self, Poll::Ready(Err(_)))
    }
}

impl<T, E> Fallible for Poll<Option<Result<T, E>>> {
    fn __forall_is_error(&self) -> bool {
        matches!(self, Poll::Ready(Some(Err(_))))
    }
}
