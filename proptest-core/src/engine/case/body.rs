//! What the body of a property calls, directly or through a macro.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;

use super::marks::Threads;
use super::stray::case_for;
use super::{Case, Name, Outcome};
use crate::panics::Place;
use crate::source::{Cause, Obstacle, Reject};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::{Arbitrary, any};

/// Takes one value of `strategy` for the running case. It shrinks with the others, and is shown in
/// the report by its place.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(mut stock in 0..100u32 => {
///     while stock > 0 {
///         stock -= draw(1..=stock);
///     }
/// });
/// ```
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn draw<S: Strategy>(strategy: S) -> S::Value {
    let case = running("draw");
    let value = case.bind(Name::Draw(Location::caller()), &strategy);
    case.enter();
    value
}

/// Draws the value of an argument, or of a binding of `forall!`. The call comes last, so that a
/// strategy that awaits does not hold it.
#[track_caller]
#[inline]
pub fn bind<T: Debug>(
    pattern: &'static str,
    strategy: &(impl Strategy<Value = T> + ?Sized),
    call: Call<'_>,
) -> T {
    let found;
    let case = match call.role {
        Role::Whole(case) | Role::Part(case) => case,
        Role::Inline => {
            found = running("forall!");
            &found
        }
    };
    case.bind(Name::Pattern(pattern), strategy)
}

/// With `bind(pattern, &any(), call)`, a type without a default strategy would give two errors.
#[track_caller]
#[inline(always)]
pub fn bind_any<T: Arbitrary>(pattern: &'static str, call: Call<'_>) -> T {
    bind(pattern, &any(), call)
}

/// Binds a value from an `#[example]`.
pub fn given<T: Debug>(pattern: &'static str, value: T) -> T {
    running("#[example]").describe(Name::Pattern(pattern), &value);
    value
}

/// One call of the closure that a `#[property]` or a `forall!` becomes.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The index of the `#[example]` to bind.
    pub example: Option<usize>,
    pub(crate) role: Role<'a>,
}

/// What a call is to the running case.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Whole(&'a Case),
    Part(&'a Case),
    /// A part that looks the case up.
    Inline,
}

impl<'a> Call<'a> {
    /// That of a block that is written within another.
    pub const INLINE: Self = Self { example: None, role: Role::Inline };

    #[inline(always)]
    pub(crate) fn part_of(case: &'a Case) -> Self {
        Self { example: None, role: Role::Part(case) }
    }

    /// Runs the body, whose values are bound.
    #[track_caller]
    #[inline]
    pub fn body<T: Outcome>(self, body: impl FnOnce() -> T) {
        let found;
        let case = match self.role {
            Role::Whole(case) => return case.run_body(body, Location::caller()),
            Role::Part(case) => case,
            Role::Inline => {
                found = running("forall!");
                &found
            }
        };
        case.enter();
        if case.judge(body(), Location::caller()) {
            case.leave();
        }
    }
}

/// Begins a nested block that awaits. Unlike [`Call::body`], it holds nothing, so futures stay `Send`.
#[track_caller]
pub fn enter() {
    running("forall!").enter();
}

/// Ends such a block.
#[track_caller]
pub fn judge(outcome: impl Outcome) {
    judge_at(outcome, Location::caller());
}

#[track_caller]
pub(crate) fn judge_at(outcome: impl Outcome, place: &Location<'_>) {
    let case = running("forall!");
    if case.judge(outcome, place) {
        case.leave();
    }
}

/// A block that awaits cannot be outermost, as it cannot give each case an executor.
#[track_caller]
pub fn enter_async() {
    assert!(
        Case::is_running(),
        "a `forall!` with `.await` needs a running case, and this thread has none. \
         Put `#[property]` on the async test, beside `#[tokio::test]` or the like."
    );
}

/// What `assume!` expands to.
#[track_caller]
#[inline]
pub fn assume(holds: bool, reason: impl FnOnce() -> Cow<'static, str>) {
    if !holds {
        let case = running("assume!");
        case.discard(Reject::with(Cause::Assumed, reason()));
        case.leave();
    }
}

/// Ends the `assume!`s that open a rule.
pub fn opened() {
    if let Some(case) = Case::current() {
        case.is_opening.set(false);
    }
}

/// What `note!` expands to.
#[track_caller]
pub fn note(note: fmt::Arguments<'_>) {
    if let Some(case) = case_for("note!") {
        case.note(note);
    }
}

/// Fails the running case as if an assertion had, at `place`.
pub(crate) fn fail_at(place: Option<Place>, message: String) {
    let case = running("forall!");
    case.fail(message, place);
    case.leave();
}

/// Only for what has no value to go on with.
pub(crate) fn reject(reject: Reject) -> ! {
    running("forall!").reject(reject)
}

/// Says that the case may end otherwise each time that it runs. Gives whether it is one that has
/// failed or is near one, and so is worth many tries.
#[track_caller]
pub(crate) fn begin_race(what: &'static str) -> bool {
    let case = running(what);
    case.mark(|marks| marks.add_threads(Threads::Apart));
    case.source().cut(Obstacle::Threads);
    case.end_draw(Name::Pattern(what));
    case.is_suspect.get()
}

pub(crate) fn mark_threads(threads: Threads) {
    running("concurrent::run").mark(|marks| marks.add_threads(threads));
}

#[track_caller]
#[inline(always)]
pub(crate) fn running(what: &str) -> Rc<Case> {
    match Case::current() {
        Some(case) => case,
        None => outside_a_case(what),
    }
}

#[track_caller]
#[cold]
fn outside_a_case(what: &str) -> ! {
    panic!(
        "`{what}` needs a running case, and this thread has none. Use it inside a `#[property]`, \
         a `forall!` or `Runner::run`; for another thread, draw the values before spawning it."
    )
}
