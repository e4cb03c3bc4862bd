//! Gives the paths through a tree of choices in order, simplest first. Like an odometer, it
//! advances the last choice that has values left. It keeps only the current path in memory.

use crate::engine::execute::{Purpose, Request};
use crate::engine::search::plan::Plan;
use crate::report::{Origin, SearchMethod};
use crate::source::{ChoicePath, Fork, Input, Keep, PathLimits, next_path};

/// The number of cases in the largest domain that is enumerated, unless the run's `cases` is
/// larger.
const MAX_CASES: u64 = 100_000_000;

pub(super) const ENUMERATED: Purpose = Purpose::Search(Origin::Generated(SearchMethod::Enumerated));

/// The number of cases past which a domain is too large to enumerate.
pub(super) fn limit(plan: &Plan) -> u64 {
    plan.cases.max(MAX_CASES)
}

/// A request for an enumerated case, whose execution reports the forks that it passed.
pub(super) fn walk(plan: &Plan, input: impl Into<Input>, purpose: Purpose) -> Request {
    let reach = PathLimits { cases: limit(plan), preemptions: plan.max_preemptions() };
    Request::new(input, Keep::Path(reach), purpose)
}

/// The error that the same first choices led to different draws than they did before.
pub(super) struct Nondeterminism;

pub(super) struct Odometer {
    /// The first choices of the next path, or `None` once all paths have been taken.
    pub path: Option<Vec<i128>>,
    /// The forks on the latest path.
    forks: Vec<Fork>,
    /// The number of leading choices that never change.
    fixed: usize,
}

impl Default for Odometer {
    fn default() -> Self {
        Self::below(&ChoicePath::default())
    }
}

impl Odometer {
    /// An odometer for only the paths that begin with the choices of `trail`.
    pub fn below(ChoicePath { forks, values, .. }: &ChoicePath) -> Self {
        Self { path: Some(values.clone()), forks: forks.clone(), fixed: values.len() }
    }

    /// Advances past the path that has just run. Its `trail` may differ from the path that was
    /// asked for, since a case skips values that a filter refuses.
    pub fn advance(
        &mut self,
        ChoicePath { forks, values, .. }: &ChoicePath,
    ) -> Result<(), Nondeterminism> {
        let path = self.path.take().unwrap_or_default();
        let followed = path.iter().zip(values).take_while(|(asked, taken)| asked == taken).count();
        let known = &self.forks[..path.len().min(followed + 1)];
        if known.len() > forks.len()
            || known.iter().zip(forks).any(|(old, new)| old.domain != new.domain)
        {
            return Err(Nondeterminism);
        }
        self.path = next_path(forks, values, self.fixed);
        self.forks.clone_from(forks);
        Ok(())
    }
}
