//! Paths through the tree of all possible choices, from which the engine enumerates a property's cases.
//!
//! The tree is never built. Each case notes the domain of every choice that it makes, and
//! [`next_path`] works out from those which choices the next case is to begin with.

use forall_protocol::wire;

use super::input::PathLimits;
use crate::choice::{Domain, Kind};

/// The choices that one case of an enumeration made, with the other values that each could have taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChoicePath {
    pub forks: Vec<Fork>,
    /// The value that was taken at each of `forks`.
    pub values: Vec<i128>,
    pub end: PathEnd,
}

wire! { struct ChoicePath { forks, values, end } }

impl ChoicePath {
    /// Makes the path that took `values` at `forks`. A path that was cut keeps none of its choices.
    pub(super) fn new(mut forks: Vec<Fork>, values: &[i128], end: PathEnd) -> Self {
        let values = if let PathEnd::Cut(_) = end { &[] } else { values };
        forks.truncate(values.len());
        Self { forks, values: values.to_vec(), end }
    }
}

/// One choice on a path, where the enumeration branches into each value of the choice's domain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fork {
    pub domain: Domain,
    /// The product of the sizes of all domains on the path, up to and including this one.
    pub product: u64,
    pub rest: Remaining,
}

wire! { struct Fork { domain, product, rest } }

/// What is known about the values of a fork that come after the one that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remaining {
    /// No filter is known to refuse any of the later values.
    Valid,
    /// A filter may refuse some of the later values.
    Filtered,
    /// A filter refuses all of the later values, so the enumeration skips them.
    Refused,
}

wire! { enum Remaining { Valid, Filtered, Refused } }

/// Why a path ended. If it ends before its case does, the case's remaining choices are random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PathEnd {
    /// The case made all of its choices, and is one case of the enumeration.
    #[default]
    Leaf,
    /// The choices lead to a refused value, so the case does not count as one of the enumeration.
    Pruned,
    /// The path met something that keeps the property's cases from being enumerated.
    Cut(Obstacle),
}

wire! { enum PathEnd { Leaf, Pruned, Cut(obstacle) } }

/// The reason why a property's cases cannot be enumerated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// There may be more cases than the limit allows.
    TooWide,
    /// A strategy reads the size hint.
    SizeHint,
    /// A recursive value can be nested without end.
    Recursion,
    /// A filter or a set gave up on random tries, which were rewound and so left no path to continue.
    Refusals,
    /// The case uses real threads, or it uses a schedule while the search is not an ordered enumeration.
    Threads,
    /// A task kept running while another was ready, so the case has endlessly many schedules.
    Spinning,
    /// The tasks can be ordered in too many ways, or cancelled at too many moments.
    Turns,
    /// A concurrent call uses the result of an earlier one, and the number of those is not known in advance.
    FollowUps,
}

wire! {
    enum Obstacle {
        TooWide, SizeHint, Recursion, Refusals, Threads, Spinning, Turns, FollowUps,
    }
}

/// Returns the choices that the next path begins with, after the path that took `values` at `forks`. The
/// last choice that has a later value takes it, as the digits of a counter do. The first `fixed` choices
/// never change, and `None` means that no other can.
pub(crate) fn next_path(forks: &[Fork], values: &[i128], fixed: usize) -> Option<Vec<i128>> {
    let advance =
        |at: usize| Some([&values[..at], &[forks[at].domain.after(values[at])?]].concat());
    (fixed..values.len()).rev().filter(|&at| forks[at].rest != Remaining::Refused).find_map(advance)
}

/// Collects the forks of a path while its case runs.
pub(super) struct PathRecorder {
    pub forks: Vec<Fork>,
    pub limits: PathLimits,
    /// True if a refused value ends the path. It is false for a wholly random case, which just draws again.
    pub may_prune: bool,
}

impl PathRecorder {
    /// Adds the choice at `position` in the log, or says why the enumeration cannot include it.
    pub fn add_fork(&mut self, position: usize, &domain: &Domain) -> Result<(), Obstacle> {
        // Any forks from `position` on belong to choices that were rewound.
        self.forks.truncate(position);
        if domain.kind == Kind::Size {
            return Err(Obstacle::SizeHint);
        }
        let before = self.forks.last().map_or(1, |fork| fork.product);
        let product = u64::try_from(domain.width())
            .ok()
            .and_then(|width| width.checked_add(1)?.checked_mul(before))
            .filter(|&product| product <= self.limits.cases)
            .ok_or(Obstacle::TooWide)?;
        self.forks.push(Fork { domain, product, rest: Remaining::Valid });
        Ok(())
    }

    /// Notes what is known of the later values of each fork from `start` on. A fork whose later values are
    /// all refused stays so.
    pub fn set_remaining(&mut self, start: usize, remaining: Remaining) {
        for fork in self.forks[start..].iter_mut().filter(|fork| fork.rest != Remaining::Refused) {
            fork.rest = remaining;
        }
    }
}
