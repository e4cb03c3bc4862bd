//! Learns the structs that a place accepts, and the variants of tagged and untagged enums that have fields.
//!
//! The required fields are found one by one, since the type complains of the first that is missing. An untagged enum
//! complains once for each variant, and a tag changes what is missing next, so the search branches. Each branch ends
//! in one record.

use super::Learner;
use super::unknown::TAG;
use crate::bridges::serde::probe::{FOREIGN_KEY, Place, is_struct, without};
use crate::bridges::serde::schema::{Field, NodeId, Presence, Shape};
use crate::bridges::serde::trace::Complaint;
use crate::bridges::serde::value::Value;

/// The most records that one place may have.
const MAX_RECORDS: usize = 2000;
/// The most fields that are looked for by their index.
const MAX_FIELDS: u128 = 1000;
/// The start of serde's error for a flattened enum without a tag, when no key of the input is one
/// of its variants.
const NO_FLATTENED_VARIANT: &str = "no variant of enum";

/// The fields of a record that are known so far.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub fields: Vec<Field>,
    /// The entries that every probe begins with: the required fields, each with its example.
    pub entries: Vec<(Value, Value)>,
}

impl Draft {
    fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| matches!(&field.key, Value::Text(key) if key == name))
    }

    /// The value that has the required fields, and then `value` under `key`.
    fn with(&self, key: &Value, value: Value) -> Value {
        Value::Map(self.entries.iter().cloned().chain([(key.clone(), value)]).collect())
    }
}

/// The search for the records of one place.
struct Search<'a> {
    place: &'a Place,
    /// The names of the fields, or `None` if the type has not listed them.
    listed: Option<&'static [&'static str]>,
    records: Vec<NodeId>,
}

