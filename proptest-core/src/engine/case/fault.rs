//! How a case ended.

use forall_protocol::wire;

use crate::panics::Panic;
use crate::report::Manner;
use crate::source::Reject;

#[derive(Clone, Default)]
pub(crate) enum Verdict {
    #[default]
    Passed,
    Rejected(Reject),
    Failed(Box<Fault>),
    /// It was not judged, since it could tell us nothing.
    Skipped,
}

wire!(
    enum Verdict {
        Passed,
        Rejected(reject),
        Failed(fault),
        Skipped,
    }
);

#[derive(Clone)]
pub(crate) struct Fault {
    pub manner: Manner,
    pub phase: Phase,
    pub panic: Panic,
}

wire!(struct Fault { manner, phase, panic });

/// What a case was doing when it failed.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Or anything, if the case was not inspected.
    Body,
    /// Drawing the value of this name.
    Draw(String),
    /// Drawing its arguments, of which nothing is known.
    Arguments,
    /// Nothing: the process died before the case began.
    Idle,
}

wire!(
    enum Phase {
        Body,
        Draw(name),
        Arguments,
        Idle,
    }
);

impl Fault {
    pub fn new(manner: Manner, panic: Panic) -> Box<Self> {
        Box::new(Self { manner, phase: Phase::Body, panic })
    }

    /// Whether they count as one bug. Shrinking keeps to one, lest a rare bug slip into a common one.
    pub fn is_like(&self, other: &Self) -> bool {
        let own = &self.panic;
        let others = &other.panic;
        (own.place == others.place || own.is_unseen || others.is_unseen)
            && self.manner == other.manner
    }
}
