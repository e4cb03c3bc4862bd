//! Feeds a recording back into a case. The recording may have been edited, or made by a different
//! strategy, so replay is forgiving: it converts values that do not fit, skips the nodes that are
//! left over at the end of a span, and returns `None` for a choice that is missing.

use super::tree::count_subtrees;
use super::{Domain, Kind, Node};

/// A cursor in a recording that is being replayed.
pub(crate) struct TreeReplay {
    /// The nodes, as a slice because that is indexed without a call in unoptimised builds.
    nodes: Box<[Node]>,
    /// The index of the next node to read.
    at: usize,
    /// The index after the last node of the innermost open span.
    end: usize,
    /// The ends of the open spans around the innermost one, outermost first.
    outer_ends: Vec<usize>,
    /// True if enclosing alternatives may be added or dropped to make a subtree fit. See
    /// `Draft::elastic`.
    is_elastic: bool,
    /// The number of values that the recording has supplied so far.
    pub supplied: usize,
}

impl TreeReplay {
    pub fn new(nodes: Vec<Node>) -> Self {
        let is_elastic = nodes.first().is_some_and(|root| root.value == Node::ELASTIC);
        let nodes = nodes.into_boxed_slice();
        Self { at: 1, end: nodes.len(), nodes, outer_ends: Vec::new(), is_elastic, supplied: 0 }
    }

    /// Whether the innermost open span has no nodes left.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.at >= self.end
    }

    /// Reads the next node as a choice without children, and converts its value to `domain`.
    /// Returns `None` if the span has no node left, or the node cannot be converted.
    pub fn choose(&mut self, domain: &Domain) -> Option<i128> {
        if self.is_spent() {
            return None;
        }
        let node = &self.nodes[if self.is_elastic { self.unwrapped(domain) } else { self.at }];
        self.at += 1 + self.nodes[self.at].descendants;
        self.supplied += 1;
        let value = match (node.kind(), domain.kind) {
            (Kind::Group | Kind::Sequence, _) => return None,
            (Kind::Char, Kind::Char) => node.value,
            (Kind::Float(from), Kind::Float(to)) => to.key(from.value(node.value)),
            (Kind::Char | Kind::Float(_), _) | (_, Kind::Char | Kind::Float(_)) => {
                domain.value_at(node.point()?)
            }
            _ => node.value,
        };
        Some(domain.fit(value))
    }

    /// Enters the next node as a span, and returns its alternative's index or its length. Returns
    /// `None` if there is no node or it is of another kind; the span is open all the same.
    pub fn open(&mut self, domain: &Domain) -> Option<i128> {
        if self.is_spent() {
            self.open_empty();
            return None;
        }
        self.outer_ends.push(self.end);
        self.end = self.at + 1 + self.nodes[self.at].descendants;
        if self.is_elastic && domain.kind != Kind::Group {
            self.at = self.unwrapped(domain);
            let node = &self.nodes[self.at];
            let is_index = node.kind() == Kind::Pick && node.descendants == 0;
            if domain.kind == Kind::Pick && node.domain != *domain && !is_index {
                // The recording lacks this level of alternatives. The first alternative is usually
                // the leaf of a recursive value, so the node is replayed inside that one.
                return Some(0);
            }
        }
        let node = &self.nodes[self.at];
        let value = match (node.kind(), domain.kind) {
            (Kind::Group, Kind::Group) | (Kind::Pick, Kind::Pick) => node.value,
            (Kind::Sequence, Kind::Sequence) => {
                count_subtrees(&self.nodes[self.at + 1..self.end]) as i128
            }
            (_, Kind::Group) => return None,
            _ => {
                self.at = self.end;
                return None;
            }
        };
        self.at += 1;
        self.supplied += usize::from(!node.is_group());
        Some(domain.fit(value))
    }

    /// Reads the next node and its children at once, if they are a sequence of `lengths` whose
    /// elements are all single choices that `is_valid` accepts. Otherwise reads nothing and returns
    /// `None`.
    pub fn take_list(
        &mut self,
        lengths: &Domain,
        is_valid: impl Fn(&Node) -> bool,
    ) -> Option<&[Node]> {
        let len = self.nodes[..self.end].get(self.at)?.descendants;
        let list = &mut self.nodes[self.at..=self.at + len];
        if !list[0].domain.is(lengths)
            || !lengths.contains(len as i128)
            || !list[1..].iter().all(is_valid)
        {
            return None;
        }
        list[0].value = len as i128;
        self.at += list.len();
        self.supplied += list.len();
        Some(list)
    }

    /// The index of the node to read for `domain` in an elastic replay. Enclosing alternatives are
    /// skipped if `domain` is no alternative, or has fewer arms than they do.
    fn unwrapped(&self, domain: &Domain) -> usize {
        let is_wrapper = |node: &&Node| {
            let is_wider = domain.kind != Kind::Pick || node.domain.max > domain.max;
            node.kind() == Kind::Pick && node.descendants > 0 && is_wider
        };
        self.at + self.nodes[self.at..].iter().take_while(is_wrapper).count()
    }

    /// Steps over the next node and returns true if it is a hole, whose value is to be drawn at
    /// random.
    #[inline(always)]
    pub fn skip_hole(&mut self) -> bool {
        let is_hole = !self.is_spent() && self.nodes[self.at].is_hole();
        if is_hole {
            self.at += 1 + self.nodes[self.at].descendants;
        }
        is_hole
    }

    /// Opens a span that has no nodes in the recording, without consuming any.
    pub fn open_empty(&mut self) {
        self.outer_ends.push(self.end);
        self.end = self.at;
    }

    /// Closes the innermost open span, and skips any of its nodes that were not read.
    #[inline(always)]
    pub fn close(&mut self) {
        self.at = self.end;
        self.end = self.outer_ends.pop().unwrap_or(self.end);
    }
}
