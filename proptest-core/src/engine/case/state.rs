//! The data of a running case, divided by how long it lasts.

use std::cell::{Cell, RefCell};
use std::panic::Location;

use super::annotations::Annotations;
use super::inspection::{Inspection, Name, Repeats};
use super::signal::Signals;
use super::status::Status;
use crate::report::placeholders::Placeholders;

/// How far the running case has come, and whether it is inspected. An *inspected* case has an
/// [`Inspection`], which can record its values or stop it early. A *sampled* case has none.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// A sampled case is running. Almost all cases of a passing property are sampled.
    Sampling(Repeats),
    /// A sampled case has skipped its body, because the same arguments passed earlier.
    SkippedRepeat,
    /// An inspected case is drawing its arguments.
    Arguments,
    /// An inspected case has entered its body.
    Body,
}

/// What the running body has last said about leaving, through an [`Exit`](super::exit::Exit).
#[derive(Clone, Copy)]
pub(crate) enum Marker {
    /// The body has said nothing. If it returns a failure, that comes from its last expression.
    None,
    /// The engine is calling a rule or an invariant, which has not begun yet.
    CallingMethod,
    /// The body is at a place from which it may return, such as a `?` or an `assume!`.
    At(&'static Location<'static>),
    /// The case has been rejected or has failed, and the body is returning a stand-in value.
    Ended,
}

/// Whether an earlier case of a run may have poisoned a lock of the user's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Poisoning {
    /// No case has been unwound.
    None,
    /// A rejected case has been unwound, and no case has failed.
    ByRejection,
    /// A case has failed. Triage deals with the state that a failure leaves behind.
    ByFailure,
}

/// The state that lasts for all the cases of a run.
pub(super) struct RunState {
    /// Set once the property has drawn an argument that may have a user's destructor. Such a
    /// destructor may insist that the value was used, so from then on the body runs on repeats too.
    pub may_have_user_drop: Cell<bool>,
    pub poisoning: Cell<Poisoning>,
    /// The value of [`STRAY_CALLS`](super::context::STRAY_CALLS) when the run began.
    pub stray_calls: usize,
    pub signals: RefCell<Signals>,
    /// True if the whole run takes place in a destructor during a panic. `thread::panicking()` then
    /// says nothing about the running case.
    pub began_while_panicking: bool,
}

/// The state of one case. When the case ends, all of it is replaced with the default.
#[derive(Default)]
pub(super) struct CaseState {
    pub inspection: Inspection,
    pub annotations: Annotations,
    /// The parts of the values' `Debug` text that can be filled in only after the body has run.
    pub placeholders: Placeholders,
    /// The name of the value that an inspected case is drawing right now, if any.
    pub drawing: Option<Name>,
    /// The number of state machines that are running, each within a step of the one before.
    pub machine_depth: usize,
    /// True while a state machine's rule runs the `assume!`s at the start of its body.
    pub is_in_rule_preconditions: bool,
    /// True if a rejection of this case has been unwound through the user's code.
    pub has_unwound_rejection: bool,
    /// The first rejection or failure of the case. It is stored before the body is unwound, because
    /// the user's code may catch the unwinding.
    pub status: Option<Status>,
    /// The first rejection or failure that a destructor raised during a panic. It counts only if the
    /// panic is caught and the case has no other status.
    pub status_from_destructor: Option<Status>,
}
