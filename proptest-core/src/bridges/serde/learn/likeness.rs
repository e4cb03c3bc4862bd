//! Decides whether a place that serde has buffered holds a type that has been learnt at another place.
//!
//! The name of a buffered type is hidden, and `(String, u8)` describes itself just as `(String,
//! u64)` does. Mistaking one for the other would silently leave values out. So each part of the
//! known type is probed at both places.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::{Learner, is_collection};
use crate::bridges::serde::generate::scalar;
use crate::bridges::serde::probe::{FOREIGN_KEY, Place, is_anything, is_struct};
use crate::bridges::serde::schema::{NodeId, Shape};
use crate::bridges::serde::trace::Complaint;
use crate::bridges::serde::value::{Value, domain_of};
use crate::choice::Kind;

/// The most parts of a known type that are probed, outermost first.
const MAX_COMPARED_PARTS: usize = 200;

/// One part of a known type.
struct Part {
    node: NodeId,
    /// The part that directly holds this one, and the position of this one among its [parts](Shape::parts). It is `None`
    /// for the whole type.
    holder: Option<(Rc<Part>, usize)>,
    /// True if this part is, or lies in, a struct or a tagged enum, whose errors give its name.
    is_named: bool,
}

impl Learner<'_> {
    /// Whether the type at `place` can be treated as the type of `node`. The caller has found that
    /// both have the same `Identity`.
    pub(super) fn is_same_type(&self, node: NodeId, place: &Place) -> bool {
        if place.reader.is_some() {
            return true;
        }
        if !self.schema.has_example(node) {
            // A node that is still being learnt is met again in a recursive type, but also in nested collections.
            return !matches!(&place.expected[..], [only] if is_collection(only) || is_tuple(only))
                && !self.corrections.distinct_paths.contains(&place.path());
        }
        let is_named =
            |node: NodeId| self.schema[node].place.expected.iter().any(|text| is_struct(text));
        let mut waiting = VecDeque::from([Part { node, holder: None, is_named: is_named(node) }]);
        let mut entered = HashSet::new();
        for _ in 0..MAX_COMPARED_PARTS {
            let Some(part) = waiting.pop_front().map(Rc::new) else { break };
            // No probe tells apart two enums that accept any variant.
            let is_opaque =
                !part.is_named && self.guesses.iter().any(|guess| guess.node == part.node);
            let mut inputs = self
                .telling_values(part.node)
                .into_iter()
                .filter_map(|value| self.whole(&part, value));
            if is_opaque
                || !inputs.all(|input| reacts_alike(&self.schema[node].place, place, input))
            {
                return false;
            }
            if entered.insert(part.node) {
                let inner = self.schema[part.node].shape.parts().into_iter().enumerate();
                waiting.extend(inner.map(|(position, node)| Part {
                    node,
                    holder: Some((Rc::clone(&part), position)),
                    is_named: part.is_named || is_named(node),
                }));
            }
        }
        true
    }

    /// Returns the paths of the places that must not be treated as recursion in the next attempt to
    /// learn the type. They are the paths known already, and those that this attempt has wrongly
    /// treated so.
    pub(super) fn distinct_paths(&self) -> HashSet<String> {
        let mistakes = self.recursions.iter().filter(|(node, place)| {
            self.schema.has_example(*node) && !self.is_same_type(*node, place)
        });
        mistakes
            .map(|(_, place)| place.path())
            .chain(self.corrections.distinct_paths.iter().cloned())
            .collect()
    }

    /// Values that are likely to tell the type of `node` apart from a type that only resembles it.
    fn telling_values(&self, node: NodeId) -> Vec<Value> {
        let known = &self.schema[node];
        let mut values = Vec::new();
        match &known.shape {
            Shape::Scalar(domain) if matches!(domain.kind, Kind::Char) => {}
            Shape::Scalar(domain) => {
                let widest =
                    if let Kind::Float(_) = domain.kind { *domain } else { domain_of::<i128>() };
                let beyond = [domain.min.saturating_sub(1), domain.max.saturating_add(1)];
                values.extend(
                    [domain.min, domain.max]
                        .into_iter()
                        .chain(beyond)
                        .map(|key| scalar(&widest, key)),
                );
            }
            Shape::Constant(_) | Shape::Formatted(_) | Shape::UsersText(_) => {
                values.extend(known.example.clone().into_iter().chain([Value::text(FOREIGN_KEY)]))
            }
            // A struct with a further field refuses poison under its index. A tag is a field without an index.
            Shape::Record(fields) => {
                let Some(Value::Map(entries)) = &known.example else { return values };
                for index in fields.len().saturating_sub(1)..=fields.len() {
                    let further = (Value::Unsigned(index as u128), Value::poison());
                    values.push(Value::Map(entries.iter().cloned().chain([further]).collect()));
                }
            }
            Shape::Text | Shape::OneOf(_) => values.push(Value::text(FOREIGN_KEY)),
            _ => {}
        }
        if !matches!(known.shape, Shape::Record(_)) {
            values.push(Value::poison());
        }
        values
    }

    /// A value of the known type in which `part` is `value`. Returns `None` if another part that it needs has no example.
    fn whole(&self, mut part: &Part, mut value: Value) -> Option<Value> {
        while let Some((holder, position)) = &part.holder {
            value = self.schema.value_around(holder.node, *position, value)?;
            part = holder;
        }
        Some(value)
    }
}

/// Whether the places `known` and `other` react alike to `input`. Both must accept it or both
/// refuse it, and `other` must make each complaint of `known` that identifies a type. `other` may
/// make more complaints, since the variants of an enclosing untagged enum read the input too.
fn reacts_alike(known: &Place, other: &Place, input: Value) -> bool {
    let wanted = known.probe(input.clone());
    let seen = other.probe(input);
    let is_telling = |complaint: &&Complaint| match complaint {
        Complaint::Poison(text) => !is_anything(text),
        Complaint::Variant(_) => true,
        Complaint::Other(text) => text.starts_with("data did not match any variant"),
        _ => false,
    };
    wanted.is_accepted == seen.is_accepted
        && wanted
            .complaints
            .iter()
            .filter(is_telling)
            .all(|complaint| seen.complaints.contains(complaint))
}

/// Whether a type whose errors say that it expects `expected` is a tuple or an array.
fn is_tuple(expected: &str) -> bool {
    expected.starts_with("a tuple of size ") || expected.starts_with("an array of length ")
}
