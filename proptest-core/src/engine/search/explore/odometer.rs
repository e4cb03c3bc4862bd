//! The paths of a tree of choices in order, simplest first, in memory that is as flat as one path.

use crate::engine::execute::{Purpose, Request};
use crate::engine::search::plan::Plan;
use crate::report::{Origin, Way};
use crate::source::{Fork, Input, Keep, Reach, Trail, next_path};

/// The largest domain that is enumerated, unless `cases` is larger.
const MOST_CASES: u64 = 100_000_000;

pub(super) const ENUMERATED: Purpose = Purpose::Search(Origin::Generated(Way::Enumerated));

pub(super) fn limit(plan: &Plan) -> u64 {
    plan.cases.max(MOST_CASES)
}

/// A request that leaves a trail.
pub(super) fn walk(plan: &Plan, input: impl Into<Input>, purpose: Purpose) -> Request {
    let reach = Reach { cases: limit(plan), preemptions: plan.most_preemptions() };
    Request::new(input, Keep::Trail(reach), purpose)
}

/// The same first choices led to other forks than before.
pub(super) struct Drift;

pub(super) struct Odometer {
    /// The start of the next path, unless all have been taken.
    pub path: Option<Vec<i128>>,
    /// The forks on it.
    forks: Vec<Fork>,
    /// How many of them do not turn.
    fixed: usize,
}

impl Default for Odometer {
    fn default() -> Self {
        Self::below(&Trail::default())
    }
}

impl Odometer {
    /// For only the paths that begin as `trail` does.
    pub fn below(Trail { forks, values, .. }: &Trail) -> Self {
        Self { path: Some(values.clone()), forks: forks.clone(), fixed: values.len() }
    }

    /// Turns past the path that left `trail`, which has itself gone past any that were refused.
    pub fn advance(&mut self, Trail { forks, values, .. }: &Trail) -> Result<(), Drift> {
        let path = self.path.take().unwrap_or_default();
        let followed = path.iter().zip(values).take_while(|(asked, taken)| asked == taken).count();
        let known = &self.forks[..path.len().min(followed + 1)];
        if known.len() > forks.len()
            || known.iter().zip(forks).any(|(old, new)| old.domain != new.domain)
        {
            return Err(Drift);
        }
        self.path = next_path(forks, values, self.fixed);
        self.forks.clone_from(forks);
        Ok(())
    }
}
