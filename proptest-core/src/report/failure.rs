//! Why a run did not pass.

use forall_protocol::wire;

use super::{Binding, Counts};
use crate::choice::Recording;
use crate::panics::{Panic, SourceLocation};

/// The ways in which a run can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The property is false on a case.
    Falsified,
    /// A case failed, and passed when it was run again.
    Flaky,
    /// A strategy panicked, or under `isolate` crashed or hung, before the body could judge its value.
    GeneratorPanicked,
    /// Too many cases were rejected.
    GaveUp,
    /// A class of cases is rarer than `cover!` requires.
    Uncovered,
    /// A strategy, an option or a variable makes no sense.
    Misuse,
}

/// How a case failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FailureMode {
    /// Or by giving `false` or an `Err`.
    Panic,
    /// The process ended, in the way that this says.
    Crash(String),
    Hang,
    /// These two are found by a scheduler.
    Deadlock,
    Livelock,
}

wire! { enum FailureMode { Panic, Crash(how), Hang, Deadlock, Livelock } }

/// How we learnt that state has outlived a case, after which no run can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LeakedState {
    /// The same input failed at this other place.
    FailsOtherwise(Option<SourceLocation>),
    AllFail,
}

/// Where a case came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Generated(SearchMethod),
    /// The `#[example]` of this index.
    Example(usize),
    /// This file and line.
    Saved(String),
    Token,
}

wire! { enum Origin { Generated(way), Example(index), Saved(place), Token } }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchMethod {
    Random,
    Enumerated,
    /// By editing a case that had a high score.
    Targeted,
    /// From the bytes of another fuzzer.
    Fuzzed,
    /// By `cargo forall fuzz`.
    Guided,
    /// While another failure was shrunk.
    WhileShrinking,
}

wire! { enum SearchMethod { Random, Enumerated, Targeted, Fuzzed, Guided, WhileShrinking } }

impl Origin {
    pub const RANDOM: Self = Self::Generated(SearchMethod::Random);

    pub fn example(&self) -> Option<usize> {
        if let Self::Example(index) = self { Some(*index) } else { None }
    }
}

/// Why a run did not pass.
#[derive(Clone, Debug)]
pub struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) mode: FailureMode,
    pub(crate) panic: Panic,
    /// One that the case caught before that, and that may be the cause.
    pub(crate) caught: Option<Panic>,
    pub(crate) leak: Option<LeakedState>,
    pub(crate) after: Counts,
    pub(crate) original: Vec<Binding>,
    pub(crate) shrunk: Vec<Binding>,
    pub(crate) notes: Vec<String>,
    pub(crate) recording: Option<Recording>,
    pub(crate) origin: Origin,
    pub(crate) saved_to: Option<String>,
    pub(crate) replay_hint: Option<String>,
    pub(crate) steps: u64,
    pub(crate) cut_by: Option<Cutoff>,
}

/// What may end shrinking before it is done.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cutoff {
    Candidates,
    Time,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            mode: FailureMode::Panic,
            panic: Panic::new(message, None),
            caught: None,
            leak: None,
            after: Counts::default(),
            original: Vec::new(),
            shrunk: Vec::new(),
            notes: Vec::new(),
            recording: None,
            origin: Origin::RANDOM,
            saved_to: None,
            replay_hint: None,
            steps: 0,
            cut_by: None,
        })
    }

    pub(crate) fn misuse(message: impl Into<String>) -> Box<Self> {
        Self::new(FailureKind::Misuse, message)
    }

    /// What went wrong.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    /// The panic message of the shrunk case, or what else went wrong.
    pub fn message(&self) -> &str {
        &self.panic.message
    }

    /// The values of the first failing case, in the order in which they were drawn.
    /// There are none if no case is to blame.
    pub fn original(&self) -> &[Binding] {
        &self.original
    }

    /// The values of the simplest failing case found.
    pub fn shrunk(&self) -> &[Binding] {
        &self.shrunk
    }
}
