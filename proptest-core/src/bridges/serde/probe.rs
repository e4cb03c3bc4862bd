//! Tries one value at one place in a type's input, and tells whether the type accepted it there.
//!
//! The rest of the input need not be valid. If the type reads the place straight from our
//! deserializer, the place itself is watched, and the trace has its result. If serde has buffered
//! it, only a place further out can be watched. The value is then followed by a deliberate mistake,
//! such as a duplicate field. If the type reports that mistake, it has got past the value, and so
//! has accepted it.

use std::rc::Rc;

use super::trace::{self, Complaint, Reader, Request, Trace};
use super::value::Value;
use crate::panics;

/// A key that no struct has.
pub(super) const FOREIGN_KEY: &str = "?";

/// A place in the input of the type that is being generated, with as much of the input around it as is needed to reach
/// it.
#[derive(Clone)]
pub(super) struct Place {
    /// Deserialises the whole type from a value, and drops the result.
    deserialize: fn(&Value),
    /// The steps from the whole input to this place.
    steps: Vec<Rc<Step>>,
    /// The number of steps that lead to the watched value.
    watched: usize,
    /// The number of steps that lead to the value that is watched for the enclosing place.
    watched_outside: usize,
    sign: Sign,
    /// The errors that arise whatever is put here, because an enclosing untagged enum tries its other variants.
    noise: Vec<Complaint>,
    /// What the other variants of an enclosing untagged enum say that they expect here. A variant
    /// that takes any map reads this place too.
    expected_by_others: Vec<String>,
    /// True if an enclosing untagged enum has a variant that takes any value. That variant reads
    /// this place whenever the others have failed.
    has_fallback: bool,
    /// The type that reads this place, or `None` if serde has buffered it.
    pub reader: Option<Reader>,
    /// What the `reader` asks for here, outermost first.
    pub requests: Vec<Request>,
    /// How each type that reads this place describes what it expects. An untagged enum has one for each variant.
    pub expected: Vec<String>,
}

/// A step from a value to one of its parts.
pub(super) enum Step {
    /// To the content of an option.
    Some,
    /// To the element of a list that follows the given elements.
    Element(Vec<Value>),
    /// To the value of `key` in a map that begins with the entries `before`.
    Entry { before: Vec<(Value, Value)>, key: Value },
    /// To the only key of a map.
    Key,
}

/// The evidence that the type has accepted the value at a buffered place.
#[derive(Clone)]
enum Sign {
    /// The watched value is accepted.
    Success,
    /// The entry of the step with this index is repeated, and the type complains of that.
    Duplicate(usize),
    /// The type complains that the list of the step with the index `step` has only `len` elements, or else the `outer` sign
    /// is seen.
    Length { step: usize, len: usize, outer: Box<Sign> },
    /// The key or element of the step with this index is followed by poison, and the type complains of that.
    Poison(usize),
}

/// How the type reacted to one value at a place.
pub(super) struct Verdict {
    pub is_accepted: bool,
    /// The errors that the value caused, among them those that an untagged enum discarded.
    pub complaints: Vec<Complaint>,
    /// A hash of the enum variant that the watched value became, or `None` if it was refused.
    pub variant: Option<u64>,
}

impl Place {
    /// The place of the whole input of the type that `deserialize` reads.
    pub fn root(deserialize: fn(&Value)) -> Self {
        let root = Self {
            deserialize,
            steps: Vec::new(),
            watched: 0,
            watched_outside: 0,
            sign: Sign::Success,
            noise: Vec::new(),
            has_fallback: false,
            expected_by_others: Vec::new(),
            reader: None,
            requests: Vec::new(),
            expected: Vec::new(),
        };
        root.examined()
    }

    /// The place of a field, after the entries `before`.
    pub fn field(&self, before: &[(Value, Value)], key: &Value) -> Self {
        let at = |key| {
            self.part(Step::Entry { before: before.to_vec(), key }, Sign::Duplicate(self.depth()))
        };
        let mut field = at(key.clone());
        if self.expected.len() > 1 && field.expected.len() > 1 {
            let expected_by_others = at(Value::text(FOREIGN_KEY)).expected;
            field.discount(&expected_by_others);
            field.expected_by_others.extend(expected_by_others);
        }
        field
    }

    /// The place of the last value of a map or an enum, which is accepted if the whole is.
    pub fn last_entry(&self, before: &[(Value, Value)], key: &Value) -> Self {
        self.part(Step::Entry { before: before.to_vec(), key: key.clone() }, self.sign.clone())
    }

    /// The place of the element that follows `before` in a list.
    pub fn element(&self, before: &[Value]) -> Self {
        self.part(
            Step::Element(before.to_vec()),
            Sign::Length {
                step: self.depth(),
                len: before.len() + 1,
                outer: Box::new(self.sign.clone()),
            },
        )
    }

