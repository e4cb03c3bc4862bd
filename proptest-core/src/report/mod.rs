//! The results of a run, as data.

mod binding;
mod pretty;
mod render;
mod tally;

use crate::choice::Recording;
use crate::quiet::Place;
use tally::Tally;

pub use binding::Binding;

/// The result of a run. Its `Display` text is what a failing test prints.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().check(any::<u64>(), |n| n.rotate_left(64) == n);
/// report.assert_passed();
/// assert_eq!(report.to_string(), "OK, passed 256 cases");
/// ```
#[derive(Clone, Debug)]
#[must_use = "a runner does not panic on a failure; call `assert_passed`, or look at the report"]
pub struct Report {
    pub(crate) name: Option<String>,
    pub(crate) seed: u64,
    pub(crate) cases: u64,
    pub(crate) rejections: Tally,
    pub(crate) failure: Option<Failure>,
}

impl Report {
    pub(crate) fn new(seed: u64) -> Self {
        Self { name: None, seed, cases: 0, rejections: Tally::default(), failure: None }
    }

    /// The report of a run that could not start.
    pub(crate) fn misuse(message: String) -> Self {
        let failure = Some(*Failure::new(FailureKind::Misuse, message));
        Self { failure, ..Self::new(0) }
    }

    /// Whether there is no [`failure`](Self::failure).
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// How many valid cases ran, the first failing one included.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// How many cases a strategy or `assume!` rejected.
    pub fn rejected(&self) -> u64 {
        self.rejections.total()
    }

    /// The seed that repeats this run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Why the run did not pass, whether for a counterexample or [another reason](FailureKind).
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// Panics with the report's text, unless the run passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }
}

/// The ways in which a run can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The property is false on a case.
    Falsified,
    /// A case failed, and passed when it was run again.
    Flaky,
    /// A strategy panicked before the body could run.
    GeneratorPanicked,
    /// Too many cases were rejected.
    GaveUp,
    /// A strategy, an option or a variable makes no sense.
    Misuse,
}

/// Why a run did not pass.
#[derive(Clone, Debug)]
pub struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
    pub(crate) backtrace: Option<String>,
    pub(crate) original: Vec<Binding>,
    pub(crate) shrunk: Vec<Binding>,
    pub(crate) notes: Vec<String>,
    pub(crate) recording: Option<Recording>,
    /// The index of the `#[example]` that failed.
    pub(crate) example: Option<usize>,
    pub(crate) steps: u64,
    pub(crate) was_cut_short: bool,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            message: message.into(),
            place: None,
            backtrace: None,
            original: Vec::new(),
            shrunk: Vec::new(),
            notes: Vec::new(),
            recording: None,
            example: None,
            steps: 0,
            was_cut_short: false,
        })
    }

    /// What went wrong.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    /// The panic message of the shrunk case, or what else went wrong.
    pub fn message(&self) -> &str {
        &self.message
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
