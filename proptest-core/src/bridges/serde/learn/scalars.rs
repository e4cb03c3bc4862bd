//! Learns which numbers, characters and strings a place accepts.

use std::collections::BTreeSet;

use super::Learner;
use crate::bridges::serde::formats::FORMATS;
use crate::bridges::serde::generate::{given, scalar};
use crate::bridges::serde::probe::Place;
use crate::bridges::serde::schema::{NodeId, Shape};
use crate::bridges::serde::trace::Complaint;
use crate::bridges::serde::value::Value;
use crate::choice::{Domain, Kind};
use crate::strategy::Strategy;

/// If a type accepts at most this many of the numbers tried, with gaps between them, it is taken to accept no others.
const MAX_SCATTERED: usize = 64;
/// Strings that match no format. A type that accepts all of these is taken to accept nearly any
/// string.
const ODD_STRINGS: [&str; 2] = ["?!", "é 世,"];
/// Strings that are tried on a type that accepts no format, besides those that its errors mention.
const COMMON_WORDS: [&str; 12] =
    ["", "*", "true", "false", "info", "debug", "error", "GET", "POST", "UTC", "MIT", "text/plain"];

impl Learner<'_> {
    /// The arms for the numbers or characters of `domain` that `place` accepts.
    pub(super) fn scalars(&mut self, place: &Place, domain: Domain) -> Vec<NodeId> {
        let accepts = |key| place.accepts(scalar(&domain, key));
        let landmarks =
            [domain.min, domain.max, domain.simplest(), key_of(&domain, 1), key_of(&domain, 101)];
        if landmarks.into_iter().all(accepts) {
            return vec![self.arm(place, Shape::Scalar(domain))];
        }
        // Keys are compared as signed numbers, which leaves out the upper half of `u128`.
        let domain =
            Domain { max: if domain.max < domain.min { i128::MAX } else { domain.max }, ..domain };
        let refusals =
            landmarks.into_iter().flat_map(|key| place.probe(scalar(&domain, key)).complaints);
        let tried = candidates(&domain, &words(refusals));
        let accepted = Vec::from_iter((0..tried.len()).filter(|&index| accepts(tried[index])));
        let (Some(&first), Some(&last)) = (accepted.first(), accepted.last()) else {
            return Vec::new();
        };
        let has_gaps = last - first >= accepted.len();
        if has_gaps && accepted.len() <= MAX_SCATTERED && !matches!(domain.kind, Kind::Float(_)) {
            let mut keys = Vec::from_iter(accepted.into_iter().map(|index| tried[index]));
            keys.sort_by_key(|&key| domain.rank(key));
            return keys
                .into_iter()
                .map(|key| self.arm(place, Shape::Constant(scalar(&domain, key))))
                .collect();
        }
        let min = boundary(tried[first], tried[first.saturating_sub(1)], accepts);
        let max = boundary(tried[last], *tried.get(last + 1).unwrap_or(&tried[last]), accepts);
        let arm = self.arm(place, Shape::Scalar(Domain { min, max, ..domain }));
        if has_gaps {
            self.schema[arm].is_checked.set(true);
        }
        vec![arm]
    }

    /// The arms for the strings that `place` accepts.
    pub(super) fn strings(&mut self, place: &Place) -> Vec<NodeId> {
        let accepts = |text: &str| place.accepts(Value::text(text));
        if ODD_STRINGS.into_iter().all(accepts) {
            return vec![self.arm(place, Shape::Text)];
        }
        let users = self.hints.strings.iter().enumerate().filter(|(_, strings)| {
            given(Vec::new(), |source| strings.generate(source)).is_some_and(|text| accepts(&text))
        });
        let mut shapes = Vec::from_iter(users.map(|(index, _)| Shape::UsersText(index)));
        let formats =
            FORMATS.iter().filter(|format| format.samples().iter().any(|text| accepts(text)));
        shapes.extend(formats.copied().map(Shape::Formatted));
        let mut arms = Vec::from_iter(shapes.into_iter().map(|shape| self.arm(place, shape)));
        arms.retain(|&arm| self.schema.has_example(arm));
        arms.iter().for_each(|&arm| self.schema[arm].is_checked.set(true));

        // A type that accepts any word would also accept each word of its own errors.
        if !accepts("qzx") {
            let mut known = words(place.probe(Value::text(ODD_STRINGS[0])).complaints);
            known.extend(place.expected.iter().flat_map(|expected| words_of(expected)));
            known.extend(self.hints.names.iter().cloned().chain(COMMON_WORDS.map(str::to_owned)));
            let mut seen = BTreeSet::new();
            for word in known {
                if seen.insert(word.clone()) && accepts(&word) {
                    arms.push(self.arm(place, Shape::Constant(Value::Text(word))));
                }
            }
        }
        arms
    }
}

/// The choice of `domain` that stands for `number`, or the nearest one.
fn key_of(domain: &Domain, number: i128) -> i128 {
    domain.fit(domain.value_at(number))
}

/// The choices of `domain` that are worth trying on a type that validates its number, in ascending
/// order. `mentioned` are the words of the type's errors, which often give its limits.
fn candidates(domain: &Domain, mentioned: &[String]) -> Vec<i128> {
    let mentioned = mentioned
        .iter()
        .flat_map(|word| word.split(".."))
        .filter_map(|word| word.trim_matches('=').parse().ok());
    let powers =
        (0..127).map(|exponent| 1 << exponent).chain((0..38).map(|exponent| 10i128.pow(exponent)));
    let marks = powers
        .chain([1970, 2000, 2024, 1_700_000_000])
        .flat_map(|mark| [mark, -mark])
        .chain(mentioned);
    let near_marks =
        marks.flat_map(|mark: i128| [mark.saturating_sub(1), mark, mark.saturating_add(1)]);
    let mut keys =
        BTreeSet::from_iter((-130..=600).chain(near_marks).map(|number| key_of(domain, number)));
    keys.extend([domain.min, domain.max]);
    if let Kind::Float(precision) = domain.kind {
        keys.insert(precision.key(0.5));
    }
    Vec::from_iter(keys)
}

/// Bisects for the last key on the way from `accepted` to `refused` that `accepts` takes.
fn boundary(mut accepted: i128, mut refused: i128, accepts: impl Fn(i128) -> bool) -> i128 {
    while accepted.abs_diff(refused) > 1 {
        let middle = accepted.midpoint(refused);
        if accepts(middle) {
            accepted = middle;
        } else {
            refused = middle;
        }
    }
    accepted
}

/// The words in `complaints` that may be values which the type accepts.
fn words(complaints: impl IntoIterator<Item = Complaint>) -> Vec<String> {
    let of_one = |complaint| match complaint {
        Complaint::Variant(names) => names.iter().map(|&name| name.to_owned()).collect(),
        Complaint::Content(text) | Complaint::Other(text) => words_of(&text),
        _ => Vec::new(),
    };
    complaints.into_iter().flat_map(of_one).collect()
}

fn words_of(message: &str) -> Vec<String> {
    let words = message
        .split(|character: char| character.is_whitespace() || ",|`'\"()[]".contains(character));
    words
        .map(|word| word.trim_end_matches(['.', ':']).to_owned())
        .chain([message.to_owned()])
        .collect()
}
