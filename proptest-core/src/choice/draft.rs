//! Edits of a recording, and tests of how its nodes relate. The shrinker and the guided searches
//! use them.

use std::ops::Range;

use super::{Kind, Node, Recording};

/// The nodes of a recording that is being edited. A draft need not fit the strategies that it is
/// replayed against: replay adapts the values that do not fit, and fills in what is missing.
#[derive(Clone)]
pub(crate) struct Draft(pub Vec<Node>);

impl Draft {
    /// Starts a draft as a copy of `recording`.
    pub fn of(recording: &Recording) -> Self {
        Self(recording.nodes.clone())
    }

    /// Copies `nodes` without those in `runs`. Each run must consist of whole sibling subtrees, and
    /// the runs must be sorted and must not overlap.
    pub fn without(nodes: &[Node], runs: &[Range<usize>]) -> Self {
        let mut removed = vec![0];
        removed.extend(runs.iter().scan(0, |sum, run| {
            *sum += run.len();
            Some(*sum)
        }));
        let removed_before = |at: usize| removed[runs.partition_point(|run| run.start < at)];
        let mut kept = Vec::with_capacity(nodes.len() - removed_before(nodes.len()));
        let mut start = 0;
        for run in runs.iter().chain([&(nodes.len()..nodes.len())]) {
            let offset = kept.len();
            let mut at = start;
            kept.extend_from_slice(&nodes[start..run.start]);
            while at < run.start {
                let end = at + 1 + nodes[at].descendants;
                if end <= run.start {
                    at = end;
                    continue;
                }
                kept[offset + at - start].descendants -= removed_before(end) - removed_before(at);
                at += 1;
            }
            start = run.end;
        }
        Self(kept)
    }

    /// Copies `nodes` without those in `run`, which must consist of whole sibling subtrees.
    pub fn without_run(nodes: &[Node], run: Range<usize>) -> Self {
        Self::without(nodes, &[run])
    }

    /// Sets the value of the node at the index `at`.
    pub fn set(mut self, at: usize, value: i128) -> Self {
        self.0[at].value = value;
        self
    }

    /// Marks the draft as elastic: replay may then add or drop enclosing alternatives, to fit a
    /// subtree that was moved to another depth of a recursive value.
    pub fn elastic(mut self) -> Self {
        self.0[0].value = Node::ELASTIC;
        self
    }

    /// Sets the node at the index `at` to the value whose [point](super::Domain::point) is `point`.
    pub fn set_point(self, at: usize, point: i128) -> Self {
        let value = self.0[at].domain.value_at(point);
        self.set(at, value)
    }

    /// Replaces `run`, which is one or more whole sibling subtrees, with the whole subtrees in
    /// `nodes`.
    pub fn splice(mut self, run: Range<usize>, nodes: &[Node]) -> Self {
        let mut at = 0;
        while at < run.start {
            let node = &mut self.0[at];
            if at + node.descendants >= run.start {
                node.descendants = node.descendants + nodes.len() - run.len();
                at += 1;
            } else {
                at += 1 + node.descendants;
            }
        }
        self.0.splice(run, nodes.iter().copied());
        self
    }

    /// Replaces the subtree at the index `at` with the whole subtrees in `nodes`, or deletes it if
    /// there are none.
    pub fn replace(self, at: usize, nodes: &[Node]) -> Self {
        let end = at + 1 + self.0[at].descendants;
        self.splice(at..end, nodes)
    }

    /// Replaces the children of the node at the index `at` with the concatenation of `pieces`, each
    /// of which is a run of whole subtrees.
    pub fn with_children(self, at: usize, pieces: &[&[Node]]) -> Self {
        let mut subtree = vec![self.0[at]];
        subtree.extend(pieces.iter().copied().flatten());
        subtree[0].descendants = subtree.len() - 1;
        self.replace(at, &subtree)
    }
}

/// The index at which each child of the node `at` starts, followed by the index after the last
/// child.
pub(crate) fn boundaries(recording: &Recording, at: usize) -> Vec<usize> {
    recording.children(at).chain([recording.end(at)]).collect()
}

/// Whether the subtrees at the indices `a` and `b` look as if one strategy could have made both.
pub(crate) fn are_alike(recording: &Recording, a: usize, b: usize) -> bool {
    let x = &recording[a];
    let y = &recording[b];
    let same_kind = match (x.kind(), y.kind()) {
        (Kind::Pick, Kind::Pick) => x.domain == y.domain,
        (left, right) => left == right,
    };
    let should_look_inside =
        x.descendants > 0 && y.descendants > 0 && (x.kind() != Kind::Pick || x.value == y.value);
    same_kind && (!should_look_inside || are_alike(recording, a + 1, b + 1))
}

/// Whether a node holds an integer, a float or a character, rather than a group, a length or an
/// alternative.
pub(crate) fn is_number(node: &Node) -> bool {
    !matches!(node.kind(), Kind::Pick | Kind::Sequence | Kind::Group)
}

pub(crate) fn is_integer(node: &Node) -> bool {
    matches!(node.kind(), Kind::Signed | Kind::Unsigned | Kind::Size)
}

/// Whether two choices are of similar kinds, so that equal values in them may stand for the same
/// thing.
pub(crate) fn are_comparable(a: &Node, b: &Node) -> bool {
    is_integer(a) && is_integer(b) || a.kind() == b.kind() && (is_number(a) || a.domain == b.domain)
}

/// The index and the point of each choice that follows the node `at` and is comparable with it,
/// among the next few hundred nodes.
pub(crate) fn later_comparables(
    recording: &Recording,
    at: usize,
) -> impl Iterator<Item = (usize, i128)> {
    (at + 1..recording.len().min(at + 300))
        .filter(move |&other| are_comparable(&recording[at], &recording[other]))
        .filter_map(|other| Some((other, recording[other].point()?)))
}
