//! Builds the schema of a type, by probing its `Deserialize` impl from the outside in.
//!
//! Some places can only be reached past valid values, as the second element of a tuple is. In a recursive type, such a
//! value may not be known yet. The node then *waits* for the node that lacks an example, and is learnt again once that
//! has one.

mod examples;
mod guesses;
mod hidden;
mod likeness;
mod lists;
mod records;
mod scalars;
mod unknown;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::mem;
use std::panic::Location;

use ::serde::de::DeserializeOwned;

use super::generate::{Checks, Generator, sample};
use super::probe::{Place, is_anything, is_struct};
use super::schema::{Node, NodeId, ROOT, Schema, Shape};
use super::trace::{Complaint, Request};
use super::value::{self, Value};
use crate::panics;
use crate::strategy::BoxedStrategy;
use guesses::{Guess, VariantCounts};

/// A place that lies deeper than this in the input is not learnt, so that the stack cannot overflow.
const MAX_DEPTH: usize = 100;
/// No further places are learnt once the schema has this many nodes.
const MAX_NODES: usize = 20_000;
/// A buffered type is taken to be recursive if it lies within this many types that say they expect
/// the same as it does.
const MAX_LOOKALIKES: usize = 3;
/// The same as [`MAX_LOOKALIKES`] for lists and maps, which are often nested without being recursive.
const MAX_NESTED_COLLECTIONS: usize = 8;
/// The most times that a type is learnt again with corrections.
const MAX_RELEARNINGS: usize = 3;
/// The number of whole values that are tried to find the nodes that need checking.
const CALIBRATION_TRIES: u64 = 48;
/// Once a value that is drawn for calibration has used this many choices, its remaining collections
/// are kept short.
const LARGE_SAMPLE: usize = 150;

/// The type that is being learnt.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    deserialize: fn(&Value),
    /// Returns the `Debug` text of the type's value for an input, or `None` if the type refuses it.
    describe: fn(&Value) -> Option<String>,
}

impl Subject {
    pub fn of<T: DeserializeOwned + Debug>() -> Self {
        Self {
            deserialize: |input| drop(value::deserialize::<T>(input)),
            describe: |input| Some(format!("{:?}", value::deserialize::<T>(input).ok()?)),
        }
    }
}

/// What the user has passed to `FromSerde::strings` and `FromSerde::names`.
#[derive(Clone, Default)]
pub(super) struct Hints {
    pub strings: Vec<BoxedStrategy<String>>,
    pub names: Vec<String>,
}

/// A key by which a type that has been learnt at one place is recognised at another.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// The name of the type, and for one of serde's helper types, which share names, the field that it reads.
    Named(&'static str, String),
    /// What a buffered type expects, and how it reacts to a few fixed values: whether it accepts each, and what it
    /// complains of.
    Behaviour(Vec<String>, Vec<(bool, Vec<Complaint>)>),
}

/// The wrong guesses of an earlier attempt to learn the type, which the next attempt avoids.
#[derive(Default, PartialEq)]
struct Corrections {
    variant_counts: VariantCounts,
    /// The paths of the places that only resemble a type around them, as `Page<u8>` does in `Page<Page<u8>>`.
    distinct_paths: HashSet<String>,
}

/// The state of one attempt to learn a type.
struct Learner<'a> {
    schema: Schema,
    subject: Subject,
    hints: &'a Hints,
    known: HashMap<Identity, Vec<NodeId>>,
    /// The nodes that are being learnt, each inside the one before.
    open: Vec<NodeId>,
    /// For each node that could not be learnt in full, the nodes whose examples it lacked.
    waiting: HashMap<NodeId, Vec<NodeId>>,
    /// The nodes whose examples were needed, and missing, while learning the current node.
    lacked: Vec<NodeId>,
    /// The records whose type does not list its fields, and which have not yet been searched for hidden ones.
    unlisted: Vec<NodeId>,
    guesses: Vec<Guess>,
    /// Each buffered place that was treated as a recursion into an enclosing type, with the node of
    /// that type. The node was not complete at the time, so the guess is checked afterwards.
    recursions: Vec<(NodeId, Place)>,
    corrections: Corrections,
}

