//! The combined result of all tests on one mutant, which the grader returns.

use crate::report::results::Verdict;

/// When to stop running tests against a mutant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AtFirstKill,
    /// Run every covering test, as `--matrix` needs.
    AfterAllTests,
}

/// The verdict on one mutant, and the tests behind it.
pub struct MutantResult {
    pub verdict: Verdict,
    /// The numbers of the tests that reach the mutant, in ascending order.
    pub reached_by: Vec<usize>,
    /// The numbers of the tests that failed on the mutant, in ascending order.
    pub killed_by: Vec<usize>,
    /// Whether the verdict comes from the verdict cache, with no test run for it.
    pub is_reused: bool,
}

impl From<Verdict> for MutantResult {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, reached_by: Vec::new(), killed_by: Vec::new(), is_reused: false }
    }
}
