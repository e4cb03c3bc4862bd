//! What became of a mutant.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Verdict {
    Killed(Kill),
    Survived(Diagnosis, Option<Retry>),
    /// With the compiler's message.
    Unviable(String),
    NotCompiled,
    /// With the reason.
    Skipped(String),
}

#[derive(Serialize, Deserialize)]
pub struct Kill {
    pub test: usize,
    pub death: Death,
    /// That of the panic, if there was one.
    pub message: String,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Death {
    Failed,
    OutOfMemory,
    OutOfSteps,
    OutOfTime,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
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
    Unnoticed,
}

/// What the properties made of a survivor, given more cases.
#[derive(Serialize, Deserialize)]
pub enum Retry {
    Killed(Kill),
    Survived(Diagnosis),
}

/// A verdict without its details.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Survived(Diagnosis),
    Killed,
    TimedOut,
    Unviable,
    NotCompiled,
    Skipped,
}

impl Verdict {
    pub fn status(&self) -> Status {
        match self {
            Self::Killed(kill) => match kill.death {
                Death::Failed | Death::OutOfMemory => Status::Killed,
                Death::OutOfSteps | Death::OutOfTime => Status::TimedOut,
            },
            Self::Survived(diagnosis, _) => Status::Survived(*diagnosis),
            Self::Unviable(_) => Status::Unviable,
            Self::NotCompiled => Status::NotCompiled,
            Self::Skipped(_) => Status::Skipped,
        }
    }

    pub fn kill(&self) -> Option<&Kill> {
        match self {
            Self::Killed(kill) | Self::Survived(_, Some(Retry::Killed(kill))) => Some(kill),
            _ => None,
        }
    }
}

impl Status {
    pub const ALL: [Self; 8] = [
        Self::Survived(Diagnosis::Unreached),
        Self::Survived(Diagnosis::Untriggered),
        Self::Survived(Diagnosis::Unnoticed),
        Self::Killed,
        Self::TimedOut,
        Self::Unviable,
        Self::NotCompiled,
        Self::Skipped,
    ];

    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived(_))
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
            Self::Survived(Diagnosis::Unreached) => "not reached",
            Self::Survived(Diagnosis::Untriggered) => "not triggered",
            Self::Survived(Diagnosis::Unnoticed) => "not noticed",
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
