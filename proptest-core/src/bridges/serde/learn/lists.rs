//! Learns the lists, tuples, byte strings and maps that a place accepts.

use super::Learner;
use crate::bridges::serde::generate::ANY_LENGTH;
use crate::bridges::serde::probe::{Place, needs_more};
use crate::bridges::serde::schema::{NodeId, Shape};
use crate::bridges::serde::trace::Complaint;
use crate::bridges::serde::value::Value;
use crate::choice::Lengths;

/// The greatest length that is tried. A type that accepts it is taken to have no upper limit.
const MAX_TRIED_LENGTH: usize = 130;

impl Learner<'_> {
    /// The shape of a tuple whose type has given its `len`.
    pub(super) fn tuple(&mut self, place: &Place, len: usize) -> Shape {
        let mut elements = Vec::new();
        let mut examples = Vec::new();
        while elements.len() < len
            && self.add_element(place.element(&examples), &mut elements, &mut examples)
        {}
        Shape::Tuple(elements)
    }

    /// Learns the element at `place`, which follows `examples`, and adds it and its example to the lists. Returns false if it has no
    /// example, so that later elements cannot be reached.
    fn add_element(
        &mut self,
        place: Place,
        elements: &mut Vec<NodeId>,
        examples: &mut Vec<Value>,
    ) -> bool {
        let element = self.learn(place);
        elements.push(element);
        examples.extend(self.example(element));
        examples.len() == elements.len()
    }

    /// The arms for the lists that `place` accepts, which may be collections, tuples, or for an untagged enum both.
    pub(super) fn lists(&mut self, place: &Place) -> Vec<NodeId> {
        let mut arms = Vec::new();
        let mut elements = Vec::new();
        let mut examples = Vec::new();
        while elements.len() <= MAX_TRIED_LENGTH {
            let verdict = place.probe(Value::List(examples.clone()));
            let is_too_short = !verdict.is_accepted && place.expected == ["a sequence"];
            let next = if is_too_short {
                place.early_element(&examples)
            } else {
                place.element(&examples)
            };
            let has_next = !next.expected.is_empty();
            if verdict.is_accepted {
                let shape = self.collection(place, &elements, &examples).filter(|_| has_next);
                if shape.is_none()
                    || !arms.iter().any(|&arm| matches!(self.schema[arm].shape, Shape::List(..)))
                {
                    arms.push(self.arm(place, shape.unwrap_or(Shape::Tuple(elements.clone()))));
                }
            }
            let is_short = |complaint: &Complaint| matches!(complaint, Complaint::Length(len, text) if *len == elements.len() && needs_more(text, *len));
            if !has_next || verdict.is_accepted && !verdict.complaints.iter().any(is_short) {
                break;
            }
            if !self.add_element(next, &mut elements, &mut examples) {
                arms.push(self.arm(place, Shape::Tuple(elements)));
                return arms;
            }
        }
        if let (true, Some(&first)) = (arms.is_empty(), elements.first()) {
            // The type may want elements that differ, or that meet some other condition.
            arms.push(self.arm(place, Shape::List(first, Lengths { min: 1, ..ANY_LENGTH })));
        }
        arms
    }

    /// The shape of a collection whose shortest value is the accepted list `examples`, of these `elements`. Returns
    /// `None` if that list is a tuple instead.
    fn collection(
        &mut self,
        place: &Place,
        elements: &[NodeId],
        examples: &[Value],
    ) -> Option<Shape> {
        let element = match elements {
            [] => self.learn(place.element(&[])),
            [first, rest @ ..] if rest.iter().all(|other| other == first) => *first,
            _ => return None,
        };
        let min = examples.len();
        let Some(example) = self.schema[element].example.clone() else {
            return Some(Shape::List(element, ANY_LENGTH));
        };
        let accepts = |len| place.accepts(Value::List(vec![example.clone(); len]));
        // A type that refuses a second copy may only want distinct elements.
        let max = if min < 2 && !accepts(2) { usize::MAX } else { longest(min, accepts) };
        (max > min).then_some(Shape::List(element, Lengths { min, max }))
    }

    /// Returns a list of one arm, for the byte strings that `place` accepts, or `None` if it seems
    /// to accept none.
    pub(super) fn bytes(&mut self, place: &Place) -> Option<Vec<NodeId>> {
        let accepts = |len| place.accepts(Value::Bytes(vec![1; len]));
        let min = (0..=MAX_TRIED_LENGTH).find(|&len| accepts(len))?;
        Some(vec![self.arm(place, Shape::Bytes(Lengths { min, max: longest(min, accepts) }))])
    }

    /// Learns the shape of a map with arbitrary keys, as opposed to a struct.
    pub(super) fn map(&mut self, place: &Place) -> Shape {
        let key = self.learn(place.key());
        let value = match self.example(key) {
            Some(example) => self.learn(place.last_entry(&[], &example)),
            None => key,
        };
        Shape::Map { key, value }
    }
}

/// The greatest length up to which all lengths from `min` on are accepted, or `usize::MAX` if there seems to be no limit.
fn longest(min: usize, accepts: impl Fn(usize) -> bool) -> usize {
    if min < MAX_TRIED_LENGTH && accepts(MAX_TRIED_LENGTH) {
        return usize::MAX;
    }
    (min + 1..MAX_TRIED_LENGTH).take_while(|&len| accepts(len)).last().unwrap_or(min)
}
