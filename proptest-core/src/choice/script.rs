//! Forgiving replay of a recording that may have been edited, or made by another strategy.
//! Leftovers are skipped at the end of a span, and what is missing is left to the caller.

use super::{Domain, Kind, Node};

pub(crate) struct Script {
    nodes: Vec<Node>,
    at: usize,
    /// The end of the innermost open span, and of those around it.
    end: usize,
    outer_ends: Vec<usize>,
    is_elastic: bool,
    /// How many values the script has supplied.
    pub supplied: usize,
}

impl Script {
    pub fn new(nodes: Vec<Node>) -> Self {
        let is_elastic = nodes.first().is_some_and(|root| root.value == Node::ELASTIC);
        Self { at: 1, end: nodes.len(), nodes, outer_ends: Vec::new(), is_elastic, supplied: 0 }
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.at >= self.end
    }

    /// The value for a choice that has no children.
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

    /// Enters the next node as a span, and gives the value for it.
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
                // The first alternative is usually the leaf, so it gets the node.
                return Some(0);
            }
        }
        let node = &self.nodes[self.at];
        let value = match (node.kind(), domain.kind) {
            (Kind::Group, Kind::Group) | (Kind::Pick, Kind::Pick) => node.value,
            (Kind::Sequence, Kind::Sequence) => self.count_children(),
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

    /// The next node and its children, if they are a list of `domain` that fits as it is.
    pub fn take_list(&mut self, lengths: &Domain, domain: &Domain) -> Option<&[Node]> {
        let len = self.nodes[..self.end].get(self.at)?.descendants;
        let list = &mut self.nodes[self.at..=self.at + len];
        let fits = |node: &Node| node.domain == *domain && domain.fit(node.value) == node.value;
        if list[0].domain != *lengths
            || !lengths.contains(len as i128)
            || !list[1..].iter().all(fits)
        {
            return None;
        }
        list[0].value = len as i128;
        (self.at, self.supplied) = (self.at + list.len(), self.supplied + list.len());
        Some(list)
    }

    /// The next node, or what lies in it, past the alternatives that are wider than `domain` asks for.
    fn unwrapped(&self, domain: &Domain) -> usize {
        let is_wrapper = |node: &&Node| {
            let is_wider = domain.kind != Kind::Pick || node.domain.max > domain.max;
            node.kind() == Kind::Pick && node.descendants > 0 && is_wider
        };
        self.at + self.nodes[self.at..].iter().take_while(is_wrapper).count()
    }

    /// Steps over the next node if it is a hole.
    pub fn skip_hole(&mut self) -> bool {
        let is_hole = !self.is_spent() && self.nodes[self.at].is_hole();
        if is_hole {
            self.at += 1 + self.nodes[self.at].descendants;
        }
        is_hole
    }

    /// Opens a span for which the script has nothing.
    pub fn open_empty(&mut self) {
        self.outer_ends.push(self.end);
        self.end = self.at;
    }

    pub fn close(&mut self) {
        self.at = self.end;
        self.end = self.outer_ends.pop().unwrap_or(self.end);
    }

    fn count_children(&self) -> i128 {
        let mut child = self.at + 1;
        let mut count = 0;
        while child < self.end {
            child += 1 + self.nodes[child].descendants;
            count += 1;
        }
        count
    }
}
