//! The choices of one case as a tree in a flat arena, and the order of simplicity on such trees.

use std::cmp::Ordering;
use std::ops::{Deref, Range};

use forall_protocol::wire;

use super::{Domain, Kind, absorb};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub domain: Domain,
    pub value: i128,
    /// How many of the following nodes lie inside this one.
    pub descendants: usize,
}

wire! { struct Node { domain, value, descendants } }

impl Node {
    pub const GROUP: Self = Self::new(Domain::GROUP, 0);
    /// A value that is to be drawn at random.
    pub const HOLE: Self = Self::new(Domain::GROUP, 1);

    pub const fn new(domain: Domain, value: i128) -> Self {
        Self { domain, value, descendants: 0 }
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.domain.kind
    }

    #[inline(always)]
    pub fn is_group(&self) -> bool {
        matches!(self.domain.kind, Kind::Group)
    }

    /// The value of the root of an elastic draft.
    pub(super) const ELASTIC: i128 = 2;

    /// Has the value that starts here drawn at random, when it is replayed.
    pub fn make_hole(&mut self) {
        *self = Self { descendants: self.descendants, ..Self::HOLE };
    }

    pub fn is_hole(&self) -> bool {
        self.is_group() && self.value == 1
    }

    pub fn is_simplest(&self) -> bool {
        self.value == self.domain.simplest()
    }

    pub fn point(&self) -> Option<i128> {
        self.domain.point(self.value)
    }

    /// The ranks of the choices among `nodes`, to be compared from the left.
    pub fn ranks(nodes: &[Self]) -> impl Iterator<Item = u128> {
        let choices = nodes.iter().filter(|node| !node.is_group());
        choices.map(|node| node.domain.rank(node.value))
    }
}

/// Nodes in the order in which they were opened. The first is a group that holds the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recording {
    pub nodes: Vec<Node>,
    /// The number of choices, plus the number of elements, since an element may need no choice.
    pub weight: usize,
}

wire! { struct Recording { nodes, weight } }

impl Recording {
    /// Less weight first, then lower ranks from the left. No chain of simpler ones is endless.
    pub fn simplicity(&self, other: &Self) -> Ordering {
        self.weight.cmp(&other.weight).then_with(|| Node::ranks(self).cmp(Node::ranks(other)))
    }

    pub fn is_simpler_than(&self, other: &Self) -> bool {
        self.simplicity(other).is_lt()
    }

    /// The index after the last descendant of `at`.
    #[inline(always)]
    pub fn end(&self, at: usize) -> usize {
        at + 1 + self.nodes[at].descendants
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        at..self.end(at)
    }

    pub fn subtree(&self, at: usize) -> &[Node] {
        &self.nodes[self.span(at)]
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let end = self.end(at);
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(at + 1), move |&child| inside(self.end(child)))
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        (0..at).rev().find(|&earlier| self.end(earlier) > at)
    }
}

impl Default for Recording {
    fn default() -> Self {
        Self { nodes: vec![Node::GROUP], weight: 0 }
    }
}

impl Deref for Recording {
    type Target = [Node];

    #[inline(always)]
    fn deref(&self) -> &[Node] {
        &self.nodes
    }
}

/// A hash of the shape and the values of `nodes`, which is all that replay looks at.
pub(crate) fn fingerprint(nodes: &[Node]) -> u64 {
    let mut hash = 0;
    let mut at = 0;
    while at < nodes.len() {
        let node = &nodes[at];
        hash = absorb(
            hash ^ (node.descendants as u64) << 9 ^ (node.is_group() as u64) << 8,
            node.value,
        );
        at += 1;
    }
    hash
}
