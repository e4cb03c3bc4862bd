//! How a running case ends: it fails or is rejected, is unwound if need be, and gives up its state.

use std::panic::Location;
use std::thread;

use super::annotations::Annotations;
use super::context::CaseContext;
use super::inspection::{Inspection, Repeats};
use super::outcome::Outcome;
use super::state::{CaseState, Phase};
use super::status::{FailedDuring, Fault, Status};
use crate::panics::{self, Panic, Panics, SourceLocation};
use crate::report::FailureMode;
use crate::source::{Cause, Reject};

/// Printed if unwinding a rejected case aborts the process, because a destructor panicked.
const DESTRUCTOR_ADVICE: &str = "That unwinds the body, so a destructor must not panic then. Put `assume!` and draws \
                    before such a value is made, or have its destructor check `std::thread::panicking()`.";

impl CaseContext {
    /// Fails the case at `location` if `outcome` is `false` or an `Err`. Returns whether it did.
    #[inline(always)]
    pub fn judge(&self, outcome: impl Outcome, location: &Location<'_>) -> bool {
        let Some(given) = outcome.complaint() else { return false };
        self.fail(format!("the property gave `{given}`"), Some(location.into()));
        true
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
        thread::panicking() && !self.run.began_while_panicking
    }

    /// Unwinds a case that has just failed or been rejected. If the thread is already unwinding, this
    /// returns instead, because a second unwinding would abort the process.
    #[cold]
    pub fn leave(&self) {
        if !self.is_unwinding() {
            self.unwind();
        }
    }

    /// Unwinds the body up to the executor, without calling the panic hook.
    pub fn unwind(&self) -> ! {
        let state = self.state.borrow();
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
            ..
        } = self.state.take();
        self.phase.set(Phase::Sampling(Repeats::Run));
        self.needs_full_result.set(!self.run.signals.borrow().0.is_empty());

        let during =
            drawing.map_or(FailedDuring::Body, |name| FailedDuring::Draw(name.to_string()));
        let panicked = panics
            .uncaught
            .map(|panic| Status::Failed(Fault { mode: FailureMode::Panic, during, panic }.into()));
        let status = status.or(panicked).or(status_from_destructor).unwrap_or_default();
        if let Some(description) = &mut inspection.description {
            description.bindings.iter_mut().for_each(|binding| binding.fill(&placeholders));
        }
        (status, Annotations { caught: panics.caught, ..annotations }, inspection)
    }
}