    /// Like [`element`](Self::element), in a collection that may refuse the list for being too short.
    pub fn early_element(&self, before: &[Value]) -> Self {
        self.part(Step::Element(before.to_vec()), Sign::Poison(self.depth()))
    }

    pub fn key(&self) -> Self {
        let mut key = self.part(Step::Key, Sign::Poison(self.depth()));
        // In an untagged enum, the structs and enums beside the map read the key too.
        if key.expected.iter().any(|text| !text.ends_with(" identifier")) {
            key.expected.retain(|text| !text.ends_with(" identifier"));
        }
        key
    }

    /// The place of the content of the option that is asked for here. The same value stays watched, since the type
    /// may validate the option as a whole.
    pub fn content(&self) -> Self {
        let mut content = self.clone();
        content.steps.push(Rc::new(Step::Some));
        content.requests.remove(0);
        content
    }

    /// The place one `step` further in. `sign` is used if serde buffers it.
    fn part(&self, step: Step, sign: Sign) -> Self {
        let steps = [&self.steps[..], &[Rc::new(step)]].concat();
        let part = Self {
            steps,
            watched_outside: self.watched,
            noise: Vec::new(),
            reader: None,
            requests: Vec::new(),
            ..self.clone()
        };
        if self.reader.is_some() {
            let direct =
                Self { watched: part.depth(), sign: Sign::Success, ..part.clone() }.examined();
            if direct.reader.is_some_and(|reader| !is_buffer(reader.type_name)) {
                return direct;
            }
        }
        let mut buffered = Self { sign, ..part }.examined();
        if buffered.expected == self.expected_by_others {
            buffered.expected.clear();
        }
        buffered.discount(&self.expected_by_others);
        buffered.has_fallback = self.may_fall_back();
        if buffered.has_fallback {
            let fallbacks =
                Vec::from_iter(buffered.expected.iter().filter(|text| is_anything(text)).cloned());
            buffered.discount(&fallbacks);
            buffered.expected.dedup_by(|text, other| text == other && is_anything(text));
        }
        buffered
    }

    /// Removes `expected_by_others` from the texts that are expected here, unless that would leave none.
    fn discount(&mut self, expected_by_others: &[String]) {
        let rest = without(self.expected.clone(), expected_by_others);
        if !rest.is_empty() {
            self.expected = rest;
        }
    }

    /// Probes this place with poison, and records what the type asks for and expects here.
    fn examined(self) -> Self {
        let Trace { reader, requests, complaints, .. } = self.run(&Value::poison());
        let mut expected = Vec::new();
        let mut noise = Vec::new();
        for complaint in complaints {
            match complaint {
                Complaint::Poison(text) => expected.push(text),
                // A type that ignores the poison goes on to the deliberate duplicate. That
                // complaint is the sign of acceptance, so it must not count as noise.
                Complaint::Duplicate(_) if expected.is_empty() => {}
                other => noise.push(other),
            }
        }
        if self.watched < self.depth() {
            return Self { expected, noise, ..self };
        }
        Self { expected, reader, requests, ..self }
    }

    /// Whether an untagged enum here or further out has a variant that takes any value.
    pub fn may_fall_back(&self) -> bool {
        self.has_fallback
            || self.expected.len() > 1 && self.expected.iter().any(|text| is_anything(text))
    }

    pub fn depth(&self) -> usize {
        self.steps.len()
    }

    pub fn accepts(&self, value: Value) -> bool {
        self.probe(value).is_accepted
    }

    /// Tries `value` at this place. A panic counts as a refusal.
    pub fn probe(&self, value: Value) -> Verdict {
        let Trace { complaints, variant, .. } = self.run(&value);
        let complaints = without(complaints, &self.noise);
        Verdict {
            is_accepted: self.shows(&self.sign, &value, variant.is_some(), &complaints),
            complaints,
            variant,
        }
    }

