//! Limits the candidates of passes that keep being refused, on a recording that has to stay large.
//! The shrinker consults it before it runs a pass at a node, and before each candidate.
//!
//! If a failure needs a set of 150 elements, nearly every edit of an element makes the case pass,
//! and trying them all would take a hundred thousand runs. So each pass has an *allowance* of tries
//! for each [role](super::roles) of node. A candidate uses one try, and an accepted one adds a try
//! for each bit by which it lowers the recording's [`size`]. A pass skips the nodes whose allowance
//! is used up.
//!
//! A node that has an allowance is called *limited*. No node of a small recording is limited. Nor
//! is a node whose role covers few nodes, or one of the last few values of a role that are not yet
//! the simplest.
//!
//! Two passes of last resort, `lower::cap_values` and `lower::remaining_values`, lower the numbers
//! that are still large when the allowances are used up.
//!
//! Shrinking a large recording starts with an extra round of the cheap passes, which skips the
//! limited nodes of every role that has many of them: see [`Reach`]. One edit of the list around
//! those nodes may simplify them all, whereas editing them one by one takes a run for each.

use super::roles::{ROLES, roles};
use crate::choice::{Node, Recording};

/// A recording with at most this many nodes gets every candidate of every pass.
const SMALL_NODES: usize = 120;
/// A role gets every candidate if its nodes and their descendants are fewer than this.
const MIN_ROLE_NODES: usize = 32;
/// If at most this many values of a role are not the simplest, each of them gets every candidate.
const FEW_VALUES: usize = 12;
/// A role with at least this many limited nodes is skipped under [`Reach::RareRoles`].
const MANY_NODES: usize = 16;
/// The number of tries with which an allowance begins.
const INITIAL_TRIES: i32 = 16;
/// The most tries that accepted candidates can raise an allowance to.
const MAX_TRIES: i32 = 4 * INITIAL_TRIES;
/// The number of bits that one unit of a recording's weight counts for in its [`size`].
const BITS_PER_WEIGHT: u64 = 8;
/// All allowances are reset once the [`size`] has fallen by more than `1 / REFILL_PARTS`.
const REFILL_PARTS: u64 = 8;

/// Which nodes of a large recording the passes may edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reach {
    /// All but the limited nodes of roles that have [`MANY_NODES`] or more of them, such as the
    /// elements of a long list. This holds for the first round only.
    RareRoles,
    /// All nodes, as far as their allowances last.
    #[default]
    AllRoles,
}

/// The allowances of all passes. They carry over from one best recording to the next.
#[derive(Default)]
pub(super) struct Patience {
    /// The tries that each pass has used on each role, less those that it has earned, so an entry
    /// may be negative. The index is `pass * ROLES + role`.
    spent: Vec<i32>,
    /// The role of each node of the best recording, or `None` for a node that gets every candidate.
    /// The list is empty if the recording is small.
    roles: Vec<Option<u16>>,
    /// For each role, the number of its limited nodes. It is updated only under
    /// [`Reach::RareRoles`].
    role_counts: Vec<usize>,
    pub reach: Reach,
    /// The [`size`] of the best recording, if it is large.
    size: u64,
    /// The greatest `size` since the allowances were last reset.
    size_at_refill: u64,
    /// The index in `spent` of the allowance that candidates are charged to, or `None` if they are
    /// free.
    allowance: Option<usize>,
}

/// A measure of how far a recording is from the simplest: about the number of bits that it takes to
/// write down.
fn size(recording: &Recording) -> u64 {
    let mut bits = BITS_PER_WEIGHT * recording.weight as u64;
    for node in recording.iter().filter(|node| node.descendants == 0) {
        bits += u64::from(u128::BITS - node.domain.rank(node.value).leading_zeros());
    }
    bits
}

/// The role of each node, or `None` for a node that gets every candidate.
fn limited_roles(recording: &Recording) -> Vec<Option<u16>> {
    let roles = roles(recording);
    let can_be_lowered = |node: &Node| node.descendants == 0 && !node.is_simplest();
    let mut nodes = vec![0; ROLES];
    let mut values = vec![0; ROLES];
    for (node, &role) in recording.iter().zip(&roles) {
        nodes[usize::from(role)] += 1 + node.descendants;
        values[usize::from(role)] += usize::from(can_be_lowered(node));
    }
    let limited = |(node, role): (&Node, u16)| {
        let is_one_of_few = values[usize::from(role)] <= FEW_VALUES && can_be_lowered(node);
        (nodes[usize::from(role)] >= MIN_ROLE_NODES && !is_one_of_few).then_some(role)
    };
    recording.iter().zip(roles).map(limited).collect()
}

impl Patience {
    /// Updates the roles and the size for a new best recording, and credits the fall in size to the
    /// selected allowance. If `best` is small, all state is reset, including `reach`.
    pub fn set_best(&mut self, best: &Recording) {
        if best.len() <= SMALL_NODES {
            *self = Self::default();
            return;
        }
        let size = size(best);
        if let Some(allowance) = self.allowance {
            let gain = self.size.saturating_sub(size).min(MAX_TRIES as u64) as i32;
            self.spent[allowance] = (self.spent[allowance] - gain).max(INITIAL_TRIES - MAX_TRIES);
        }
        self.size = size;
        self.size_at_refill = self.size_at_refill.max(size);
        self.roles = limited_roles(best);
        if self.reach == Reach::RareRoles {
            self.role_counts = vec![0; ROLES];
            self.roles.iter().flatten().for_each(|&role| self.role_counts[usize::from(role)] += 1);
        }
    }

    /// Resets all allowances if the recording has shrunk so much that edits which were refused may
    /// now be accepted.
    pub fn refill_if_due(&mut self) {
        if self.size < self.size_at_refill - self.size_at_refill / REFILL_PARTS {
            self.size_at_refill = self.size;
            self.spent.clear();
            self.allowance = None;
        }
    }

    /// Selects the allowance of the pass with this number for the node `at`, to which further
    /// candidates are charged. Returns false if the pass is to skip the node, because that
    /// allowance is used up or `reach` excludes the node.
    #[inline(always)]
    pub fn select_allowance(&mut self, pass: usize, at: usize) -> bool {
        self.allowance = None;
        if at < self.roles.len()
            && let Some(role) = self.roles[at]
        {
            if self.reach == Reach::RareRoles && self.role_counts[role as usize] >= MANY_NODES {
                return false;
            }
            let allowance = pass * ROLES + role as usize;
            if allowance >= self.spent.len() {
                self.spent.resize((pass + 1) * ROLES, 0);
            }
            self.allowance = Some(allowance);
        }
        !self.is_spent()
    }

    /// Makes further candidates free, until an allowance is selected again.
    pub fn stop_charging(&mut self) {
        self.allowance = None;
    }

    /// The role of the node `at`, or `None` if that node gets every candidate.
    pub fn limited_role(&self, at: usize) -> Option<u16> {
        *self.roles.get(at)?
    }

    /// Whether the selected allowance is used up.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        matches!(self.allowance, Some(allowance) if self.spent[allowance] >= INITIAL_TRIES)
    }

    /// Whether the best recording is too large to get every candidate.
    pub fn is_large(&self) -> bool {
        !self.roles.is_empty()
    }

    /// Whether candidates are being charged to an allowance.
    pub fn is_limited(&self) -> bool {
        self.allowance.is_some()
    }

    /// Charges one candidate to the selected allowance, if there is one.
    pub fn charge(&mut self) {
        if let Some(allowance) = self.allowance {
            self.spent[allowance] += 1;
        }
    }
}