impl Learner<'_> {
    /// The arms for the maps with known keys that `place` accepts. `listed` are the keys, if the type has listed them.
    pub(super) fn records(
        &mut self,
        place: &Place,
        listed: Option<&'static [&'static str]>,
    ) -> Vec<NodeId> {
        let mut search = Search { place, listed, records: Vec::new() };
        self.extend(&mut search, first_draft(place), &[]);
        search.records
    }

    /// Finds the records that begin with `draft`. `earlier` are the complaints about the draft without its last field.
    fn extend(&mut self, search: &mut Search<'_>, draft: Draft, earlier: &[Complaint]) {
        let place = search.place;
        let verdict = place.probe(Value::Map(draft.entries.clone()));
        let missing = missing_fields(place, &draft, &verdict.complaints, earlier);
        let variants = self.flattened_variants(place, &draft, &verdict.complaints);
        // A variant that takes any value accepts a draft whatever it lacks.
        let is_complete = verdict.is_accepted && !place.may_fall_back();
        if is_complete || missing.is_empty() && variants.is_empty() {
            self.finish(search, draft.clone());
        }
        for key in variants {
            let node = self.learn(place.last_entry(&draft.entries, &key));
            self.extend_by(search, &draft, key, node, &verdict.complaints);
        }
        for key in missing.into_iter().map(Value::text) {
            let node = self.learn(place.field(&draft.entries, &key));
            for node in self.tag_values(search, &draft, &key, node).unwrap_or(vec![node]) {
                self.extend_by(search, &draft, key.clone(), node, &verdict.complaints);
            }
        }
    }

    /// Like [`extend`](Self::extend), after adding the required field `key` to `draft`.
    fn extend_by(
        &mut self,
        search: &mut Search<'_>,
        draft: &Draft,
        key: Value,
        node: NodeId,
        earlier: &[Complaint],
    ) {
        let mut draft = draft.clone();
        draft.fields.push(Field { key: key.clone(), node, presence: Presence::Always });
        let Some(example) = self.example(node) else {
            return search.records.push(self.arm(search.place, Shape::Record(draft.fields)));
        };
        draft.entries.push((key, example));
        if search.records.len() < MAX_RECORDS {
            self.extend(search, draft, earlier);
        }
    }

    /// If the field `key` is a tag, whose value decides which other fields the record has, returns
    /// the arms of its `node`. Returns `None` for any other field.
    fn tag_values(
        &self,
        search: &Search<'_>,
        draft: &Draft,
        key: &Value,
        node: NodeId,
    ) -> Option<Vec<NodeId>> {
        let Shape::OneOf(arms) = &self.schema[node].shape else { return None };
        let place = search.place;
        let is_adjacent = place.expected.iter().any(|text| text.starts_with("adjacently tagged"));
        if self.schema[node].place.expected.iter().any(|text| text == TAG)
            || is_adjacent && draft.fields.is_empty()
        {
            return Some(arms.clone()).filter(|arms| !arms.is_empty());
        }
        if search.listed.is_some_and(|listed| listed.len() != 2) {
            return None;
        }
        let sequel = |&arm: &NodeId| {
            let example =
                self.schema[arm].example.clone().filter(|_| self.schema[arm].shape.is_leaf())?;
            let entries = [&draft.entries[..], &[(key.clone(), example)]].concat();
            let next = |name| (name, place.field(&entries, &Value::text(name)).expected);
            let complaints = place.probe(Value::Map(entries.clone())).complaints;
            Some(Vec::from_iter(complaints.iter().filter_map(missing_name).map(next)))
        };
        let sequels = arms.iter().map(sequel).collect::<Option<Vec<_>>>()?;
        sequels.iter().any(|sequel| *sequel != sequels[0]).then(|| arms.clone())
    }

    /// Returns the user's names that are variants of a flattened enum. The list is empty unless
    /// `complaints` say that `draft` lacks such a variant.
    fn flattened_variants(
        &self,
        place: &Place,
        draft: &Draft,
        complaints: &[Complaint],
    ) -> Vec<Value> {
        let lacks_variant = |complaint: &&Complaint| matches!(complaint, Complaint::Other(text) if text.starts_with(NO_FLATTENED_VARIANT));
        let Some(lack) = complaints.iter().find(lacks_variant) else { return Vec::new() };
        let names =
            self.hints.names.iter().filter(|name| !draft.has(name)).map(|name| Value::text(name));
        names
            .filter(|key| !place.probe(draft.with(key, Value::Unit)).complaints.contains(lack))
            .collect()
    }

    /// Adds the optional fields to `draft`, which has all required ones, and makes it a record of the `search`.
    fn finish(&mut self, search: &mut Search<'_>, mut draft: Draft) {
        let place = search.place;
        if let Some(listed) = search.listed {
            self.add_optional_fields(place, &mut draft, listed.iter().copied());
            let position = |key: &Value| {
                listed.iter().position(|name| matches!(key, Value::Text(key) if key == name))
            };
            draft.fields.sort_by_key(|field| position(&field.key));
            return search.records.push(self.arm(place, Shape::Record(draft.fields)));
        }
        let indexed = self.add_fields_by_index(place, &mut draft);
        let foreign_key = Value::text(FOREIGN_KEY);
        let foreign = place.last_entry(&draft.entries, &foreign_key);
        // A flattened map makes its own struct refuse poison. Other variants of an untagged enum would refuse it too.
        let is_alone =
            place.expected.len() <= 1 || place.accepts(Value::Map(draft.entries.clone()));
        if is_alone
            && !foreign.expected.is_empty()
            && !place.accepts(draft.with(&foreign_key, Value::poison()))
        {
            let node = self.learn(foreign);
            draft.fields.push(Field { key: foreign_key, node, presence: Presence::Repeated });
        }
        let record = self.arm(place, Shape::Record(draft.fields));
        // In an untagged enum, the indices may have been those of another variant.
        if indexed == 0 || place.expected.iter().filter(|text| is_struct(text)).count() > 1 {
            self.unlisted.push(record);
        }
        search.records.push(record);
    }

    /// Finds optional fields by their index, which a derived impl accepts in place of a name unless it flattens.
    /// Returns the number of indices that are fields.
    fn add_fields_by_index(&mut self, place: &Place, draft: &mut Draft) -> u128 {
        for index in 0..MAX_FIELDS {
            let key = Value::Unsigned(index);
            let field = place.field(&draft.entries, &key);
            let names = self.names_of(&field);
            if names.is_empty()
                && !place
                    .probe(draft.with(&key, Value::Unit))
                    .complaints
                    .iter()
                    .any(is_repeat(draft))
            {
                return index;
            }
            self.add_optional_fields(place, draft, names);
        }
        MAX_FIELDS
    }

    /// The names of the fields at the place `field`, read from serde's "duplicate field" errors. An
    /// untagged enum may have one in each variant. The list is empty if the key belongs to no
    /// field, or if the type allows a duplicate.
    fn names_of(&mut self, field: &Place) -> Vec<&'static str> {
        if field.expected.is_empty() {
            return Vec::new();
        }
        let mut names = names_by_simple_values(field);
        if names.is_empty() {
            let node = self.learn(field.clone());
            names.extend(
                self.example(node).into_iter().flat_map(|example| field.repeated_names(example)),
            );
        }
        names
    }

    /// Adds to `draft` each of `names` that is a field of the type and is not in `draft` yet. An
    /// alias of another field is left out.
    pub(super) fn add_optional_fields<'a>(
        &mut self,
        place: &Place,
        draft: &mut Draft,
        names: impl IntoIterator<Item = &'a str>,
    ) {
        let bare = place.probe(Value::Map(draft.entries.clone())).complaints;
        // A field that another variant of an untagged enum requires would turn the value into that variant.
        let of_others = missing_fields(place, draft, &bare, &[]);
        let of_any_key = place.field(&draft.entries, &Value::text(FOREIGN_KEY)).expected;
        for name in names {
            let key = Value::text(name);
            if draft.has(name) || of_others.contains(&name) {
                continue;
            }
            // In an untagged enum, the field may be only that of another variant, and this one then ignores it.
            let poisoned = place.probe(draft.with(&key, Value::poison()));
            if poisoned.is_accepted && poisoned.complaints.len() <= bare.len() {
                continue;
            }
            let field = place.field(&draft.entries, &key);
            // A flattened map takes any key, but unlike a field it allows a duplicate.
            if field.expected.is_empty()
                || field.expected == of_any_key && names_by_simple_values(&field).is_empty()
            {
                continue;
            }
            let node = self.learn(field.clone());
            let example = self.example(node);
            let own_names =
                example.map(|example| field.repeated_names(example)).unwrap_or_default();
            if own_names.is_empty() || own_names.contains(&name) {
                // Leaving out a plain `Option` would only be a second way to give `None`.
                let is_option = field
                    .reader
                    .is_some_and(|reader| reader.type_name.starts_with("core::option::Option<"));
                let presence = if is_option { Presence::Always } else { Presence::Optional };
                draft.fields.push(Field { key, node, presence });
            }
        }
    }
}

