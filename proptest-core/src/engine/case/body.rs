//! The functions that a property's body calls, directly or through the expansion of a macro.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::annotations::Threads;
use super::context::STRAY_CALLS;
use super::outside::{case_for, running_test};
use super::sample_file::SampleFile;
use super::state::Marker;
use super::{CaseContext, Name, Outcome};
use crate::panics::SourceLocation;
use crate::source::{Cause, Obstacle, Reject};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::{Arbitrary, any};

/// Takes one value of `strategy` for the running case. The value shrinks along with the case's
/// other values. The report names it by the file and line of this call.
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

/// Draws the value of an argument or of a `forall!` binding, which the report shows as `pattern`.
///
/// `call` is the last parameter so that it is not held across an `.await` in the strategy's
/// expression.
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

/// Like [`bind`], with the default strategy of `T`. Calling `bind(pattern, &any(), call)` instead
/// would give two compile errors for a type that has no default strategy.
#[track_caller]
#[inline(always)]
pub fn bind_any<T: Arbitrary>(pattern: &'static str, call: Call<'_>) -> T {
    bind(pattern, &any(), call)
}

/// Like [`bind`], in a nested block. Returns `None` if the case is rejected, and the body must return.
#[track_caller]
#[inline]
pub fn try_bind<T: Debug>(
    pattern: &'static str,
    strategy: &(impl Strategy<Value = T> + ?Sized),
) -> Option<T> {
    running("forall!").try_bind(Name::Pattern(pattern), strategy)
}

/// Like [`try_bind`], with the default strategy of `T`.
#[track_caller]
#[inline(always)]
pub fn try_bind_any<T: Arbitrary>(pattern: &'static str) -> Option<T> {
    try_bind(pattern, &any())
}

/// Adds a value from an `#[example]` to the report under `pattern`, and returns the value.
pub fn given<T: Debug>(pattern: &'static str, value: T) -> T {
    running("#[example]").describe(Name::Pattern(pattern), &value);
    value
}

/// The argument of the closure that a `#[property]` or a `forall!` expands to. It tells the closure
/// which case it runs in, and whether to draw its values or take those of an example.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The index of the `#[example]` whose values are to be bound, or `None` to draw them.
    pub example: Option<usize>,
    /// The file that one argument is to take as it is, if the case is such a sample.
    pub(crate) sample: Option<&'a SampleFile>,
    pub(crate) role: Role<'a>,
}

/// Whether a block is the whole of the running case, or nested in another block.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// The block is the outermost one, so the pre-body check comes before its body.
    Whole(&'a CaseContext),
    /// The block was reached, through a function call, while another block's case was running.
    Part(&'a CaseContext),
    /// The block is written inside another, and finds the running case through the thread-local.
    Inline,
}

impl<'a> Call<'a> {
    /// The `Call` for a block that is written inside another block.
    pub const INLINE: Self = Self { example: None, sample: None, role: Role::Inline };

    /// Whether the argument with this name is to take a sample as it is, rather than be drawn.
    #[inline(always)]
    pub fn has_sample_for(self, argument: &str) -> bool {
        matches!(self.sample, Some(file) if file.argument == argument)
    }

    #[inline(always)]
    pub(crate) fn part_of(case: &'a CaseContext) -> Self {
        Self { example: None, sample: None, role: Role::Part(case) }
    }

    /// Runs a block's `body` once its values are bound, and fails the case if it gives `false` or
    /// an `Err`.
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
        // This block may be in a destructor that runs while another body returns.
        let outer = case.marker.replace(Marker::None);
        if case.judge(body(), Location::caller()) {
            case.leave();
        }
        case.marker.set(outer);
    }
}

/// Like [`Call::body`], for a nested block that does not unwind. Returns true if the case has ended,
/// and the body around the block must return.
#[track_caller]
#[inline]
pub fn nested_body<T: Outcome>(body: impl FnOnce() -> T) -> bool {
    let case = running("forall!");
    case.enter();
    end_nested(&case, body())
}

/// Like [`judge`], but does not unwind. Returns true if the case has ended, and the body around the
/// block must return.
#[track_caller]
pub fn judge_nested(outcome: impl Outcome) -> bool {
    end_nested(&running("forall!"), outcome)
}

