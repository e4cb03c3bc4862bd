//! Why a run did not pass.

use forall_protocol::regressions::Marks;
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

/// The way in which a test case failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FailureMode {
    /// The body panicked, or returned `false` or an `Err`.
    Panic,
    /// The process ended during the case, in the way that the text describes.
    Crash(String),
    /// The case ran past its time limit.
    Hang,
    /// Under a schedule, no thread could continue.
    Deadlock,
    /// Under a fair schedule, the tasks took too many steps without ending.
    Livelock,
}

impl FailureMode {
    /// Whether the process ended during the case.
    pub fn is_crash(&self) -> bool {
        matches!(self, Self::Crash(_))
    }

    /// Whether a case that fails in this way may only have been too slow or too large. That is not so for a panic, nor for
    /// a misuse of memory that a sanitizer has found.
    #[cfg(any(test, forall_fuzz = "3"))]
    pub fn may_come_from_a_limit(&self) -> bool {
        const EXHAUSTIONS: [&str; 4] =
            ["out-of-memory", "allocation-size-too-big", "rss-limit", "stack-overflow"];
        match self {
            Self::Crash(how) if how.contains("Sanitizer") => {
                EXHAUSTIONS.iter().any(|kind| how.contains(kind))
            }
            other => *other != Self::Panic,
        }
    }
}

wire! { enum FailureMode { Panic, Crash(how), Hang, Deadlock, Livelock } }

/// The evidence that state has outlived a failing case, after which no rerun can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LeakedState {
    /// When it was rerun, the same input failed at this other location.
    FailsOtherwise(Option<SourceLocation>),
    /// After the failure, inputs failed that otherwise pass.
    AllFail,
}

/// Where a case came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Generated(SearchMethod),
    /// The case is the `#[example]` with this index. Indices past the last one stand for samples that run as they are.
    Example(usize),
    /// The case is drawn from the choices that give the values of the `#[example]` with this index.
    DrawnExample(usize),
    /// The case holds a sample. The text describes it, as in "the sample tests/files/a.json".
    Sample(String),
    /// An argument of the case has the contents of the sample with this name as they are, without choices.
    WrittenSample(String),
    /// The case was saved at this `file:line`, with these marks.
    Saved(String, Marks),
    /// The case is that of the replay token in `FORALL_REPLAY`.
    Token,
}

wire! { enum Origin { Generated(way), Example(index), DrawnExample(index), Sample(name), WrittenSample(name), Saved(place, marks), Token } }

/// How a generated case was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchMethod {
    Random,
    Enumerated,
    /// The case is an edit of one with a high `target!` score.
    Targeted,
    /// The case is an edit of an example, of a sample, or of a valid case where few are valid.
    Edited,
    /// The case was made from the bytes of libFuzzer or a similar fuzzer.
    Fuzzed,
    /// The case comes from the coverage-guided search, or from its corpus.
    Guided,
    /// The case was a shrink candidate of another failure.
    WhileShrinking,
}

wire! { enum SearchMethod { Random, Enumerated, Targeted, Edited, Fuzzed, Guided, WhileShrinking } }

impl Origin {
    pub const RANDOM: Self = Self::Generated(SearchMethod::Random);

    /// The index of the `#[example]`, or `None` if the case is not an example.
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
    /// A panic that the case caught itself before it failed, and that may be the real cause.
    pub(crate) caught: Option<Panic>,
    pub(crate) leak: Option<LeakedState>,
    /// The number of cases that had run when this failure was found.
    pub(crate) after: Counts,
    pub(crate) original: Vec<Binding>,
    pub(crate) shrunk: Vec<Binding>,
    pub(crate) notes: Vec<String>,
    /// The choices of the case that is shown, or `None` if they are not all known.
    pub(crate) recording: Option<Recording>,
    pub(crate) origin: Origin,
    pub(crate) saved_to: Option<String>,
    pub(crate) replay_hint: Option<String>,
    /// The number of shrink steps that were accepted.
    pub(crate) steps: u64,
    /// The limit that ended shrinking early, if one did.
    pub(crate) cut_by: Option<Cutoff>,
}

/// A limit that can end shrinking before it is done: the number of candidates, or the time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cutoff {
    Candidates,
    Time,
}

impl Failure {
    /// The failure of a run in CI that has a saved case which cannot be run. `message` names that case.
    pub(crate) fn stale_case(message: &str) -> Box<Self> {
        Self::misuse(format!(
            "{message}\nThis fails the test because `CI` is set. Elsewhere it is a warning."
        ))
    }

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

    /// Whether this is a counterexample, or another reason for the run not to pass.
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

#[test]
fn a_sanitizers_memory_error_is_not_blamed_on_a_limit() {
    let stopped_by = |kind| FailureMode::Crash(format!("was stopped by AddressSanitizer: {kind}"));
    assert!(!stopped_by("heap-buffer-overflow").may_come_from_a_limit());
    assert!(stopped_by("out-of-memory").may_come_from_a_limit());
    assert!(FailureMode::Hang.may_come_from_a_limit());
}
