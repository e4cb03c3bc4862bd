//! Finds the optional fields of a struct that has, or is, a flattened field.
//!
//! Serde neither lists such fields nor accepts their indices. But the `Debug` text of a value names them, so each name
//! in that text is tried in every style that `rename_all` has.

use std::collections::BTreeSet;

use super::Learner;
use super::records::Draft;
use crate::bridges::serde::schema::{NodeId, Shape};
use crate::bridges::serde::value::Value;
use crate::panics;

/// Names that fields often have only by a `rename`, since they are no Rust identifiers.
const COMMON_RENAMES: [&str; 8] = ["type", "ref", "$ref", "$id", "$schema", "enum", "in", "_id"];

impl Learner<'_> {
    /// Adds hidden fields to the records that have not been searched for them. Returns true if it searched any.
    pub(super) fn find_hidden_fields(&mut self) -> bool {
        let reachable = self.schema.reachable(|node| self.schema.has_example(node));
        let mut has_searched = false;
        for (position, &(record, _)) in reachable.iter().enumerate() {
            if let Some(index) = self.unlisted.iter().position(|&unlisted| unlisted == record) {
                self.unlisted.swap_remove(index);
                let example = self.schema[record].example.clone();
                let input =
                    example.and_then(|example| self.input_through(&reachable, position, example));
                let text = input
                    .and_then(|input| panics::catch(|| (self.subject.describe)(&input)).ok()?);
                self.add_hidden_fields(record, &text.unwrap_or_default());
                has_searched = true;
            }
        }
        has_searched
    }

    /// Tries the names in `text`, the `Debug` text of a value that contains `record`, as its optional fields.
    fn add_hidden_fields(&mut self, record: NodeId, text: &str) {
        let Shape::Record(fields) = self.schema[record].shape.clone() else { return };
        let mut draft = Draft { entries: self.schema.required_entries(&fields), fields };
        let mut names = BTreeSet::from_iter(field_names(text).flat_map(spellings));
        names.extend(self.hints.names.iter().cloned().chain(COMMON_RENAMES.map(str::to_owned)));
        let place = self.schema[record].place.clone();
        self.add_optional_fields(&place, &mut draft, names.iter().map(String::as_str));
        self.schema[record].shape = Shape::Record(draft.fields);
    }

    /// A whole input in which the node at `position` in `reachable` has this `value`. Returns `None` if another part that it
    /// needs has no example.
    pub(super) fn input_through(
        &self,
        reachable: &[(NodeId, usize)],
        mut position: usize,
        mut value: Value,
    ) -> Option<Value> {
        while position > 0 {
            let (part, outer) = reachable[position];
            let whole = reachable[outer].0;
            let index = self.schema[whole].shape.parts().iter().position(|&other| other == part)?;
            value = self.schema.value_around(whole, index, value)?;
            position = outer;
        }
        Some(value)
    }
}

/// The words of a `Debug` text that stand before a colon.
fn field_names(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split_whitespace().filter_map(|word| word.strip_suffix(':'));
    names.filter(|name| {
        name.chars().all(|character| character.is_alphanumeric() || character == '_')
    })
}

/// The name of a field as it is, and in each style of `rename_all`.
fn spellings(name: &str) -> [String; 8] {
    let snake = name.trim_matches('_');
    let capitalised = |word: &str| {
        let mut characters = word.chars();
        String::from_iter(
            characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters),
        )
    };
    let (first, rest) = snake.split_once('_').unwrap_or((snake, ""));
    let rest = String::from_iter(rest.split('_').map(capitalised));
    let kebab = snake.replace('_', "-");
    [
        name.to_owned(),
        snake.to_owned(),
        snake.replace('_', ""),
        format!("{first}{rest}"),
        capitalised(first) + &rest,
        snake.to_ascii_uppercase(),
        kebab.to_ascii_uppercase(),
        kebab,
    ]
}
