//! Builds a [`Recording`] while a case runs.

use super::tree::count_subtrees;
use super::{Domain, Kind, Node, Recording};

/// A recording that is being built. The source tells it each choice, and where each span opens and
/// closes.
#[derive(Default)]
pub(crate) struct Recorder {
    pub recording: Recording,
    /// The index of the first node and the kind of each open span, outermost first.
    open: Vec<(usize, Kind)>,
}

impl Recorder {
    /// Makes an empty recorder with space for about `len` nodes.
    pub fn with_capacity(len: usize) -> Self {
        let mut nodes = Vec::with_capacity(len + 8);
        nodes.push(Node::GROUP);
        Self { recording: Recording { nodes, weight: 0 }, open: Vec::with_capacity(16) }
    }

    /// Records a choice that has no children.
    pub fn push(&mut self, node: Node) {
        self.recording.nodes.push(node);
        self.recording.weight += 1;
    }

    /// Records a whole sequence at once. `list` is the node of its length, followed by one node for
    /// each element.
    pub fn push_list(&mut self, list: &[Node]) {
        self.recording.nodes.extend_from_slice(list);
        self.recording.weight += 2 * list.len() - 1;
    }

    /// Like [`push_list`](Self::push_list), but builds the nodes from the elements' `values`.
    /// `lengths` is the domain of the length, and `domain` that of each element.
    pub fn push_values(&mut self, lengths: Domain, domain: Domain, values: &[i128]) {
        let nodes = &mut self.recording.nodes;
        nodes.push(Node {
            domain: lengths,
            value: values.len() as i128,
            descendants: values.len(),
        });
        nodes.extend(values.iter().map(|&value| Node::new(domain, value)));
        self.recording.weight += 2 * values.len() + 1;
    }

    /// Opens a span. A group gets its node only on closing, as most turn out to need none.
    pub fn open(&mut self, node: Node) {
        self.open.push((self.recording.nodes.len(), node.kind()));
        if !node.is_group() {
            self.push(node);
        }
    }

    /// Closes the innermost open span, and sets its size.
    pub fn close(&mut self) {
        let Some((start, kind)) = self.open.pop() else {
            return;
        };
        let nodes = &mut self.recording.nodes;
        if let Kind::Group = kind {
            // A group of a single node is stored as just that node. If that node is a group too,
            // both are kept, since replay could not tell which of the two was meant.
            let inside = &nodes[start..];
            if matches!(inside, [first, rest @ ..] if first.descendants == rest.len() && !first.is_group())
            {
                return;
            }
            nodes.insert(start, Node::GROUP);
        }
        let [span, inside @ ..] = &mut nodes[start..] else { return };
        span.descendants = inside.len();
        if let Kind::Sequence = kind {
            let elements = count_subtrees(inside);
            span.value = elements as i128;
            self.recording.weight += elements;
        }
    }

    /// Returns the finished recording, after closing any spans that a panic left open.
    pub fn finish(mut self) -> Recording {
        while !self.open.is_empty() {
            self.close();
        }
        self.recording.nodes[0].descendants = self.recording.nodes.len() - 1;
        self.recording
    }
}
