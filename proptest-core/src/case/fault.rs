//! How a case ended.

use crate::panics::Place;
use crate::report::Manner;
use crate::source::Reject;

#[derive(Default)]
pub(crate) enum Verdict {
    #[default]
    Passed,
    Rejected(Reject),
    Failed(Box<Fault>),
    /// It was not judged, since it could tell us nothing.
    Skipped,
}

#[derive(Clone)]
pub(crate) struct Fault {
    pub manner: Manner,
    pub phase: Phase,
    pub message: String,
    pub place: Option<Place>,
    pub backtrace: Option<String>,
}

/// What a case was doing when it failed.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Or anything, if the case was not inspected.
    Body,
    /// Drawing the value of this name.
    Draw(String),
    /// Drawing its arguments, of which nothing is known.
    Arguments,
}

impl Fault {
    pub fn new(manner: Manner, message: String, place: Option<Place>) -> Box<Self> {
        Box::new(Self { manner, phase: Phase::Body, message, place, backtrace: None })
    }

    /// Whether they count as one bug. Shrinking keeps to one, lest a rare bug slip into a common one.
    pub fn is_like(&self, other: &Self) -> bool {
        self.place == other.place && self.manner == other.manner
    }
}