    /// Gives the field at this place `value`, repeats the field, and returns the names in the
    /// resulting "duplicate field" errors. The list is empty if the type refuses the value, or
    /// allows the duplicate.
    pub fn repeated_names(&self, value: Value) -> Vec<&'static str> {
        let mut repeated = self.clone();
        if self.reader.is_some() {
            // The record around the field is watched instead, so that deserialising goes on after the field.
            repeated.sign = Sign::Duplicate(self.depth() - 1);
            repeated.watched = self.watched_outside;
        }
        let name =
            |complaint| if let Complaint::Duplicate(name) = complaint { Some(name) } else { None };
        repeated.probe(value).complaints.into_iter().filter_map(name).collect()
    }

    /// Whether the probe of `value`, which caused these `complaints`, shows `sign`. `is_success` is
    /// true if that probe's watched value was accepted.
    fn shows(
        &self,
        sign: &Sign,
        value: &Value,
        is_success: bool,
        complaints: &[Complaint],
    ) -> bool {
        match sign {
            Sign::Success => is_success,
            Sign::Duplicate(_) => {
                complaints.iter().any(|complaint| matches!(complaint, Complaint::Duplicate(_)))
            }
            Sign::Poison(_) => {
                complaints.iter().any(|complaint| matches!(complaint, Complaint::Poison(_)))
            }
            Sign::Length { step, len, outer } => {
                let is_short = |complaint: &&Complaint| matches!(complaint, Complaint::Length(found, text) if found == len && needs_more(text, *len));
                let count = complaints.iter().filter(is_short).count();
                // A tuple inside `value` may complain of the same length, but would still do so in a longer list.
                let count_if_longer = || {
                    let longer = Self { sign: Sign::Poison(*step), ..self.clone() };
                    without(longer.run(value).complaints, &self.noise)
                        .iter()
                        .filter(is_short)
                        .count()
                };
                count > 0 && count_if_longer() < count
                    || self.shows(outer, value, is_success, complaints)
            }
        }
    }

    fn run(&self, value: &Value) -> Trace {
        let input = self.input_around(value.clone());
        trace::record(|| drop(panics::catch(|| (self.deserialize)(&input))))
    }

    /// Builds the whole input that has `value` at this place.
    fn input_around(&self, value: Value) -> Value {
        let watch = |depth, value| {
            if depth == self.watched { Value::Watched(Box::new(value)) } else { value }
        };
        let whole = self.steps.iter().enumerate().rev().fold(value, |part, (index, step)| {
            let part = watch(index + 1, part);
            match &**step {
                Step::Some => Value::Some(Box::new(part)),
                Step::Element(before) => {
                    let poison = self.sign.adds_at(index).then(Value::poison);
                    Value::List(before.iter().cloned().chain([part]).chain(poison).collect())
                }
                Step::Key => Value::Map(vec![(part, Value::poison())]),
                Step::Entry { before, key } => {
                    let repeat = self.sign.adds_at(index).then(|| (key.clone(), Value::Unit));
                    Value::Map(
                        before.iter().cloned().chain([(key.clone(), part)]).chain(repeat).collect(),
                    )
                }
            }
        });
        watch(0, whole)
    }

    /// The names of the fields and variants that lead here, such as `lines[0].price`. It is empty for the root.
    pub fn path(&self) -> String {
        self.path_from(0)
    }

    /// Like [`path`](Self::path), without the steps before `depth`.
    pub fn path_from(&self, depth: usize) -> String {
        let label = |step: &Rc<Step>| match &**step {
            Step::Some => String::new(),
            Step::Element(before) => format!("[{}]", before.len()),
            Step::Entry { key: Value::Text(name), .. } if !name.is_empty() => format!(".{name}"),
            Step::Entry { .. } => "[..]".to_owned(),
            Step::Key => ".<key>".to_owned(),
        };
        String::from_iter(self.steps[depth..].iter().map(label)).trim_start_matches('.').to_owned()
    }
}

impl Sign {
    /// Whether this sign needs a mistake to be added after the part that the step at `index` leads to.
    fn adds_at(&self, index: usize) -> bool {
        match self {
            Self::Duplicate(step) | Self::Poison(step) => *step == index,
            Self::Length { outer, .. } => outer.adds_at(index),
            Self::Success => false,
        }
    }
}

/// Whether a type that refuses a list of `len` elements, saying that it expects `expected`, is a
/// tuple that needs more elements.
pub(super) fn needs_more(expected: &str, len: usize) -> bool {
    let mut numbers = expected.split(' ').filter_map(|word| word.parse::<usize>().ok());
    !is_struct(expected) && numbers.next_back().is_none_or(|wanted| wanted > len)
}

/// Whether a type whose errors say that it expects `expected` is a struct or a tagged enum. Both
/// are maps with known keys.
pub(super) fn is_struct(expected: &str) -> bool {
    ["struct ", "internally tagged enum ", "adjacently tagged enum "]
        .iter()
        .any(|start| expected.starts_with(start))
}

/// Whether a type whose errors say that it expects `expected` takes any value, as
/// `serde_json::Value` does.
pub(super) fn is_anything(expected: &str) -> bool {
    expected.starts_with("any ")
}

/// Whether `type_name` is that of the buffer into which serde reads what it cannot deserialise yet.
fn is_buffer(type_name: &str) -> bool {
    type_name.starts_with("serde")
        && type_name.split('<').next().is_some_and(|path| path.ends_with("::Content"))
}

/// Returns `items` with one equal element removed for each of `others`.
pub(super) fn without<T: PartialEq>(mut items: Vec<T>, others: &[T]) -> Vec<T> {
    for other in others {
        if let Some(index) = items.iter().position(|item| item == other) {
            items.remove(index);
        }
    }
    items
}
