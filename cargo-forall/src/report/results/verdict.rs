//! The verdict on one mutant, with its details. The grader produces it, and the reports put it into
//! words.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::discover::Skip;
use crate::testing::outcome::FailureKind;

/// What would happen if a mutant's edit were made and the tests were run.
#[derive(Clone, Serialize, Deserialize)]
pub enum Verdict {
    Killed(Kill),
    /// All tests would pass. The retry is there if `--more-cases` or `--hunt` tried the mutant
    /// again.
    Survived(Diagnosis, Option<Retry>),
    /// The edit would not compile. This is the compiler's message.
    Unviable(String),
    /// The mutated code is not part of the build, as when a `cfg` removes it.
    NotCompiled,
    Skipped(Skip),
}

/// How a mutant was killed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kill {
    /// The number of the test that failed, or `None` if the build failed.
    pub test: Option<usize>,
    pub cause: FailureKind,
    /// The message of the test's panic or of the build's error. It is empty if there was none.
    pub message: String,
    /// The failing case, if the test is a property and reported one.
    pub counterexample: Option<Counterexample>,
}

impl Kill {
    /// A kill by a build that failed, for example in a compile-time assertion.
    pub fn by_build(cause: FailureKind, message: String) -> Self {
        Self { test: None, cause, message, counterexample: None }
    }
}

/// The case on which a property failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    /// When the case was found, in words such as `after 18 cases`.
    pub found: String,
    /// The values of the case, as one line `name = value` for each.
    pub bindings: String,
    pub is_shrunk: bool,
}

/// The reason for which a mutant survived.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Diagnosis {
    /// No test ran the mutated code.
    Unreached,
    /// The mutated code ran, but always gave the same value as the original.
    Untriggered,
    /// The mutant gave a different value from the original, and no test failed.
    Unnoticed,
    /// The mutated code ran, but there is no way to see whether it changed anything.
    Unmeasured,
    /// The mutant had a build of its own, which does not record whether the mutated code ran.
    Untraced,
}

/// The result of trying a survivor again, with `--more-cases` or `--hunt`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Retry {
    /// A property killed the mutant when it ran more cases.
    Killed(Kill),
    /// The mutant survived more cases too.
    Survived(Diagnosis),
    /// The hunt found a case that kills the mutant. The string is the file in which `--save` stored
    /// the case, if it did.
    Caught(Kill, Option<String>),
    /// The hunt found no case that kills the mutant.
    Escaped(Diagnosis),
}

/// The category of a verdict, by which the reports count and colour mutants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unreached,
    Untriggered,
    Unnoticed,
    Killed,
    TimedOut,
    Unviable,
    NotCompiled,
    Skipped,
}

impl Verdict {
    pub fn status(&self) -> Status {
        match self {
            Self::Killed(kill) => match kill.cause {
                FailureKind::Failed | FailureKind::OutOfMemory => Status::Killed,
                FailureKind::OutOfSteps | FailureKind::OutOfTime => Status::TimedOut,
            },
            Self::Survived(Diagnosis::Unreached, _) => Status::Unreached,
            Self::Survived(Diagnosis::Untriggered, _) => Status::Untriggered,
            Self::Survived(..) => Status::Unnoticed,
            Self::Unviable(_) => Status::Unviable,
            Self::NotCompiled => Status::NotCompiled,
            Self::Skipped(_) => Status::Skipped,
        }
    }

    /// The kill in this verdict, including one from the retry of a survivor, or `None` if there is
    /// none.
    pub fn kill(&self) -> Option<&Kill> {
        match self {
            Self::Killed(kill)
            | Self::Survived(_, Some(Retry::Killed(kill) | Retry::Caught(kill, _))) => Some(kill),
            _ => None,
        }
    }
}

impl Status {
    pub const ALL: [Self; 8] = [
        Self::Unreached,
        Self::Untriggered,
        Self::Unnoticed,
        Self::Killed,
        Self::TimedOut,
        Self::Unviable,
        Self::NotCompiled,
        Self::Skipped,
    ];

    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Unreached | Self::Untriggered | Self::Unnoticed)
    }

    pub fn is_kill(self) -> bool {
        matches!(self, Self::Killed | Self::TimedOut)
    }

    /// Whether a mutant with this status counts towards the score, as killed or as a survivor.
    pub fn is_graded(self) -> bool {
        self.is_survivor() || self.is_kill()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unreached => "not reached",
            Self::Untriggered => "not triggered",
            Self::Unnoticed => "not noticed",
            Self::Killed => "killed",
            Self::TimedOut => "timed out",
            Self::Unviable => "unviable",
            Self::NotCompiled => "not compiled",
            Self::Skipped => "skipped",
        })
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.found)?;
        if !self.bindings.is_empty() {
            f.write_str(if self.is_shrunk { ", shrunk to:" } else { ", not shrunk:" })?;
        }
        self.bindings.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}
