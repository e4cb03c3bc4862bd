//! How a running case ends: it fails or is rejected, is unwound if need be, and gives up its state.

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::annotations::Annotations;
use super::context::{CaseContext, STRAY_CALLS};
use super::inspection::{Inspection, Repeats};
use super::outcome::Outcome;
use super::state::{CaseState, Marker, Phase, Poisoning};
use super::status::{FailedDuring, Fault, Status};
use crate::panics::{self, Panic, Panics, SourceLocation};
use crate::platform;
use crate::report::FailureMode;
use crate::source::{Cause, Reject};

/// Printed if unwinding a rejected case aborts the process, because a destructor panicked.
const DESTRUCTOR_ADVICE: &str = "That unwinds the body, so a destructor must not panic then. Put `assume!` and draws \
                    before such a value is made, or have its destructor check `std::thread::panicking()`.";

/// Printed if a case must be unwound, and panics cannot be caught.
const NO_UNWINDING_ADVICE: &str = "Its body cannot be stopped from here, as panics abort on this target. Write \
    `assume!` in the body itself, and give `draw` a strategy that has a value. On WebAssembly, the feature \
    `wasm-bindgen` of proptest-core lifts this limit.";

/// The texts by which a failure on a poisoned lock is known: the error's `Debug` and `Display`.
const POISON_TEXTS: [&str; 3] = ["PoisonError", "Poisoned(", "poisoned lock"];
const POISON_ADVICE: &str = "a lock is poisoned, after an earlier case was rejected in a helper, a closure or a \
    macro's arguments. Such a rejection unwinds, which poisons the locks that are held. Write the `assume!` or the \
    draw in the body itself, or before the lock is taken.";

/// The texts by which a failure is known to pass on the panic of another thread.
const JOIN_TEXTS: [&str; 3] = ["a scoped thread panicked", "Any { .. }", "needs a running case"];
const THREAD_ADVICE: &str = "`assume!` or `draw` needs a running case, and was used on another thread, which has \
    none. Draw the values before spawning that thread, and have it return the condition to assume.";

impl CaseContext {
    /// Fails the case if the `outcome` of a body is `false` or an `Err`: where the body returned it, or else
    /// at `location`. Returns true if the case has ended, by that failure or within the body.
    #[inline(always)]
    pub fn judge(&self, outcome: impl Outcome, location: &Location<'_>) -> bool {
        let marker = self.marker.replace(Marker::None);
        let Some(given) = outcome.complaint() else { return matches!(marker, Marker::Ended) };
        let location = if let Marker::At(place) = marker { place } else { location };
        self.fail(format!("the property gave `{given}`"), Some(location.into()));
        true
    }

    /// Notes that the engine itself is about to call a rule or an invariant.
    pub fn begin_method(&self) {
        self.marker.set(Marker::CallingMethod);
    }

    /// Notes that a rule or an invariant has returned, and returns the place at which it did, if that is
    /// known. Unwinds if the case has ended within it.
    #[inline]
    pub fn end_method(&self) -> Option<&'static Location<'static>> {
        match self.marker.replace(Marker::None) {
            Marker::At(place) => return Some(place),
            Marker::Ended => self.leave(),
            Marker::None | Marker::CallingMethod => {}
        }
        None
    }

    /// Notes that the unwinding of this case was stopped before it reached the body, which will return.
    pub(super) fn return_instead_of_unwinding(&self) {
        self.state.borrow_mut().has_unwound_rejection = false;
        self.marker.set(Marker::Ended);
    }

    /// Marks the case as failed, as if it had panicked with `message`. The body keeps running.
    #[cold]
    pub fn fail(&self, message: String, location: Option<SourceLocation>) {
        self.fail_by(FailureMode::Panic, Panic::new(message, location));
    }

    /// Marks the case as failed in the given way, such as by a deadlock. The body keeps running.
    pub fn fail_by(&self, mode: FailureMode, panic: Panic) {
        self.set_status(Status::Failed(Fault::new(mode, panic)));
    }

    /// Marks the case as rejected. The body keeps running.
    pub fn discard(&self, reject: Reject) {
        self.set_status(Status::Rejected(reject));
    }

    /// Marks the case as rejected, and unwinds it. This is for a draw that has no value to return.
    #[cold]
    pub fn reject(&self, reject: Reject) -> ! {
        self.discard(reject);
        self.unwind()
    }

    /// Sets the status of the case, unless it has one already.
    pub(super) fn set_status(&self, status: Status) {
        self.needs_full_result.set(true);
        let state = &mut *self.state.borrow_mut();
        let slot =
            if self.is_unwinding() { &mut state.status_from_destructor } else { &mut state.status };
        slot.get_or_insert(status);
    }

    /// Notes that a state machine's rule is about to run the `assume!`s at the start of its body.
    pub fn begin_rule_preconditions(&self) {
        self.state.borrow_mut().is_in_rule_preconditions = true;
    }

    /// Notes that a rule is past its opening `assume!`s, so that any later one rejects the whole case.
    pub fn end_rule_preconditions(&self) {
        self.state.borrow_mut().is_in_rule_preconditions = false;
    }

    /// If the case was rejected by one of a rule's opening `assume!`s, takes the rejection back and
    /// returns true. Such an `assume!` skips only its own step.
    pub fn take_failed_precondition(&self) -> bool {
        let is_assumption = |status: &mut Status| matches!(status, Status::Rejected(reject) if reject.cause() == Cause::Assumed);
        let state = &mut *self.state.borrow_mut();
        self.marker.set(Marker::None);
        std::mem::take(&mut state.is_in_rule_preconditions)
            && state.status.take_if(is_assumption).is_some()
    }

