//! Recordings: the choices of one case as a tree, and the order of simplicity among such trees.

use std::cmp::Ordering;
use std::ops::{Deref, Range};

use forall_protocol::wire;

use super::{Domain, EMPTY_HASH, Kind, hash_combine};

/// One choice or span of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub domain: Domain,
    pub value: i128,
    /// The number of nodes after this one that lie inside its span.
    pub descendants: usize,
}

wire! { struct Node { domain, value, descendants } }

impl Node {
    /// An empty group. Replay fills one with the simplest value of whatever is asked for.
    pub const GROUP: Self = Self::new(Domain::GROUP, 0);
    /// A placeholder for a value that replay is to draw at random.
    pub const HOLE: Self = Self::new(Domain::GROUP, 1);

    #[inline(always)]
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

    /// The value that marks a draft as elastic when its root node has it. See `Draft::elastic`.
    pub(super) const ELASTIC: i128 = 2;

    /// Turns this node into a hole, so that replay draws its whole value at random.
    pub fn make_hole(&mut self) {
        *self = Self { descendants: self.descendants, ..Self::HOLE };
    }

    #[inline(always)]
    pub fn is_hole(&self) -> bool {
        self.is_group() && self.value == 1
    }

    pub fn is_simplest(&self) -> bool {
        self.value == self.domain.simplest()
    }

    /// The node's value as a [point](Domain::point) on a number line, or `None` if it has none.
    pub fn point(&self) -> Option<i128> {
        self.domain.point(self.value)
    }

    /// The [rank](Domain::rank) of each choice among `nodes`. Comparing two such lists tells which
    /// is simpler.
    pub fn ranks(nodes: &[Self]) -> impl Iterator<Item = u128> {
        let choices = nodes.iter().filter(|node| !node.is_group());
        choices.map(|node| node.domain.rank(node.value))
    }
}

/// The choices of one case, as a tree whose nodes are stored in pre-order. The first node is a
/// group that holds all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recording {
    pub nodes: Vec<Node>,
    /// The size that shrinking minimises first: the number of choices plus the number of elements
    /// of sequences. Elements count because one may need no choice.
    pub weight: usize,
}

wire! { struct Recording { nodes, weight } }

impl Recording {
    /// Compares two recordings by simplicity: lower weight comes first, and then lower ranks from
    /// the left. No endless chain of ever simpler recordings exists, so shrinking ends.
    pub fn simplicity(&self, other: &Self) -> Ordering {
        self.weight.cmp(&other.weight).then_with(|| {
            let same = common_start(self, other);
            Node::ranks(&self[same..]).cmp(Node::ranks(&other[same..]))
        })
    }

    pub fn is_simpler_than(&self, other: &Self) -> bool {
        self.simplicity(other).is_lt()
    }

    /// The index after the last descendant of the node `at`.
    #[inline(always)]
    pub fn end(&self, at: usize) -> usize {
        at + 1 + self.nodes[at].descendants
    }

    /// The indices of the node `at` and all its descendants.
    pub fn span(&self, at: usize) -> Range<usize> {
        at..self.end(at)
    }

    /// The node `at` and all its descendants.
    pub fn subtree(&self, at: usize) -> &[Node] {
        &self.nodes[self.span(at)]
    }

    /// The index of each direct child of the node `at`.
    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let end = self.end(at);
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(at + 1), move |&child| inside(self.end(child)))
    }

    /// The index of the span that directly contains the node `at`, or `None` for the root.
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

/// The number of nodes at the start of `a` and `b` that hold the same choices. Most shrink
/// candidates begin as the best case does, and this is far quicker than comparing ranks.
fn common_start(a: &[Node], b: &[Node]) -> usize {
    let len = a.len().min(b.len());
    let mut at = 0;
    while at < len && a[at].value == b[at].value && a[at].domain.is(&b[at].domain) {
        at += 1;
    }
    at
}

/// A hash of the tree shape and the values of `nodes`. It leaves out their domains, which replay
/// hardly uses.
pub(crate) fn fingerprint(nodes: &[Node]) -> u64 {
    // This runs for each shrink candidate, and iterators would take five times as long in an
    // unoptimised build.
    let mut hash = EMPTY_HASH;
    let mut rest = nodes;
    while let [node, later @ ..] = rest {
        let shape = (node.descendants as i128) << 1 | node.is_group() as i128;
        hash = hash_combine(hash_combine(hash, shape), node.value);
        rest = later;
    }
    hash
}

/// The number of whole subtrees that `nodes` consists of.
pub(super) fn count_subtrees(nodes: &[Node]) -> usize {
    // This runs for each replayed collection, and an iterator would be slower in an unoptimised
    // build.
    let mut count = 0;
    let mut at = 0;
    while at < nodes.len() {
        at += 1 + nodes[at].descendants;
        count += 1;
    }
    count
}
