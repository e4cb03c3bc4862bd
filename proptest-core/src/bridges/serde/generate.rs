//! Draws values of a schema. The choices have the layout that `derive(Arbitrary)` would give: a span for each field, an
//! alternative for each enum and option, and a sequence for each collection.

use std::borrow::Cow;
use std::cell::Cell;
use std::panic::Location;

use super::schema::{Field, NodeId, Presence, Schema, Shape};
use super::value::Value;
use crate::choice::{Domain, Kind, Lengths};
use crate::generate::{CaseSeed, Odds};
use crate::panics;
use crate::source::{Guide, Keep, Obstacle, Reject, Source};
use crate::strategy::arbitrary::{Arbitrary, any};
use crate::strategy::catalog::collection::vec;
use crate::strategy::{BoxedStrategy, Scalar, Strategy};

/// The lengths of a collection that the type does not limit.
pub(super) const ANY_LENGTH: Lengths = Lengths { min: 0, max: usize::MAX };
/// The nesting of a random value stops once the types that enclose it have a total size of this
/// many bytes. This guards the stack: to deserialise a type, an unoptimised build can use forty
/// times its size.
const MAX_NESTED_BYTES: usize = 12_000;
/// The size that a type is taken to have if serde has buffered it, which hides the real one.
const BUFFERED_BYTES: usize = 400;
/// Once this many values of a part have been refused in a row, further tries keep their collections
/// short. Short values are quicker to try, and likelier to be valid.
const FULL_SIZE_TRIES: usize = 4;
/// A type may refuse short collections. So after [`FULL_SIZE_TRIES`], a try whose number is a multiple of this may still have long ones.
const FULL_SIZE_ONE_IN: usize = 32;

/// Draws one value of a schema, which the type is then deserialised from.
pub(super) struct Generator<'a> {
    pub schema: &'a Schema,
    /// The user's strategies for strings.
    pub strings: &'a [BoxedStrategy<String>],
    /// The place in the user's code that a message about refused values names.
    pub place: &'static Location<'static>,
    pub checks: Checks,
    /// Once the case has made this many choices, further collections are short and further options mostly absent.
    pub large_from: Cell<usize>,
    /// The total size of the types whose values are being drawn, each inside the one before. It starts at 0.
    pub nested_bytes: Cell<usize>,
}

/// Which parts of a value are tried on the type as soon as they are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Checks {
    /// The parts whose nodes are marked as checked.
    Marked,
    /// All parts. A node whose value is refused gets marked.
    All,
}

