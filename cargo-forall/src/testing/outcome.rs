//! The name of a test, and the ways in which a test can fail.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestName {
    /// The root of its crate, or the file with the doctest.
    pub file: String,
    pub name: String,
}

impl TestName {
    pub fn is_doctest(&self) -> bool {
        self.name.starts_with("doctest ")
    }
}

impl fmt::Display for TestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    Failed,
    OutOfMemory,
    OutOfSteps,
    OutOfTime,
}
