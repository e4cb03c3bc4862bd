//! What a type accepts, as a graph with a node for each part of its input. `learn` builds it, and `generate` reads it.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::{Index, IndexMut};

use super::formats::Format;
use super::probe::Place;
use super::value::Value;
use crate::choice::{Domain, Lengths};

/// The index of a node in its schema.
pub(super) type NodeId = usize;

/// The node of the whole input.
pub(super) const ROOT: NodeId = 0;

#[derive(Default)]
pub(super) struct Schema {
    pub nodes: Vec<Node>,
}

/// One part of a type's input.
pub(super) struct Node {
    pub shape: Shape,
    /// The first place at which this part was met. Values of the part are tried there.
    pub place: Place,
    /// A value that the type accepts here. A node without one is never generated.
    pub example: Option<Value>,
    /// True if the type refuses some values of the shape. Each value is then tried on the type as
    /// soon as it is drawn, so that only this part has to be drawn again.
    pub is_checked: Cell<bool>,
    /// True if several nodes refer to this one. Every cycle has such a node.
    pub is_shared: bool,
}

/// How the values of a node are built.
#[derive(Clone)]
pub(super) enum Shape {
    Constant(Value),
    Bool,
    /// An integer, a float or a character.
    Scalar(Domain),
    /// Any string.
    Text,
    Formatted(Format),
    /// A string from the user's strategy with this index.
    UsersText(usize),
    Bytes(Lengths),
    Option(NodeId),
    /// A value of one of these nodes.
    OneOf(Vec<NodeId>),
    List(NodeId, Lengths),
    Tuple(Vec<NodeId>),
    /// A map with known keys: a struct, or an enum's variant with its content.
    Record(Vec<Field>),
    Map {
        key: NodeId,
        value: NodeId,
    },
}

/// One member of a [`Shape::Record`].
#[derive(Clone)]
pub(super) struct Field {
    pub key: Value,
    pub node: NodeId,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Always,
    /// The field is left out at times, and always if its node has no example.
    Optional,
    /// The field stands for the entries of a flattened map: any number of them, each under an arbitrary string.
    Repeated,
}

impl Shape {
    /// The shape that has no values.
    pub const NOTHING: Self = Self::OneOf(Vec::new());

    /// The nodes that values of this shape are built from.
    pub fn parts(&self) -> Vec<NodeId> {
        match self {
            Self::Option(part) | Self::List(part, _) => vec![*part],
            Self::OneOf(parts) | Self::Tuple(parts) => parts.clone(),
            Self::Record(fields) => fields.iter().map(|field| field.node).collect(),
            Self::Map { key, value } => vec![*key, *value],
            _ => Vec::new(),
        }
    }

    /// Whether the values of this shape hold no other values.
    pub fn is_leaf(&self) -> bool {
        !matches!(
            self,
            Self::Option(_)
                | Self::List(..)
                | Self::OneOf(_)
                | Self::Tuple(_)
                | Self::Record(_)
                | Self::Map { .. }
        )
    }
}

impl Schema {
    pub fn has_example(&self, node: NodeId) -> bool {
        self[node].example.is_some()
    }

    /// The parts of `node` that have no example, and without which no value of `node` can be built.
    /// Returns `None` if a value can be built.
    pub fn obstacles(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let needed = match &self[node].shape {
            Shape::OneOf(arms) if !arms.iter().any(|&arm| self.has_example(arm)) => {
                return Some(arms.clone());
            }
            Shape::List(element, lengths) if lengths.min > 0 => vec![*element],
            Shape::Tuple(elements) => elements.clone(),
            Shape::Record(fields) => fields
                .iter()
                .filter(|field| field.presence == Presence::Always)
                .map(|field| field.node)
                .collect(),
            _ => Vec::new(),
        };
        let lacking = Vec::from_iter(needed.into_iter().filter(|&part| !self.has_example(part)));
        (!lacking.is_empty()).then_some(lacking)
    }

    /// The keys of the required `fields` that have an example, each with that example.
    pub fn required_entries(&self, fields: &[Field]) -> Vec<(Value, Value)> {
        let required = fields.iter().filter(|field| field.presence == Presence::Always);
        let entry = |field: &Field| Some((field.key.clone(), self[field.node].example.clone()?));
        required.filter_map(entry).collect()
    }

    /// A value of `whole` in which the [part](Shape::parts) at `position` is `inner`, and the other parts that it needs are
    /// their examples. Returns `None` if one of those has no example.
    pub fn value_around(&self, whole: NodeId, position: usize, inner: Value) -> Option<Value> {
        let of = |index, node: NodeId| {
            if index == position { Some(inner.clone()) } else { self[node].example.clone() }
        };
        Some(match &self[whole].shape {
            Shape::Option(_) => Value::Some(Box::new(inner)),
            Shape::List(_, lengths) => Value::List(vec![inner; lengths.min.max(1)]),
            Shape::Tuple(elements) => {
                let values =
                    elements.iter().enumerate().map(|(index, &element)| of(index, element));
                Value::List(values.collect::<Option<_>>()?)
            }
            Shape::Map { key, value } => Value::Map(vec![(of(0, *key)?, of(1, *value)?)]),
            Shape::Record(fields) => {
                let entries = fields
                    .iter()
                    .enumerate()
                    .filter(|&(index, field)| {
                        field.presence == Presence::Always || index == position
                    })
                    .map(|(index, field)| Some((field.key.clone(), of(index, field.node)?)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            _ => inner,
        })
    }

    /// The nodes that can be reached from the root through nodes for which `may_enter` is true,
    /// nearest first. Each comes with the position, in the returned list, of the node that it was
    /// reached from.
    pub fn reachable(&self, may_enter: impl Fn(NodeId) -> bool) -> Vec<(NodeId, usize)> {
        let mut found = vec![(ROOT, 0)];
        let mut seen = HashSet::from([ROOT]);
        let mut position = 0;
        while let Some(&(node, _)) = found.get(position) {
            for part in self[node].shape.parts() {
                if may_enter(part) && seen.insert(part) {
                    found.push((part, position));
                }
            }
            position += 1;
        }
        found
    }
}

impl Index<NodeId> for Schema {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Schema {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}
