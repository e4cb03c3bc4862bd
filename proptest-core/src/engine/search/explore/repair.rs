//! Searches for small edits of a stale saved case that give its old values again, after a variant
//! was added, say, or two fields were swapped. It repairs the first difference, and then the next.

use crate::choice::draft::{Draft, boundaries};
use crate::choice::{Kind, Node, Recording};
use crate::regressions::Choices;
use crate::regressions::comment::Likeness;

/// The index of an enum's variant or another alternative is moved by at most this much.
const MAX_INDEX_SHIFT: i128 = 8;
/// The children of a node are reordered, inserted or removed only if there are at most this many.
const MAX_SIBLINGS: usize = 12;
/// Only this many of a case's first nodes are edited. A saved comment is too short to describe
/// more.
const MAX_NODES: usize = 400;

/// A search for the choices whose values best match the comment of a saved case.
pub(super) struct Repair {
    /// The choices whose values match the comment best so far.
    pub best: Recording,
    pub likeness: Likeness,
    /// How well the choices matched the comment before any edit.
    start: Likeness,
    /// The index of the node whose edits are being tried.
    at: usize,
    /// The untried edits of the node `at`, last first.
    edits: Vec<Draft>,
    /// The number of further nodes to try before giving up. It is reset by each improvement.
    nodes_left: usize,
}

impl Repair {
    pub fn new(choices: &Choices, likeness: Likeness) -> Self {
        let best = choices.tree();
        Self {
            edits: edits(&best, 0),
            nodes_left: best.len().min(MAX_NODES) - 1,
            best,
            likeness,
            start: likeness,
            at: 0,
        }
    }

    /// Whether more whole values match the comment than at the start. If not, the best edit is
    /// closer only by a few letters, and the original choices are the better guess.
    pub fn has_mended_a_value(&self) -> bool {
        self.likeness.same > self.start.same
    }

    /// The next edit to try, or `None` if no edit of any node has improved on the best.
    pub fn next(&mut self) -> Option<Recording> {
        while self.edits.is_empty() {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            self.at = (self.at + 1) % self.best.len().min(MAX_NODES);
            self.edits = edits(&self.best, self.at);
        }
        self.edits.pop().map(|Draft(nodes)| Recording { nodes, weight: 0 })
    }

    /// Makes `edit` the best choices if it matches the comment better. An edit that adds or removes
    /// a node must repair a whole value, since a chance improvement could destroy what a later edit
    /// needs.
    pub fn offer(&mut self, edit: Recording, likeness: Likeness) {
        let keeps_parts = edit.len() == self.best.len();
        let nearness =
            |likeness: Likeness| (likeness.same, keeps_parts.then_some(likeness.agreement));
        if nearness(likeness) > nearness(self.likeness) {
            self.edits = edits(&edit, self.at);
            self.nodes_left = edit.len().min(MAX_NODES) - 1;
            self.best = edit;
            self.likeness = likeness;
        }
    }
}

fn edits(tree: &Recording, at: usize) -> Vec<Draft> {
    let mut edits = Vec::new();
    let node = tree[at];
    if node.kind() == Kind::Pick {
        for index in (1..=MAX_INDEX_SHIFT)
            .flat_map(|by| [node.value + by, node.value - by])
            .filter(|&index| index >= 0)
        {
            edits.push(Draft::of(tree).set(at, index));
        }
    }
    let starts = boundaries(tree, at);
    if node.kind() != Kind::Sequence && starts.len() <= MAX_SIBLINGS + 1 {
        let children: Vec<_> = starts.windows(2).map(|run| &tree[run[0]..run[1]]).collect();
        let mut add = |edit: &dyn Fn(&mut Vec<&[Node]>)| {
            let mut children = children.clone();
            edit(&mut children);
            edits.push(Draft::of(tree).with_children(at, &children));
        };
        for first in 0..children.len() {
            (first + 1..children.len())
                .for_each(|second| add(&|siblings| siblings.swap(first, second)));
            add(&|siblings| siblings.insert(first, &[Node::GROUP]));
            add(&|siblings| _ = siblings.remove(first));
        }
    }
    edits.reverse();
    edits
}
