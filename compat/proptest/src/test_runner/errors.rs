//! The errors of one test case and of a whole run.

use std::error::Error;
use std::fmt::{self, Debug, Display};
use std::panic::Location;

use super::reason::Reason;

pub type TestCaseResult = Result<(), TestCaseError>;

#[derive(Clone, Debug)]
pub enum TestCaseError {
    /// The input was unsuitable, so the test case neither passes nor fails.
    Reject(Reason),
    Fail(Reason),
}

impl TestCaseError {
    pub fn reject(reason: impl Into<Reason>) -> Self {
        Self::Reject(reason.into())
    }

    #[track_caller]
    pub fn fail(reason: impl Into<Reason>) -> Self {
        Self::Fail(reason.into().at(Location::caller()))
    }
}

impl<E: Error> From<E> for TestCaseError {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::fail(error.to_string())
    }
}

impl Display for TestCaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reject(reason) => write!(f, "Input rejected at {reason}"),
            Self::Fail(reason) => write!(f, "Case failed: {reason}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestError<T> {
    /// The run gave up, because too many inputs were rejected.
    Abort(Reason),
    /// The test failed. Holds the simplest failing value that was found.
    Fail(Reason, T),
}

/// The wording matches proptest's, because tests with `#[should_panic]` look for it.
impl<T: Debug> Display for TestError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Abort(reason) => write!(f, "Test aborted: {reason}"),
            Self::Fail(reason, value) => {
                write!(f, "Test failed: {reason}.\nminimal failing input: {value:#?}")
            }
        }
    }
}

impl<T: Debug> Error for TestError<T> {}

pub trait ProptestResultExt<T, E> {
    /// Returns the `Ok` value, or turns an `Err` into a rejection of the test case.
    fn prop_assume_ok(self) -> Result<T, TestCaseError>
    where
        E: Debug;
}

impl<T, E> ProptestResultExt<T, E> for Result<T, E> {
    #[track_caller]
    fn prop_assume_ok(self) -> Result<T, TestCaseError>
    where
        E: Debug,
    {
        let location = Location::caller();
        self.map_err(|error| TestCaseError::reject(format!("{location}: {error:?}")))
    }
}