impl Generator<'_> {
    fn is_large(&self, source: &Source) -> bool {
        source.choices() >= self.large_from.get()
    }

    /// The odds of an absent and of a present value.
    fn odds_of_presence(&self, source: &Source) -> Odds<'static> {
        Odds::Weighted(if self.is_large(source) { &[3, 1] } else { &[1, 3] })
    }

    /// Draws a value of `node` within a span of its own.
    fn part(&self, node: NodeId, source: &mut Source) -> Result<Value, Reject> {
        self.in_span(node, source, |source| self.checked(node, source))
    }

    /// Runs `draw` in a span whose choices may be copied to other values of the type of `node`.
    fn in_span<T>(
        &self,
        node: NodeId,
        source: &mut Source,
        draw: impl FnOnce(&mut Source) -> T,
    ) -> T {
        source.in_group(self.type_name(node), draw)
    }

    fn type_name(&self, node: NodeId) -> &'static str {
        self.schema[node]
            .place
            .reader
            .map_or("a value that serde buffers", |reader| reader.type_name)
    }

    /// Draws a value of the node `id`. If the node is checked, this draws again until the type
    /// accepts the value.
    ///
    /// A node without an example gives `Reject::ENDLESS`, so that the enclosing alternative or
    /// collection leaves it out.
    fn checked(&self, id: NodeId, source: &mut Source) -> Result<Value, Reject> {
        let node = &self.schema[id];
        if node.example.is_none() {
            source.cut(Obstacle::Refusals);
            return Err(Reject::ENDLESS);
        }
        if !node.is_checked.get() && self.checks == Checks::Marked {
            return self.unchecked(id, source);
        }
        let large_from = self.large_from.get();
        let mut tries = 0usize;
        source.filter(self.place, &Cow::Borrowed(self.type_name(id)), |source| {
            tries += 1;
            if tries > FULL_SIZE_TRIES && !tries.is_multiple_of(FULL_SIZE_ONE_IN) {
                self.large_from.set(0);
            }
            let value = self.unchecked(id, source);
            self.large_from.set(large_from);
            let value = value?;
            let is_accepted = node.place.accepts(value.clone());
            if !is_accepted && self.checks == Checks::All {
                node.is_checked.set(true);
            }
            Ok(is_accepted.then_some(value))
        })
    }

    /// Draws a value of the shape of `id`, which the type may refuse.
    pub fn unchecked(&self, id: NodeId, source: &mut Source) -> Result<Value, Reject> {
        let node = &self.schema[id];
        if node.shape.is_leaf() {
            return self.of_shape(&node.shape, source);
        }
        let outer_bytes = self.nested_bytes.get();
        self.nested_bytes
            .set(outer_bytes + node.place.reader.map_or(BUFFERED_BYTES, |reader| reader.size));
        let value = if node.is_shared {
            if outer_bytes > MAX_NESTED_BYTES {
                source.spend_fuel();
            }
            source.nested((self.type_name(id), id + 1), |source| self.of_shape(&node.shape, source))
        } else {
            self.of_shape(&node.shape, source)
        };
        self.nested_bytes.set(outer_bytes);
        value
    }

    fn of_shape(&self, shape: &Shape, source: &mut Source) -> Result<Value, Reject> {
        match shape {
            Shape::Constant(value) => Ok(value.clone()),
            Shape::Bool => bool::arbitrary(source).map(Value::Bool),
            Shape::Scalar(domain) => Ok(scalar(domain, source.choose(domain))),
            Shape::Text => String::arbitrary(source).map(Value::Text),
            Shape::Formatted(format) => format.generate(source).map(Value::Text),
            Shape::UsersText(index) => self.strings[*index].generate(source).map(Value::Text),
            Shape::Bytes(Lengths { min, max }) => {
                vec(any(), *min..=*max).generate(source).map(Value::Bytes)
            }
            Shape::Option(content) => {
                source.alternative(self.odds_of_presence(source), |source, index| match index {
                    0 => Ok(Value::Unit),
                    _ => Ok(Value::Some(Box::new(self.checked(*content, source)?))),
                })
            }
            Shape::OneOf(arms) if arms.is_empty() => Err(Reject::ENDLESS),
            Shape::OneOf(arms) => source.alternative(Odds::Even(arms.len()), |source, index| {
                self.checked(arms[index], source)
            }),
            Shape::List(element, lengths) => {
                self.list(*lengths, source, |source| self.part(*element, source)).map(Value::List)
            }
            Shape::Tuple(elements) => {
                let values = elements.iter().map(|&element| self.part(element, source));
                values.collect::<Result<_, _>>().map(Value::List)
            }
            Shape::Record(fields) => self.record(fields, source).map(Value::Map),
            &Shape::Map { key, value } => {
                self.entries(|source| self.part(key, source), value, source).map(Value::Map)
            }
        }
    }

    /// Draws the entries of a map, whose keys `key` draws and whose values are of the node `value`.
    fn entries(
        &self,
        key: impl Fn(&mut Source) -> Result<Value, Reject>,
        value: NodeId,
        source: &mut Source,
    ) -> Result<Vec<(Value, Value)>, Reject> {
        self.list(ANY_LENGTH, source, |source| {
            let group = source.open_group("an entry of a map");
            let entry = key(source).and_then(|key| Ok((key, self.part(value, source)?)));
            source.close_group(group);
            entry
        })
    }

    fn record(&self, fields: &[Field], source: &mut Source) -> Result<Vec<(Value, Value)>, Reject> {
        let mut entries = Vec::with_capacity(fields.len());
        for &Field { ref key, node, presence } in fields {
            match presence {
                Presence::Always => entries.push((key.clone(), self.part(node, source)?)),
                Presence::Optional => {
                    let value = self.in_span(node, source, |source| {
                        source.alternative(self.odds_of_presence(source), |source, index| {
                            match index {
                                0 => Ok(None),
                                _ => self.checked(node, source).map(Some),
                            }
                        })
                    })?;
                    entries.extend(value.map(|value| (key.clone(), value)));
                }
                Presence::Repeated => {
                    let any_key = |source: &mut Source| source.draw(&any()).map(Value::Text);
                    let more = self.entries(any_key, node, source)?;
                    let is_taken = |key: &Value| fields.iter().any(|field| field.key == *key);
                    entries.extend(more.into_iter().filter(|(key, _)| !is_taken(key)));
                }
            }
        }
        Ok(entries)
    }

    /// Draws a list by calling `element` for each of its elements.
    fn list<T>(
        &self,
        lengths: Lengths,
        source: &mut Source,
        element: impl Fn(&mut Source) -> Result<T, Reject>,
    ) -> Result<Vec<T>, Reject> {
        let mut elements = Vec::new();
        let mut add = |source: &mut Source| element(source).map(|element| elements.push(element));
        if self.is_large(source) {
            source.short_sequence(lengths, false, add)?;
        } else {
            source.sequence(lengths, |_| (), |source, ()| add(source).map(|()| true))?;
        }
        Ok(elements)
    }
}

/// The value that the choice `key` of `domain` stands for.
pub(super) fn scalar(domain: &Domain, key: i128) -> Value {
    match domain.kind {
        Kind::Signed => Value::Signed(key),
        Kind::Float(precision) => Value::Float(precision.value(key)),
        Kind::Char => Value::Char(char::from_key(domain.canonical(key))),
        _ => Value::Unsigned(key as u128),
    }
}

/// Calls `draw` outside any case, on a source that gives these `choices` and then the simplest
/// ones. Returns `None` if `draw` rejects or panics.
pub(super) fn given<T>(
    choices: Vec<i128>,
    draw: impl FnOnce(&mut Source) -> Result<T, Reject>,
) -> Option<T> {
    let mut source = Source::new(&[]);
    source.start(Guide::Values(choices).into(), Keep::Log);
    panics::catch(|| draw(&mut source)).ok()?.ok()
}

/// Like [`given`], with random choices that depend only on `index` and on the distributions.
pub(super) fn sample<T>(
    index: u64,
    draw: impl FnOnce(&mut Source) -> Result<T, Reject>,
) -> Option<T> {
    let mut source = Source::new(&[]);
    // Small values are wanted, so each seed is that of one of the first cases of a different run.
    source.start_random(CaseSeed::new(index, index % 24, 0));
    panics::catch(|| draw(&mut source)).ok()?.ok()
}
