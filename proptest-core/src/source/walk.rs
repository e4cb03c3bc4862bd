//! One path through the tree of all choices, and the forks on it, from which the tree is enumerated.

use forall_protocol::wire;

use super::input::PathLimits;
use crate::choice::{Domain, Kind};

/// The choices of a walk, up to where it ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChoicePath {
    pub forks: Vec<Fork>,
    pub values: Vec<i128>,
    pub end: PathEnd,
}

wire! { struct ChoicePath { forks, values, end } }

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fork {
    pub domain: Domain,
    /// Of the widths up to here.
    pub product: u64,
    pub rest: Remaining,
}

wire! { struct Fork { domain, product, rest } }

/// What is known of the values that come after the one taken at a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remaining {
    Valid,
    /// Some may be refused.
    Filtered,
    Refused,
}

wire! { enum Remaining { Valid, Filtered, Refused } }

/// A walk that ends before its case does leaves the rest of that to chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PathEnd {
    #[default]
    Leaf,
    /// The choices give no value, so what follows is no case of the enumeration.
    Pruned,
    /// The tree cannot be enumerated.
    Cut(Obstacle),
}

wire! { enum PathEnd { Leaf, Pruned, Cut(obstacle) } }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    TooWide,
    SizeHint,
    Recursion,
    /// Random tries were refused and forgotten, so the trail leads nowhere.
    Refusals,
    /// Real threads take part, or a schedule does where the walk is no enumeration.
    Threads,
    /// A task went on and on while another was ready, so its schedules have no end.
    Spinning,
    /// Its tasks have too many orders, or are cancelled too often.
    Turns,
    FollowUps,
}

wire! {
    enum Obstacle {
        TooWide, SizeHint, Recursion, Refusals, Threads, Spinning, Turns, FollowUps,
    }
}

/// The path after the one that took `values`, as an odometer turns, if one has the same `fixed` first.
pub(crate) fn next_path(forks: &[Fork], values: &[i128], fixed: usize) -> Option<Vec<i128>> {
    let turn = |at: usize| Some([&values[..at], &[forks[at].domain.after(values[at])?]].concat());
    (fixed..values.len()).rev().filter(|&at| forks[at].rest != Remaining::Refused).find_map(turn)
}

/// A walk under way.
pub(super) struct Walker {
    pub forks: Vec<Fork>,
    pub reach: PathLimits,
    /// A case that is wholly random may draw again after a refusal, and is none the worse for it.
    pub may_prune: bool,
}

impl Walker {
    /// Notes the fork of the choice at `position` in the log.
    pub fn fork(&mut self, position: usize, &domain: &Domain) -> Result<(), Obstacle> {
        // What lies past it was rewound.
        self.forks.truncate(position);
        if domain.kind == Kind::Size {
            return Err(Obstacle::SizeHint);
        }
        let width = u64::try_from(domain.width()).ok().and_then(|width| width.checked_add(1));
        let product =
            width.and_then(|it| it.checked_mul(self.forks.last().map_or(1, |it| it.product)));
        let product = product.filter(|&it| it <= self.reach.cases).ok_or(Obstacle::TooWide)?;
        self.forks.push(Fork { domain, product, rest: Remaining::Valid });
        Ok(())
    }

    pub fn end(mut self, end: PathEnd, values: &[i128]) -> ChoicePath {
        let values = if let PathEnd::Cut(_) = end { &[] } else { values };
        self.forks.truncate(values.len());
        ChoicePath { forks: self.forks, values: values.to_vec(), end }
    }
}