/// The draft that the search at `place` starts from. In an untagged enum that also has a variant for any map, it has an
/// entry that the map refuses and the structs ignore. Otherwise that variant would react to every field as well.
fn first_draft(place: &Place) -> Draft {
    let missing = |entries: &[(Value, Value)]| {
        Vec::from_iter(
            place.probe(Value::Map(entries.to_vec())).complaints.iter().filter_map(missing_name),
        )
    };
    let entries = vec![(Value::Unsigned(MAX_FIELDS), Value::Unit)];
    if place.expected.iter().any(|text| text == "a map") && missing(&entries) == missing(&[]) {
        return Draft { fields: Vec::new(), entries };
    }
    Draft::default()
}

/// The names of the fields at the place `field` that accept one of a few simple values, read from
/// serde's "duplicate field" errors.
fn names_by_simple_values(field: &Place) -> Vec<&'static str> {
    let simple = [
        Value::Unit,
        Value::Bool(false),
        Value::Unsigned(1),
        Value::text(""),
        Value::List(Vec::new()),
        Value::Map(Vec::new()),
    ];
    simple.into_iter().flat_map(|value| field.repeated_names(value)).collect()
}

fn missing_name(complaint: &Complaint) -> Option<&'static str> {
    if let Complaint::Missing(name) = complaint { Some(name) } else { None }
}

/// Returns a test of whether a complaint is about a second value for a field of `draft`.
fn is_repeat(draft: &Draft) -> impl Fn(&Complaint) -> bool {
    |complaint| matches!(complaint, Complaint::Duplicate(name) if draft.has(name))
}

/// The fields that `draft` lacks according to `complaints`. A field is left out if the `earlier`
/// complaints, about a shorter draft, already named it.
fn missing_fields(
    place: &Place,
    draft: &Draft,
    complaints: &[Complaint],
    earlier: &[Complaint],
) -> Vec<&'static str> {
    let mut names = Vec::new();
    for name in without(complaints.to_vec(), earlier).iter().filter_map(missing_name) {
        // An untagged enum within one of the draft's values may complain of a field of its own.
        let count = |complaints: &[Complaint]| {
            complaints.iter().filter(|&complaint| *complaint == Complaint::Missing(name)).count()
        };
        let is_own = || {
            count(&place.probe(draft.with(&Value::text(name), Value::poison())).complaints)
                < count(complaints)
        };
        if !names.contains(&name) && !draft.has(name) && is_own() {
            names.push(name);
        }
    }
    names
}
