//! What became of a mutant.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::discover::Skip;
use crate::testing::outcome::FailureKind;

#[derive(Clone, Serialize, Deserialize)]
pub enum Verdict {
    Killed(Kill),
    Survived(Diagnosis, Option<Retry>),
    /// With the compiler's message.
    Unviable(String),
    NotCompiled,
    Skipped(Skip),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Kill {
    /// None if it was the build that failed.
    pub test: Option<usize>,
    pub cause: FailureKind,
    /// That of the panic, if there was one.
    pub message: String,
    pub counterexample: Option<Counterexample>,
}

impl Kill {
    pub fn by_build(cause: FailureKind, message: String) -> Self {
        Self { test: None, cause, message, counterexample: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    /// Such as `after 18 cases`.
    pub found: String,
    /// A line `name = value` for each.
    pub bindings: String,
    pub is_shrunk: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Diagnosis {
    Unreached,
    Untriggered,
    /// It gave another value.
    Unnoticed,
    /// It ran, and may or may not have changed anything.
    Unmeasured,
    /// It had a build of its own, which does not tell whether it ran.
    Untraced,
}

/// What the properties made of a survivor, given more cases or in a hunt.
#[derive(Clone, Serialize, Deserialize)]
pub enum Retry {
    Killed(Kill),
    Survived(Diagnosis),
    /// With the file that its case was saved in, if it was.
    Caught(Kill, Option<String>),
    Escaped(Diagnosis, Option<Evidence>),
}

/// The smallest case that was found on which a mutant differs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Evidence {
    /// A line `name = value` for each.
    pub bindings: String,
    /// Those of the original and of the mutant at its site, if they are numbers or flags.
    pub values: Option<[String; 2]>,
}

/// A verdict without its details.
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

    /// Whether it counts in the score.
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
