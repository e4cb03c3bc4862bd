//! Finds an *example* of each node, which is a value that the type accepts there.
//!
//! The nodes that have an example are the ones that get generated, so the examples decide what a
//! saved case means. The values that are tried therefore come from a fixed stream of random
//! numbers, and not from the distributions of random cases, which may be tuned. Changing those
//! values is a change of the saved format.

use std::cell::Cell;
use std::panic::Location;

use super::Learner;
use crate::bridges::serde::generate::{Checks, Generator, given, scalar};
use crate::bridges::serde::schema::{Field, NodeId, Presence, Shape};
use crate::bridges::serde::value::Value;
use crate::choice::{Domain, Lengths};
use crate::generate::format_v1::SeededWords;

/// The number of values that are tried in search of a node's example.
const EXAMPLE_TRIES: u64 = 300;
/// A value that is tried has at most this many random parts. Each other part is the example of its
/// node.
const MAX_VARIED_PARTS: usize = 60;
/// Random parts nest at most this deep in a value that is tried. A deeper part is the example of
/// its node.
const MAX_VARIED_DEPTH: usize = 6;
/// The number of random choices from which a tried string or byte string is built. Any further
/// choices are the simplest.
const CHOICES_PER_STRING: usize = 32;

impl Learner<'_> {
    /// Looks for a value of `node` that the type accepts, unless one is known. Returns true if it finds one.
    pub(super) fn find_example(&mut self, node: NodeId) -> bool {
        if self.schema.has_example(node) || self.schema.obstacles(node).is_some() {
            return false;
        }
        let tries =
            if matches!(self.schema[node].shape, Shape::Constant(_)) { 1 } else { EXAMPLE_TRIES };
        let found = (0..tries).find_map(|index| {
            let words = (index > 0).then(|| SeededWords::new(index));
            let mut trial = Trial { learner: self, words, parts_left: MAX_VARIED_PARTS };
            let value = trial.value(node, 0)?;
            self.schema[node].place.accepts(value.clone()).then_some((index, value))
        });
        let Some((index, example)) = found else { return false };
        self.schema[node].example = Some(example);
        if index > 0 {
            self.schema[node].is_checked.set(true);
        }
        true
    }
}

/// Builds one value that is to be tried on the type.
struct Trial<'a> {
    learner: &'a Learner<'a>,
    /// The random numbers that vary the value, or `None` for the simplest value, whose parts are
    /// all examples.
    words: Option<SeededWords>,
    /// The number of further parts that may be varied.
    parts_left: usize,
}

impl Trial<'_> {
    /// The next number below `count`. It is always 0 for the simplest value.
    fn below(&mut self, count: usize) -> usize {
        self.words.as_mut().map_or(0, |words| (words.next_word() % count as u64) as usize)
    }

    /// A value of the shape of `node`, which lies `depth` parts deep. Returns `None` if a part that it needs has no example.
    fn value(&mut self, node: NodeId, depth: usize) -> Option<Value> {
        let schema = &self.learner.schema;
        Some(match &schema[node].shape {
            Shape::Constant(value) => value.clone(),
            Shape::Bool => Value::Bool(self.below(2) == 1),
            Shape::Scalar(domain) => scalar(domain, self.key(domain)),
            Shape::Text => Value::Text(self.word()),
            Shape::Formatted(format) if self.below(3) == 1 => {
                let [_, long] = format.samples();
                Value::Text(long)
            }
            Shape::Formatted(_) | Shape::UsersText(_) | Shape::Bytes(_) => self.drawn(node)?,
            &Shape::Option(content) => self
                .optional_part(content, depth)
                .map_or(Value::Unit, |content| Value::Some(Box::new(content))),
            Shape::OneOf(arms) => {
                let usable = Vec::from_iter(arms.iter().filter(|&&arm| schema.has_example(arm)));
                let arm = **usable.get(self.below(usable.len().max(1)))?;
                self.part(arm, depth)?
            }
            &Shape::List(element, lengths) => {
                let elements = (0..self.len(lengths)).map_while(|_| self.part(element, depth));
                Value::List(elements.collect())
            }
            Shape::Tuple(elements) => {
                let values = elements.iter().map(|&element| self.part(element, depth));
                Value::List(values.collect::<Option<_>>()?)
            }
            Shape::Record(fields) => Value::Map(self.record(fields, depth)?),
            &Shape::Map { key, value } => {
                let entries = (0..self.below(4))
                    .map_while(|_| Some((self.part(key, depth)?, self.part(value, depth)?)));
                Value::Map(entries.collect())
            }
        })
    }

    /// The example of `node`, or another value of it. Returns `None` if it has no example.
    fn part(&mut self, node: NodeId, depth: usize) -> Option<Value> {
        let known = &self.learner.schema[node];
        let example = known.example.as_ref()?;
        if self.parts_left == 0 || depth == MAX_VARIED_DEPTH || self.below(5) == 0 {
            return Some(example.clone());
        }
        self.parts_left -= 1;
        let is_usable =
            |value: &Value| !known.is_checked.get() || known.place.accepts(value.clone());
        Some(self.value(node, depth + 1).filter(is_usable).unwrap_or_else(|| example.clone()))
    }

    /// Like [`part`](Self::part), but half of the time `None`.
    fn optional_part(&mut self, node: NodeId, depth: usize) -> Option<Value> {
        if self.below(2) == 0 { None } else { self.part(node, depth) }
    }

    fn record(&mut self, fields: &[Field], depth: usize) -> Option<Vec<(Value, Value)>> {
        let mut entries = Vec::new();
        for Field { key, node, presence } in fields {
            let value = match presence {
                Presence::Always => Some(self.part(*node, depth)?),
                Presence::Optional | Presence::Repeated => self.optional_part(*node, depth),
            };
            entries.extend(value.map(|value| (key.clone(), value)));
        }
        Some(entries)
    }

    fn len(&mut self, lengths: Lengths) -> usize {
        let extra_lengths = if self.below(4) == 3 { 20 } else { 4 };
        (lengths.min + self.below(extra_lengths)).min(lengths.max)
    }

    /// A choice of `domain`: the simplest, a small one, one of any magnitude, or one anywhere in the domain.
    fn key(&mut self, domain: &Domain) -> i128 {
        let key = match self.below(8) {
            0 => domain.simplest(),
            1..4 => domain.value_at(self.below(4) as i128),
            4 => domain.value_at(self.below(120) as i128),
            5 => domain.value_at(-(self.below(120) as i128)),
            6 => domain.value_at(1 << self.below(63)),
            _ => {
                domain.min.wrapping_add((domain.width() / 1000 * self.below(1000) as u128) as i128)
            }
        };
        domain.fit(key)
    }

    fn word(&mut self) -> String {
        (0..self.below(13)).map(|_| char::from(b'a' + self.below(26) as u8)).collect()
    }

    /// Draws a value of the leaf `node` from a few small choices. Returns `None` if its strategy
    /// rejects them.
    fn drawn(&mut self, node: NodeId) -> Option<Value> {
        let count = if self.words.is_some() { CHOICES_PER_STRING } else { 0 };
        let choices = (0..count).map(|_| self.below(12) as i128).collect();
        let generator = Generator {
            schema: &self.learner.schema,
            strings: &self.learner.hints.strings,
            place: Location::caller(),
            checks: Checks::Marked,
            large_from: Cell::new(usize::MAX),
            nested_bytes: Cell::new(0),
        };
        given(choices, |source| generator.unchecked(node, source))
    }
}
