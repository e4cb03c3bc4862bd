//! Stops running the passes whose candidates keep being refused, on a recording that has to stay large.
//!
//! If a failure needs a set of 150, nearly every edit of an element passes, and trying them all would take
//! a hundred thousand runs. So each pass has an *allowance* of tries for each role of node. A candidate uses one
//! try, and an accepted one adds tries in proportion to what it gains. A pass skips the nodes whose allowance
//! is used up. Nothing is skipped in a small recording, at a role that few nodes have, or at the last few values
//! of a role that are not yet the simplest.
//!
//! Two passes of last resort, `lower::cap_values` and `lower::remaining_values`, take the numbers that this leaves large.
//!
//! The first round of passes also skips the nodes of every role that many nodes have. An edit of the list around
//! them may simplify them all at once, where editing each would take a run for each.

use super::roles::{ROLES, roles};
use crate::choice::{Node, Recording};

/// A recording with at most this many nodes gets every candidate of every pass.
const SMALL_NODES: usize = 120;
/// A role gets every candidate if its nodes and their descendants are fewer than this.
const MIN_ROLE_NODES: usize = 32;
/// If at most this many values of a role are not the simplest, each of them gets every candidate.
const FEW_VALUES: usize = 12;
/// A role that at least this many nodes have is left out of the first round.
const MANY_NODES: usize = 16;
/// The number of tries with which an allowance begins.
const INITIAL_TRIES: i32 = 16;
const MAX_TRIES: i32 = 4 * INITIAL_TRIES;
/// The number of bits that one unit of a recording's weight counts for in its [`size`].
const BITS_PER_WEIGHT: u64 = 8;
/// All allowances are filled up again once the size has fallen by one part in this many.
const REFILL_PARTS: u64 = 8;

/// Which nodes of a large recording the passes may edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reach {
    /// Only those whose role fewer than [`MANY_NODES`] have.
    RareRoles,
    #[default]
    AllRoles,
}

/// The allowances of all passes, for one best recording after another.
#[derive(Default)]
pub(super) struct Patience {
    /// The tries that each pass has spent on each role, by the pass's number times [`ROLES`] plus the role.
    spent: Vec<i32>,
    /// The role of each node of the best recording, or `None` for a node that gets every candidate. The list is empty
    /// if the recording is small.
    roles: Vec<Option<u16>>,
    /// For each role, the number of nodes that have it in `roles`.
    role_counts: Vec<usize>,
    pub reach: Reach,
    /// The [`size`] of the best recording, if it is large.
    size: u64,
    size_at_refill: u64,
    /// The index in `spent` of the allowance that candidates are charged to, or `None` if they are free.
    allowance: Option<usize>,
}

/// A measure of how far a recording is from the simplest: about the number of bits that it takes to write down.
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
    /// Takes a new best recording, and adds what it has gained to the present allowance.
    pub fn follow(&mut self, best: &Recording) {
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

    /// Fills up all allowances if the recording has changed so much that useless edits may have become useful.
    pub fn refill_if_due(&mut self) {
        if self.size < self.size_at_refill - self.size_at_refill / REFILL_PARTS {
            self.size_at_refill = self.size;
            self.spent.clear();
            self.allowance = None;
        }
    }

    /// Charges further candidates to the allowance of the pass with this number for the node `at`. Returns
    /// false if that allowance is used up.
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

    /// Whether the present allowance is used up.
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

    /// Charges one candidate to the present allowance.
    pub fn charge(&mut self) {
        if let Some(allowance) = self.allowance {
            self.spent[allowance] += 1;
        }
    }
}
