//! Why a case did not pass.

use crate::choice::Reject;
use crate::quiet::Place;

pub(super) enum Stop {
    Rejected(Reject),
    Failed(Box<Fault>),
    /// The case was halted before it could be judged, as we had learnt all that we wanted.
    Skipped,
}

pub(super) struct Fault {
    pub manner: Manner,
    pub message: String,
    pub place: Option<Place>,
    pub backtrace: Option<String>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Manner {
    /// The body panicked, or gave `false` or an `Err`.
    Body,
    /// The strategy of the value with this name panicked, or never came back.
    Generator(Option<String>),
    /// The process ended, in the way that this says.
    Crash(String),
    Hang,
}

impl Fault {
    pub fn new(manner: Manner, message: String) -> Box<Self> {
        Box::new(Self { manner, message, place: None, backtrace: None })
    }

    /// Shrinking keeps to one failure, so that a rare bug does not slip into a common one.
    pub fn is_like(&self, other: &Self) -> bool {
        self.place == other.place && self.manner == other.manner
    }
}
