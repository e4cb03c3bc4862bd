//! Looks for the small edits of a stale case that give its old values again: after a variant was
//! added, say, or two fields were swapped. It mends the first difference, and then the next.

use crate::choice::draft::{Draft, boundaries};
use crate::choice::{Kind, Node, Recording};
use crate::regressions::Choices;
use crate::regressions::comment::Likeness;

/// How far the index of an alternative may have moved, and how many siblings may have.
const FARTHEST: i128 = 8;
const MOST_SIBLINGS: usize = 12;
/// How many nodes are edited. A comment is too short to tell of more.
const MOST_NODES: usize = 400;

pub(super) struct Repair {
    pub best: Recording,
    pub likeness: Likeness,
    /// That of the choices before any edit.
    start: Likeness,
    /// The node whose `edits` are being tried, last first, and how many more nodes are to be.
    at: usize,
    edits: Vec<Draft>,
    nodes_left: usize,
}

impl Repair {
    pub fn new(choices: &Choices, likeness: Likeness) -> Self {
        let best = choices.tree();
        Self {
            edits: edits(&best, 0),
            nodes_left: best.len().min(MOST_NODES) - 1,
            best,
            likeness,
            start: likeness,
            at: 0,
        }
    }

    /// If not, the best is nearer only by a few letters, and the old choices are the better guess.
    pub fn has_mended_a_value(&self) -> bool {
        self.likeness.same > self.start.same
    }

    pub fn next(&mut self) -> Option<Recording> {
        while self.edits.is_empty() {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            self.at = (self.at + 1) % self.best.len().min(MOST_NODES);
            self.edits = edits(&self.best, self.at);
        }
        self.edits.pop().map(|Draft(nodes)| Recording { nodes, weight: 0 })
    }

    /// Goes on from an edit, if it is nearer. One that adds or drops a part must mend a whole value,
    /// or a likeness by chance would lose what a later edit needs.
    pub fn offer(&mut self, edit: Recording, likeness: Likeness) {
        let keeps_parts = edit.len() == self.best.len();
        let nearness = |it: Likeness| (it.same, keeps_parts.then_some(it.agreement));
        if nearness(likeness) > nearness(self.likeness) {
            (self.edits, self.nodes_left) = (edits(&edit, self.at), edit.len().min(MOST_NODES) - 1);
            (self.best, self.likeness) = (edit, likeness);
        }
    }
}

fn edits(tree: &Recording, at: usize) -> Vec<Draft> {
    let mut edits = Vec::new();
    let node = tree[at];
    if node.kind() == Kind::Pick {
        for index in
            (1..=FARTHEST).flat_map(|by| [node.value + by, node.value - by]).filter(|&it| it >= 0)
        {
            edits.push(Draft::of(tree).set(at, index));
        }
    }
    let starts = boundaries(tree, at);
    if node.kind() != Kind::Sequence && starts.len() <= MOST_SIBLINGS + 1 {
        let children: Vec<_> = starts.windows(2).map(|run| &tree[run[0]..run[1]]).collect();
        let mut add = |edit: &dyn Fn(&mut Vec<&[Node]>)| {
            let mut children = children.clone();
            edit(&mut children);
            edits.push(Draft::of(tree).with_children(at, &children));
        };
        for first in 0..children.len() {
            (first + 1..children.len()).for_each(|second| add(&|it| it.swap(first, second)));
            add(&|it| it.insert(first, &[Node::GROUP]));
            add(&|it| _ = it.remove(first));
        }
    }
    edits.reverse();
    edits
}
