//! Edits of a recording. A draft need not be valid: replay makes the best of it.

use std::ops::Range;

use super::{Kind, Node, Recording};

#[derive(Clone)]
pub(crate) struct Draft(pub Vec<Node>);

impl Draft {
    pub fn of(recording: &Recording) -> Self {
        Self(recording.nodes.clone())
    }

    /// A copy without `runs`, each of whole siblings. They are in order and do not overlap.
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

    pub fn without_run(nodes: &[Node], run: Range<usize>) -> Self {
        Self::without(nodes, &[run])
    }

    pub fn set(mut self, at: usize, value: i128) -> Self {
        self.0[at].value = value;
        self
    }

    /// Moves the number at `at` to `point`.
    /// Has replay add and drop alternatives to make a part fit that comes from another depth.
    pub fn elastic(mut self) -> Self {
        self.0[0].value = Node::ELASTIC;
        self
    }

    pub fn set_point(self, at: usize, point: i128) -> Self {
        let value = self.0[at].domain.value_at(point);
        self.set(at, value)
    }

    /// Puts any number of whole subtrees in the place of `run`, one or more whole siblings.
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

    pub fn replace(self, at: usize, nodes: &[Node]) -> Self {
        let end = at + 1 + self.0[at].descendants;
        self.splice(at..end, nodes)
    }

    /// Gives `at` other children, from pieces that are runs of whole subtrees.
    pub fn with_children(self, at: usize, pieces: &[&[Node]]) -> Self {
        let mut subtree = vec![self.0[at]];
        pieces.iter().for_each(|piece| subtree.extend_from_slice(piece));
        subtree[0].descendants = subtree.len() - 1;
        self.replace(at, &subtree)
    }
}

/// Where each child of `at` starts, and then where the last one ends.
pub(crate) fn boundaries(recording: &Recording, at: usize) -> Vec<usize> {
    recording.children(at).chain([recording.end(at)]).collect()
}

/// Whether two subtrees look as if one strategy could have made both.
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

/// Whether a node holds a number, as opposed to a structure or the index of an alternative.
pub(crate) fn is_number(node: &Node) -> bool {
    !matches!(node.kind(), Kind::Pick | Kind::Sequence | Kind::Group)
}

pub(crate) fn is_integer(node: &Node) -> bool {
    matches!(node.kind(), Kind::Signed | Kind::Unsigned | Kind::Size)
}

/// Whether two choices could stand for the same thing, were their values equal.
pub(crate) fn are_comparable(a: &Node, b: &Node) -> bool {
    is_integer(a) && is_integer(b) || a.kind() == b.kind() && (is_number(a) || a.domain == b.domain)
}

/// The numbers that follow `at` and are of its sort, among the next few hundred nodes.
pub(crate) fn partners(recording: &Recording, at: usize) -> impl Iterator<Item = (usize, i128)> {
    (at + 1..recording.len().min(at + 300))
        .filter(move |&other| are_comparable(&recording[at], &recording[other]))
        .filter_map(|other| Some((other, recording[other].point()?)))
}