/// Learns the schema of `subject`. It starts again, a few times at most, if it finds that it has
/// guessed wrongly.
pub(super) fn schema(subject: Subject, hints: &Hints) -> Schema {
    panics::install();
    let mut learner = Learner::run(subject, hints, Corrections::default());
    for _ in 0..MAX_RELEARNINGS {
        let corrections = Corrections {
            variant_counts: learner.raised_variant_counts(),
            distinct_paths: learner.distinct_paths(),
        };
        if corrections == learner.corrections {
            break;
        }
        learner = Learner::run(subject, hints, corrections);
    }
    learner.calibrate();
    learner.schema
}

impl<'a> Learner<'a> {
    /// Learns the whole type once.
    fn run(subject: Subject, hints: &'a Hints, corrections: Corrections) -> Self {
        let mut learner = Self {
            schema: Schema::default(),
            subject,
            hints,
            known: HashMap::new(),
            open: Vec::new(),
            waiting: HashMap::new(),
            lacked: Vec::new(),
            unlisted: Vec::new(),
            guesses: Vec::new(),
            recursions: Vec::new(),
            corrections,
        };
        learner.learn(Place::root(subject.deserialize));
        while learner.resume() || learner.find_hidden_fields() {}
        learner
    }

    /// Returns the node for the type at `place`, and learns it unless it is known.
    fn learn(&mut self, place: Place) -> NodeId {
        if place.depth() > MAX_DEPTH || self.schema.nodes.len() > MAX_NODES {
            return self.push(&place, Shape::NOTHING);
        }
        let identity = identity(&place);
        let known = identity.as_ref().and_then(|identity| self.known.get(identity));
        let same =
            known.into_iter().flatten().copied().find(|&node| self.is_same_type(node, &place));
        if let Some(node) = same.filter(|node| place.reader.is_none() && self.open.contains(node)) {
            self.recursions.push((node, place.clone()));
        }
        if let Some(node) = same.or_else(|| self.lookalike_around(&place)) {
            self.schema[node].is_shared = true;
            return node;
        }
        let node = self.push(&place, Shape::NOTHING);
        if let Some(identity) = identity {
            self.known.entry(identity).or_default().push(node);
        }
        self.fill(node);
        node
    }

    /// Returns the enclosing node that the buffered `place` is taken to be a recursion into, or
    /// `None` unless several enclosing nodes expect the same as `place`. Without this, a recursive
    /// type whose complaints differ at each level would be learnt again and again.
    fn lookalike_around(&self, place: &Place) -> Option<NodeId> {
        let most = if place.expected.iter().all(|text| is_collection(text)) {
            MAX_NESTED_COLLECTIONS
        } else {
            MAX_LOOKALIKES
        };
        let is_alike = |node: &NodeId| {
            place.reader.is_none() && self.schema[*node].place.expected == place.expected
        };
        self.open.iter().copied().filter(is_alike).nth(most - 1)
    }

    /// Learns the shape of `node`, and looks for an example.
    fn fill(&mut self, node: NodeId) {
        let place = self.schema[node].place.clone();
        let outer = mem::take(&mut self.lacked);
        self.open.push(node);
        self.schema[node].shape = self.shape(&place);
        self.open.pop();
        self.waiting.insert(node, mem::replace(&mut self.lacked, outer));
        self.find_example(node);
    }

    fn shape(&mut self, place: &Place) -> Shape {
        let arms = match place.requests.first() {
            Some(Request::Option) => {
                // The content has the option's reader, and so no identity of its own.
                let content = self.push(&place.content(), Shape::NOTHING);
                self.fill(content);
                return Shape::Option(content);
            }
            Some(Request::Unit) => return Shape::Constant(Value::Unit),
            Some(Request::Bool) => return Shape::Bool,
            Some(&Request::Tuple(len)) => return self.tuple(place, len),
            Some(&Request::Scalar(domain)) => self.scalars(place, domain),
            Some(Request::Text) => self.strings(place),
            Some(Request::List) => self.lists(place),
            Some(&Request::Struct(fields)) => self.records(place, Some(fields)),
            Some(&Request::Enum(variants)) => self.variants(place, variants),
            Some(Request::Bytes) => self.bytes(place).unwrap_or_else(|| self.unknown(place)),
            Some(Request::Any | Request::Map | Request::Identifier) | None => self.unknown(place),
        };
        match arms[..] {
            // A record stays a node of its own, since hidden fields may be added to it.
            [only] if self.schema[only].shape.is_leaf() && !self.schema[only].is_checked.get() => {
                self.schema[only].shape.clone()
            }
            _ => Shape::OneOf(arms),
        }
    }

