//! [`TestResult`], the outcome of a property for one test case.

use proptest_core::ext::{self, Verdict};

#[derive(Clone, Debug)]
pub struct TestResult {
    pub(crate) status: Status,
    /// The `Debug` text of each argument. Empty unless the test case failed.
    pub(crate) arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Status {
    Pass,
    Discard,
    Fail,
    Error(String),
}

impl TestResult {
    pub fn passed() -> Self {
        Status::Pass.into()
    }

    pub fn failed() -> Self {
        Status::Fail.into()
    }

    pub fn error<S: Into<String>>(msg: S) -> Self {
        Status::Error(msg.into()).into()
    }

    /// Returns a result that discards the test case, which then neither passes nor fails.
    pub fn discard() -> Self {
        Status::Discard.into()
    }

    pub fn from_bool(b: bool) -> Self {
        if b { Self::passed() } else { Self::failed() }
    }

    /// Runs `f`, and returns a result that passes only if `f` panics.
    pub fn must_fail<T: 'static, F: FnOnce() -> T + 'static>(f: F) -> Self {
        Self::from_bool(ext::catch(f).is_err())
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.status, Status::Fail | Status::Error(_))
    }

    pub fn is_error(&self) -> bool {
        matches!(self.status, Status::Error(_))
    }

    /// Converts this result to the engine's type.
    #[inline(always)]
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.status {
            Status::Pass => Verdict::Pass,
            Status::Discard => Verdict::Discard("TestResult::discard()".to_owned()),
            Status::Fail => Verdict::Fail("the property is false".to_owned(), None),
            Status::Error(message) => Verdict::Fail(message.clone(), None),
        }
    }

    /// Returns the failure message in quickcheck's wording, which tests with `#[should_panic]` and
    /// readers of logs look for.
    pub(crate) fn failure_message(&self) -> String {
        let kind = if self.is_error() { " (runtime error)" } else { "" };
        format!("[quickcheck] TEST FAILED{kind}. Arguments: ({})", self.arguments.join(", "))
    }
}

impl From<Status> for TestResult {
    #[inline(always)]
    fn from(status: Status) -> Self {
        Self { status, arguments: Vec::new() }
    }
}

impl From<bool> for TestResult {
    fn from(b: bool) -> Self {
        Self::from_bool(b)
    }
}
