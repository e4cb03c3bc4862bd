//! Learns enums, and places whose type has not said which kind of value it wants.
//!
//! Such a type is learnt from its errors. Poison makes it, or each variant of an untagged enum, say
//! what it expects. A kind of value is worth learning if it causes fewer complaints about its kind
//! than poison does.

use super::Learner;
use super::guesses::{ASSUMED_VARIANTS, Guess, MAX_VARIANTS};
use crate::bridges::serde::probe::{Place, is_struct};
use crate::bridges::serde::schema::{Field, NodeId, Presence, Shape};
use crate::bridges::serde::trace::{Complaint, Request};
use crate::bridges::serde::value::{Value, domain_of};
use crate::choice::Domain;

/// What the visitor of an enum's tag says that it expects.
pub(super) const TAG: &str = "variant identifier";
/// What serde's buffer says that it expects for an enum without a tag.
const ENUM: &str = "string or map";
/// The texts with which a type says that it expects exactly one kind of value, other than a number.
const PLAIN: [&str; 6] = [TAG, ENUM, "a boolean", "a string", "a sequence", "a map"];

impl Learner<'_> {
    /// The arms for all the kinds of value that `place` accepts, simplest first.
    pub(super) fn unknown(&mut self, place: &Place) -> Vec<NodeId> {
        let expects = |text: &str| place.expected.iter().any(|expected| expected == text);
        let is_open =
            place.expected.is_empty() || !place.expected.iter().all(|text| is_plain(text));
        let reads_kind = |value| is_open && has_reader(place, value);
        let reads = |value: Value| is_open && place.accepts(value.clone()) || reads_kind(value);
        let mut arms = Vec::new();
        if !matches!(place.requests.first(), Some(Request::Map)) {
            if place.accepts(Value::Unit) {
                arms.push(self.arm(place, Shape::Constant(Value::Unit)));
            }
            if expects("a boolean") || reads(Value::Bool(true)) {
                arms.push(self.arm(place, Shape::Bool));
            }
            let mut domains =
                Vec::from_iter(place.expected.iter().filter_map(|text| domain_named(text)));
            if domains.is_empty() {
                domains.extend(reads(Value::Signed(1)).then(domain_of::<i64>));
                domains.extend(reads(Value::Float(0.5)).then(domain_of::<f64>));
            }
            domains.dedup();
            domains.into_iter().for_each(|domain| arms.extend(self.scalars(place, domain)));
            arms.retain(|&arm| self.schema.has_example(arm));
            if expects("a string") || reads(Value::text("?")) {
                let strings = self.strings(place);
                if strings.is_empty() && expects("a string") {
                    // The user is warned of an arm without values.
                    arms.push(self.push(place, Shape::NOTHING));
                }
                arms.extend(strings);
            }
            if expects(TAG) || expects(ENUM) {
                arms.extend(self.unlisted_variants(place, expects(TAG)));
            }
            // Serde's buffer shows an empty list to a tuple variant as a unit.
            if expects("a sequence")
                || expects("tuple variant")
                || reads_kind(Value::List(Vec::new()))
            {
                arms.extend(self.lists(place));
            }
        }
        let empty = place.probe(Value::Map(Vec::new()));
        let lacks_field =
            empty.complaints.iter().any(|complaint| matches!(complaint, Complaint::Missing(_)));
        if lacks_field || place.expected.iter().any(|text| is_struct(text)) {
            arms.extend(self.records(place, None));
        }
        if expects("a map")
            || (!lacks_field || empty.is_accepted) && reads_kind(Value::Map(Vec::new()))
        {
            let shape = self.map(place);
            arms.push(self.arm(place, shape));
        }
        arms
    }

    /// The arms for the variants of an enum that have these `names`.
    pub(super) fn variants(&mut self, place: &Place, names: &[&str]) -> Vec<NodeId> {
        names.iter().map(|name| self.variant(place, Value::text(name))).collect()
    }

    fn variant(&mut self, place: &Place, key: Value) -> NodeId {
        if matches!(key, Value::Text(_)) && place.accepts(key.clone()) {
            return self.arm(place, Shape::Constant(key));
        }
        let node = self.learn(place.last_entry(&[], &key));
        self.arm(place, Shape::Record(vec![Field { key, node, presence: Presence::Always }]))
    }

    /// The arms for an enum that has not listed its variants, or if `is_tag` for its tag. The error about an unknown
    /// variant lists them. An enum with `#[serde(other)]` makes no such error, but accepts a variant's index as its name.
    fn unlisted_variants(&mut self, place: &Place, is_tag: bool) -> Vec<NodeId> {
        let verdict = place.probe(Value::text("?"));
        let mut keys = Vec::new();
        for complaint in &verdict.complaints {
            if let Complaint::Variant(names) = complaint {
                keys.extend(names.iter().map(|name| Value::text(name)));
            }
        }
        let mut is_guessed = false;
        if keys.is_empty() && verdict.is_accepted {
            let is_other =
                |&index: &u128| place.probe(Value::Unsigned(index)).variant == verdict.variant;
            let other =
                (0..MAX_VARIANTS).take_while(|_| is_tag && place.reader.is_some()).find(is_other);
            let guess = self
                .corrections
                .variant_counts
                .get(&place.path())
                .copied()
                .unwrap_or(ASSUMED_VARIANTS);
            keys.extend((0..other.unwrap_or(guess)).chain([MAX_VARIANTS]).map(Value::Unsigned));
            is_guessed = other.is_none();
        }
        let arm = |key| {
            if is_tag { self.arm(place, Shape::Constant(key)) } else { self.variant(place, key) }
        };
        let arms = Vec::from_iter(keys.into_iter().map(arm));
        if let (true, Some(&node), Some(&other)) = (is_guessed, self.open.last(), arms.last()) {
            self.guesses.push(Guess { node, other, is_tag });
        }
        arms
    }
}

/// Whether a type whose errors say that it expects `expected` is known to read only one kind of
/// value.
fn is_plain(expected: &str) -> bool {
    domain_named(expected).is_some()
        || is_struct(expected)
        || expected.starts_with("unit")
        || PLAIN.contains(&expected)
}

/// Whether some type at `place` reads the kind of `value`, though it may refuse this very value. Structs do not count, since
/// they read lists and maps too, and are learnt as records.
fn has_reader(place: &Place, value: Value) -> bool {
    let is_about_kind = |complaint: &&Complaint| match complaint {
        Complaint::Kind(text) => !is_struct(text),
        other => matches!(other, Complaint::Variant(_)),
    };
    let refusals = place.probe(value).complaints.iter().filter(is_about_kind).count();
    let types = place.expected.iter().filter(|text| !is_struct(text)).count();
    refusals < types || refusals == 0 && place.expected.is_empty()
}

/// The domain of the number or character type whose errors say that it expects `expected`, or
/// `None` for any other type.
fn domain_named(expected: &str) -> Option<Domain> {
    Some(match expected.strip_prefix("a nonzero ").unwrap_or(expected) {
        "u8" => domain_of::<u8>(),
        "u16" => domain_of::<u16>(),
        "u32" => domain_of::<u32>(),
        "u64" | "usize" => domain_of::<u64>(),
        "i8" => domain_of::<i8>(),
        "i16" => domain_of::<i16>(),
        "i32" => domain_of::<i32>(),
        "i64" | "isize" => domain_of::<i64>(),
        "f32" => domain_of::<f32>(),
        "f64" => domain_of::<f64>(),
        "a character" => domain_of::<char>(),
        _ => return None,
    })
}