#[track_caller]
#[inline(always)]
fn end_nested(case: &CaseContext, outcome: impl Outcome) -> bool {
    let has_ended = case.judge(outcome, Location::caller());
    if has_ended {
        case.marker.set(Marker::Ended);
    }
    has_ended
}

/// Begins the body of a nested block that awaits. Unlike [`Call::body`], this holds no reference to
/// the case while the body runs, so the user's future stays `Send`.
#[track_caller]
pub fn enter() {
    running("forall!").enter();
}

/// Ends the body of a nested block that awaits, and fails the case if `outcome` is a failure.
#[track_caller]
pub fn judge(outcome: impl Outcome) {
    judge_at(outcome, Location::caller());
}

/// Fails and unwinds the running case if `outcome` is `false` or an `Err`, naming `place` as the
/// location.
#[track_caller]
pub(crate) fn judge_at(outcome: impl Outcome, place: &Location<'_>) {
    let case = running("forall!");
    if case.judge(outcome, place) {
        case.leave();
    }
}

/// Panics unless a case is running. A `forall!` that awaits cannot be the outermost block, because
/// it has no way to give each case an async executor.
#[track_caller]
pub fn enter_async() {
    assert!(
        CaseContext::is_running(),
        "a `forall!` with `.await` needs a running case, and this thread has none. \
         Put `#[property]` on the async test, beside `#[tokio::test]` or the like."
    );
}

/// The expansion of `assume!`: rejects the running case for `reason`, unless the condition `holds`.
#[track_caller]
#[inline]
pub fn assume(holds: bool, reason: impl FnOnce() -> Cow<'static, str>) {
    if !holds {
        let case = running("assume!");
        case.discard(Reject::with(Cause::Assumed, reason()));
        match case.marker.get() {
            // The body has marked this very `assume!`, and has a `return` ready after it.
            Marker::At(place) if place == Location::caller() => case.marker.set(Marker::Ended),
            _ => case.stop(),
        }
    }
}

/// Marks the end of the `assume!`s at the start of a state machine's rule.
pub fn opened() {
    if let Some(case) = CaseContext::current() {
        case.end_rule_preconditions();
    }
}

/// The expansion of `note!`: adds a line to the report of the running case.
#[track_caller]
pub fn note(note: fmt::Arguments<'_>) {
    if let Some(case) = case_for("note!") {
        case.note(note);
    }
}

/// Fails and unwinds the running case, as if an assertion at `place` had failed with `message`.
pub(crate) fn fail_at(place: Option<SourceLocation>, message: String) {
    let case = running("forall!");
    case.fail(message, place);
    case.leave();
}

/// Rejects and unwinds the running case. Use this only where there is no value to return.
pub(crate) fn reject(reject: Reject) -> ! {
    running("forall!").reject(reject)
}

/// Notes that the running case starts real threads, so that its result may differ between runs.
/// `what` names the caller in messages. Returns true if the case has failed before, or is derived
/// from one that has, and so is worth many tries.
#[track_caller]
pub(crate) fn begin_race(what: &'static str) -> bool {
    let case = running(what);
    case.annotate(|annotations| annotations.add_threads(Threads::Apart));
    case.source().cut(Obstacle::Threads);
    case.end_draw(Name::Pattern(what));
    case.state.borrow().inspection.is_likely_to_fail
}

/// Records how the threads of the running case behaved, for the warnings about passes that prove
/// nothing.
pub(crate) fn mark_threads(threads: Threads) {
    running("concurrent::run").annotate(|annotations| annotations.add_threads(threads));
}

/// Returns the context of the running case. If there is none, panics with a message that names
/// `what` as the function or macro that needs one.
#[track_caller]
#[inline(always)]
pub(crate) fn running(what: &str) -> Rc<CaseContext> {
    match CaseContext::current() {
        Some(case) => case,
        None => outside_a_case(what),
    }
}

#[track_caller]
#[cold]
fn outside_a_case(what: &str) -> ! {
    if running_test().is_none() {
        STRAY_CALLS.fetch_add(1, Relaxed);
    }
    panic!(
        "`{what}` needs a running case, and this thread has none. Use it inside a `#[property]`, \
         a `forall!` or `Runner::run`; for another thread, draw the values before spawning it."
    )
}
