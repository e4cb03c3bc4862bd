//! Small random edits of a recording, for hill climbing and for replaying a corpus.

use crate::choice::draft::{Draft, are_comparable};
use crate::choice::{Kind, Node, Recording};
use crate::generate::Rng;

/// No elements are added to a case that has this many nodes.
const MAX_NODES: usize = 20_000;

/// An edit that adds `by` to the number at the node `at`.
#[derive(Clone, Copy)]
pub(super) struct Nudge {
    at: usize,
    by: i128,
    /// Whether other nodes with the same domain and value change too, so that they stay equal.
    takes_equals: bool,
}

/// Makes random edits, using the generator that it holds.
pub(super) struct Perturber(pub Rng);

impl Perturber {
    /// Returns an edited copy of `base`: with the `promising` nudge doubled if one is given, and
    /// otherwise with a few random edits. Also returns the last edit if that was a nudge.
    pub fn perturb(
        &mut self,
        base: &Recording,
        promising: Option<Nudge>,
    ) -> (Vec<Node>, Option<Nudge>) {
        let mut case = base.clone();
        if let Some(promising) = promising.filter(|promising| promising.at < base.len()) {
            let nudge = Nudge { by: promising.by.saturating_mul(2), ..promising };
            nudge.apply(&mut case.nodes);
            if case != *base {
                return (case.nodes, Some(nudge));
            }
        }
        let mut nudge = None;
        for tries in 0..100 {
            if tries > 0 && case != *base && self.below(3) != 0 {
                break;
            }
            let at = self.below(case.len());
            nudge = match case[at].kind() {
                _ if at == 0 || case[at].is_hole() => None,
                Kind::Group | Kind::Pick if self.below(2) == 0 => {
                    case.nodes[at].make_hole();
                    None
                }
                Kind::Group => None,
                Kind::Sequence => {
                    case.nodes = self.rearrange(&case, at).0;
                    None
                }
                _ => self.change(&mut case, at),
            };
        }
        (case.nodes, nudge)
    }

    /// Changes the number at the node `at`, or the list around it. Returns the edit if it was a
    /// nudge.
    fn change(&mut self, case: &mut Recording, at: usize) -> Option<Nudge> {
        let node = case[at];
        let other = case[self.below(case.len())];
        let towards = |value: i128| value.saturating_sub(node.value);
        let by = match self.below(10) {
            0 => {
                case.nodes[at].make_hole();
                return None;
            }
            1 => towards([node.domain.min, node.domain.max][self.below(2)]),
            2 | 3 if are_comparable(&node, &other) => towards(other.value),
            // Most nodes of a long list are elements. This keeps the list itself as likely to be
            // edited as a short one.
            4 | 5 if self.rearrange_around(case, at) => return None,
            _ => random_distance(&mut self.0, &node)?,
        };
        let nudge = Nudge { at, by, takes_equals: self.below(4) == 0 };
        nudge.apply(&mut case.nodes);
        Some(nudge)
    }

    /// Rearranges the innermost sequence that contains the node `at`. Returns false if there is
    /// none.
    fn rearrange_around(&mut self, case: &mut Recording, at: usize) -> bool {
        let mut outer = std::iter::successors(case.parent(at), |&inner| case.parent(inner));
        let sequence = outer.find(|&outer| case[outer].kind() == Kind::Sequence);
        let Some(sequence) = sequence else { return false };
        case.nodes = self.rearrange(case, sequence).0;
        true
    }

    /// Inserts, copies, removes, swaps or redraws an element of the sequence `at`.
    fn rearrange(&mut self, case: &Recording, at: usize) -> Draft {
        let mut elements: Vec<_> = case.children(at).map(|child| case.subtree(child)).collect();
        let len = elements.len();
        let domain = case[at].domain;
        let fresh = [Node::HOLE];
        let may_grow = (len as i128) < domain.max && case.len() < MAX_NODES;
        let from = self.below(len.max(1));
        let to = self.below(len + 1);
        match self.below(6) {
            0 | 1 if may_grow => elements.insert(to, &fresh),
            2 if may_grow => elements.push(&fresh),
            _ if len == 0 => {}
            3 if may_grow => elements.insert(to, elements[from]),
            4 if len as i128 > domain.min => drop(elements.remove(from)),
            5 => elements.swap(from, to % len),
            _ => elements[from] = &fresh,
        }
        Draft::of(case).with_children(at, &elements)
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.below(end)
    }
}

/// A random distance to move a node's value, positive or negative, of any order of magnitude that
/// fits its range. Returns `None` if the range has one value.
pub(super) fn random_distance(rng: &mut Rng, node: &Node) -> Option<i128> {
    let bits = node.domain.width().checked_ilog2()?.min(126) as usize + 1;
    // For a float, the exponent and the lowest bits matter more than the bits between them.
    let is_float = matches!(node.kind(), Kind::Float(_));
    let bit = match rng.below(4) {
        0 | 1 if is_float => bits - 1 - rng.below(bits.min(14)),
        2 if is_float => rng.below(bits.min(8)),
        _ => rng.below(bits),
    };
    // A plain power of two would leave the lower bits unchanged, so half the time they are random.
    let lower = if rng.below(2) == 0 {
        ((rng.bits() as i128) << 64 | rng.bits() as i128) & ((1 << bit) - 1)
    } else {
        0
    };
    Some(((1 << bit) + lower) * [1, -1][rng.below(2)])
}

/// The node's value moved by `by`, stopping at the ends of its range.
pub(super) fn moved(&Node { domain, value, .. }: &Node, by: i128) -> i128 {
    let offset = (value.wrapping_sub(domain.min) as u128).saturating_add_signed(by);
    domain.canonical(domain.min.wrapping_add(offset.min(domain.width()) as i128))
}

impl Nudge {
    fn apply(self, nodes: &mut [Node]) {
        let Node { domain, value, .. } = nodes[self.at];
        let moved = moved(&nodes[self.at], self.by);
        nodes[self.at].value = moved;
        if self.takes_equals {
            let equals =
                nodes.iter_mut().filter(|node| (node.domain, node.value) == (domain, value));
            equals.for_each(|node| node.value = moved);
        }
    }
}
