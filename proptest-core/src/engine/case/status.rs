//! How one test case ended.

use forall_protocol::wire;

use crate::panics::Panic;
use crate::report::FailureMode;
use crate::source::Reject;

/// The result of running one test case.
#[derive(Clone, Default)]
pub(crate) enum Status {
    #[default]
    Passed,
    /// A strategy or an `assume!` found the case invalid, or the library was misused.
    Rejected(Reject),
    Failed(Box<Fault>),
    /// The case was stopped or discounted, because its result could tell the engine nothing new.
    Skipped,
}

wire! { enum Status { Passed, Rejected(reject), Failed(fault), Skipped } }

/// How, when and where a test case failed.
#[derive(Clone)]
pub(crate) struct Fault {
    pub mode: FailureMode,
    pub during: FailedDuring,
    pub panic: Panic,
}

wire! { struct Fault { mode, during, panic } }

/// What a test case was doing when it failed.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum FailedDuring {
    /// The case was running its body. A case that was not inspected always reports this.
    Body,
    /// The case was drawing the value with this name.
    Draw(String),
    /// The process died while the case drew its arguments, so none of their values is known.
    Arguments,
    /// The process died between two cases.
    Idle,
}

wire! { enum FailedDuring { Body, Draw(name), Arguments, Idle } }

impl Fault {
    /// A failure of the body.
    pub fn new(mode: FailureMode, panic: Panic) -> Box<Self> {
        Box::new(Self { mode, during: FailedDuring::Body, panic })
    }

    /// Whether two failures count as the same bug: they happened in the same way at the same source
    /// location. Shrinking keeps to one bug, so that a rare bug does not turn into a common one.
    pub fn is_like(&self, other: &Self) -> bool {
        let own = &self.panic;
        let others = &other.panic;
        (own.location == others.location || own.has_unknown_location || others.has_unknown_location)
            && self.mode == other.mode
    }
}
