//! What the tests made of one mutant.

use std::collections::BTreeSet;

use crate::report::results::Verdict;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AtFirstKill,
    AfterAllTests,
}

/// What became of one mutant. Tests are given by their numbers.
pub struct MutantResult {
    pub verdict: Verdict,
    pub reached_by: Vec<usize>,
    pub killed_by: Vec<usize>,
    /// Of one with a build of its own: the prints of the functions that it may have led tests to.
    pub detours: BTreeSet<u64>,
    /// Whether it rests on an earlier run alone.
    pub is_reused: bool,
}

impl From<Verdict> for MutantResult {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            reached_by: Vec::new(),
            killed_by: Vec::new(),
            detours: BTreeSet::new(),
            is_reused: false,
        }
    }
}