    /// Adds a node that has no example yet.
    fn push(&mut self, place: &Place, shape: Shape) -> NodeId {
        let node = Node {
            shape,
            place: place.clone(),
            example: None,
            is_checked: Cell::new(false),
            is_shared: false,
        };
        self.schema.nodes.push(node);
        self.schema.nodes.len() - 1
    }

    /// Adds a node for some of the values that `place` accepts, and looks for an example.
    fn arm(&mut self, place: &Place, shape: Shape) -> NodeId {
        let node = self.push(place, shape);
        self.find_example(node);
        node
    }

    /// The example of `node`. If it has none, the node that is being learnt waits for it.
    fn example(&mut self, node: NodeId) -> Option<Value> {
        let example = self.schema[node].example.clone();
        if example.is_none() {
            self.lacked.push(node);
        }
        example
    }

    /// The random value of `node` with this `index`, as [`sample`] numbers them. The type may refuse it.
    fn sample(&self, node: NodeId, index: u64, checks: Checks) -> Option<Value> {
        let generator = Generator {
            schema: &self.schema,
            strings: &self.hints.strings,
            place: Location::caller(),
            checks,
            large_from: Cell::new(LARGE_SAMPLE),
            nested_bytes: Cell::new(0),
        };
        sample(index, |source| generator.unchecked(node, source))
    }

    /// Continues to learn each node that was waiting for an example which has since been found.
    /// Returns true if any node got further.
    fn resume(&mut self) -> bool {
        let mut has_advanced = false;
        for (node, _) in self.schema.reachable(|_| true).into_iter().rev() {
            let lacked = self.waiting.get(&node).map_or(&[][..], Vec::as_slice);
            if lacked.iter().any(|&part| self.schema.has_example(part)) {
                self.fill(node);
                has_advanced = true;
            } else {
                has_advanced |= self.find_example(node);
            }
        }
        has_advanced
    }

    /// Draws some whole inputs, and marks as checked each node whose value makes the type refuse
    /// one. The marks change only how soon a refusal is noticed, and not what choices mean, so they
    /// may depend on the random distributions.
    fn calibrate(&self) {
        let root = &self.schema[ROOT];
        for index in (1..=CALIBRATION_TRIES).filter(|_| root.example.is_some()) {
            if !self
                .sample(ROOT, index, Checks::Marked)
                .is_some_and(|value| root.place.accepts(value))
            {
                self.sample(ROOT, index, Checks::All);
            }
        }
    }
}

/// The identity of the type at `place`, or `None` if what it accepts may depend on the rest of the input.
fn identity(place: &Place) -> Option<Identity> {
    if let Some(reader) = place.reader {
        let is_helper = reader.type_name.contains("::__");
        let field = if is_helper {
            place.path_from(place.depth().saturating_sub(2))
        } else {
            String::new()
        };
        return reader.is_stateless.then_some(Identity::Named(reader.type_name, field));
    }
    let probes = [
        Value::Unit,
        Value::text("?"),
        Value::Unsigned(0),
        Value::List(vec![Value::poison()]),
        Value::Map(Vec::new()),
        Value::Map(vec![(Value::Unsigned(0), Value::poison())]),
        Value::Map(vec![(Value::text("?"), Value::poison())]),
    ];
    let behaviour = probes.into_iter().map(|value| {
        let mut verdict = place.probe(value);
        // Other complaints may come from the types around the place, or be signs of acceptance, and so differ from
        // place to place.
        verdict.complaints.retain(|complaint| match complaint {
            Complaint::Poison(text) => !is_anything(text),
            Complaint::Missing(_) | Complaint::Variant(_) => true,
            Complaint::Content(_) | Complaint::Other(_) => matches!(&place.expected[..], [only] if !is_struct(only) && !is_anything(only) && !is_collection(only)),
            Complaint::Kind(_) | Complaint::Length(..) | Complaint::Duplicate(_) => false,
        });
        (verdict.is_accepted, verdict.complaints)
    });
    Some(Identity::Behaviour(place.expected.clone(), behaviour.collect()))
}

/// Whether a type whose errors say that it expects `expected` is a list or a map.
fn is_collection(expected: &str) -> bool {
    expected == "a sequence" || expected == "a map"
}