    /// Whether a scheduled thread may be stopped for good at this point, without being unwound. It
    /// may not while a rule waits to catch a failed precondition, or a strategy has borrowed the source.
    #[cfg(feature = "shuttle")]
    pub fn may_be_abandoned(&self) -> bool {
        !self.state.borrow().is_in_rule_preconditions && self.source.try_borrow_mut().is_ok()
    }

    fn is_unwinding(&self) -> bool {
        platform::CAN_UNWIND && thread::panicking() && !self.run.began_while_panicking
    }

    /// Whether the case has failed or been rejected, and runs on only because it could not be unwound.
    #[inline(always)]
    pub fn runs_past_its_end(&self) -> bool {
        !platform::CAN_UNWIND && self.state.borrow().status.is_some()
    }

    /// [Stops](Self::stop) a case that has ended within a block or a step that is now over. Where nothing can
    /// unwind, this returns, and the code after that block runs.
    #[cold]
    pub fn leave(&self) {
        if platform::CAN_UNWIND {
            self.stop();
        }
    }

    /// Unwinds a case that has just failed or been rejected. If the thread is already unwinding, this
    /// returns instead, because a second unwinding would abort the process.
    #[cold]
    pub fn stop(&self) {
        if !self.is_unwinding() {
            self.unwind();
        }
    }

    /// Unwinds the body up to the executor, without calling the panic hook. If panics cannot be caught, this
    /// fails the whole test with an explanation.
    pub fn unwind(&self) -> ! {
        if !platform::can_catch_panics() {
            let status = self.state.borrow().status.clone();
            match status {
                Some(Status::Rejected(reject)) if reject.cause() == Cause::Misuse => {
                    panic!("{reject}")
                }
                Some(Status::Rejected(reject)) => {
                    panic!("a case was rejected by: {reject}\n{NO_UNWINDING_ADVICE}")
                }
                Some(Status::Failed(fault)) => panic!("{}", fault.panic),
                _ => panic!("a case has ended early. {NO_UNWINDING_ADVICE}"),
            }
        }
        let mut state = self.state.borrow_mut();
        state.has_unwound_rejection |= matches!(state.status, Some(Status::Rejected(_)));
        let reason = match state.status.as_ref().or(state.status_from_destructor.as_ref()) {
            Some(Status::Rejected(reject)) => {
                Panic::new(format!("the case was rejected by: {reject}\n{DESTRUCTOR_ADVICE}"), None)
            }
            Some(Status::Failed(fault)) => fault.panic.clone(),
            _ => Panic::new(DESTRUCTOR_ADVICE, None),
        };
        drop(state);
        panics::unwind(reason)
    }

    /// Ends the case, given the panics that happened in it, and resets the context for the next one.
    pub fn conclude(&self, panics: Panics) -> (Status, Annotations, Inspection) {
        let CaseState {
            mut inspection,
            annotations,
            placeholders,
            drawing,
            status,
            status_from_destructor,
            has_unwound_rejection,
            ..
        } = self.state.take();
        self.marker.set(Marker::None);
        self.phase.set(Phase::Sampling(Repeats::Run));
        self.needs_full_result.set(!self.run.signals.borrow().0.is_empty());

        let during =
            drawing.map_or(FailedDuring::Body, |name| FailedDuring::Draw(name.to_string()));
        // A destructor that panics while a rejected body returns also unwinds it.
        let has_unwound_rejection = has_unwound_rejection
            || matches!(status, Some(Status::Rejected(_))) && panics.uncaught.is_some();
        let panicked = panics
            .uncaught
            .map(|panic| Status::Failed(Fault { mode: FailureMode::Panic, during, panic }.into()));
        let status = status.or(panicked).or(status_from_destructor).unwrap_or_default();
        let status = self.blame(status, has_unwound_rejection, panics.caught.is_some());
        if let Some(description) = &mut inspection.description {
            description.bindings.iter_mut().for_each(|binding| binding.fill(&placeholders));
        }
        (status, Annotations { caught: panics.caught, ..annotations }, inspection)
    }

    /// Turns a failure into a usage error if the way in which the property rejects cases has caused it, so
    /// that its input is neither blamed nor saved. Returns any other `status` unchanged.
    fn blame(&self, status: Status, has_unwound_rejection: bool, has_caught_panic: bool) -> Status {
        let poisoning = &self.run.poisoning;
        if has_unwound_rejection && poisoning.get() == Poisoning::None {
            poisoning.set(Poisoning::ByRejection);
        }
        let Status::Failed(fault) = &status else { return status };
        let Panic { message, location, .. } = &fault.panic;
        let earlier = poisoning.replace(Poisoning::ByFailure);
        let mentions = |texts: &[&str]| texts.iter().any(|text| message.contains(text));
        let advice =
            if earlier == Poisoning::ByRejection && !has_caught_panic && mentions(&POISON_TEXTS) {
                POISON_ADVICE
            } else if STRAY_CALLS.load(Relaxed) > self.run.stray_calls && mentions(&JOIN_TEXTS) {
                THREAD_ADVICE
            } else {
                return status;
            };
        let place = location.as_ref().map_or(String::new(), |place| format!(" at {place}"));
        Status::Rejected(Reject::misuse(format!(
            "{advice}\nThe case failed{place} with: {message}"
        )))
    }
}
