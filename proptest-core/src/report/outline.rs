//! Splits the `Debug` text of a value at its brackets and commas, so that a report can fold, mark and compare its parts.
//!
//! The parts are slices of the text, and joined they give it back exactly. Text of any other form is one part.

/// Brackets that are nested deeper than this are not split, so that the stack cannot overflow.
const MAX_DEPTH: usize = 64;
/// The texts that may stand between a label and its value: in a struct or a map, in a state
/// machine's step, and in a generated function.
const SEPARATORS: [&str; 3] = [": ", " = ", " => "];

/// The place of a part of a value: the index of an item at each level of brackets.
pub(crate) type PartPath = Vec<usize>;

/// A value's text, and the items between its outermost brackets.
pub(crate) struct Outline<'a> {
    pub text: &'a str,
    /// The text before the first item, such as `Point { `. It is empty if there are no items.
    pub opening: &'a str,
    pub items: Vec<Item<'a>>,
    /// The text after the last item.
    pub closing: &'a str,
}

pub(crate) struct Item<'a> {
    /// The whole item, with its label.
    pub text: &'a str,
    /// The field's name or the entry's key, with the separator after it. It is empty if the item has none.
    pub label: &'a str,
    pub value: Outline<'a>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        Self::nested(text, 0)
    }

    fn nested(text: &'a str, depth: usize) -> Self {
        let split = split(text).filter(|_| depth < MAX_DEPTH);
        let Some((opening, items, closing)) = split else {
            return Self { text, opening: "", items: Vec::new(), closing: "" };
        };
        let item = |text: &'a str| {
            let label = &text[..label_len(text)];
            Item { text, label, value: Self::nested(&text[label.len()..], depth + 1) }
        };
        Self { text, opening, items: items.into_iter().map(item).collect(), closing }
    }

    pub fn is_list(&self) -> bool {
        self.text.starts_with('[')
    }

    /// Whether this is a set or a map, whose items may be printed in any order.
    pub fn is_unordered(&self) -> bool {
        self.text.starts_with('{')
    }

    /// Whether this value or a part of it has a named field, or is a step with an argument.
    pub fn has_fields(&self) -> bool {
        self.items.iter().any(|item| self.is_field(item) || item.value.has_fields())
    }

    /// Whether `path` leads to a named field, or into one.
    pub fn leads_through_field(&self, path: &[usize]) -> bool {
        let Some((&index, rest)) = path.split_first() else { return false };
        self.items
            .get(index)
            .is_some_and(|item| self.is_field(item) || item.value.leads_through_field(rest))
    }

    fn is_field(&self, item: &Item<'_>) -> bool {
        !item.label.is_empty() && !self.is_unordered()
    }

    /// Whether both values have the same name and the same fields, or as many unnamed items.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let labels = |outline: &Self| Vec::from_iter(outline.items.iter().map(|item| item.label));
        !self.items.is_empty() && self.opening == other.opening && labels(self) == labels(other)
    }

    /// Whether both texts are equal, but for the order within sets and maps.
    pub fn is_same(&self, other: &Self) -> bool {
        self.text == other.text
            || self.text.len() == other.text.len() && self.sorted() == other.sorted()
    }

    /// The text with the items of each set and map in a fixed order.
    pub fn sorted(&self) -> String {
        if self.items.is_empty() {
            return self.text.to_owned();
        }
        let mut items = Vec::from_iter(
            self.items.iter().map(|item| item.label.to_owned() + &item.value.sorted()),
        );
        if self.is_unordered() {
            items.sort_unstable();
        }
        format!("{}{}{}", self.opening, items.join(", "), self.closing)
    }

    /// The innermost parts in which `other` differs. A set or a map counts as one part.
    pub fn changes(&self, other: &Self) -> Vec<PartPath> {
        if self.is_same(other) {
            return Vec::new();
        }
        if self.is_unordered() || !self.has_shape_of(other) {
            return vec![PartPath::new()];
        }
        let within = |(index, (own, others)): (usize, (&Item<'a>, &Item<'a>))| {
            own.value
                .changes(&others.value)
                .into_iter()
                .map(move |path| [vec![index], path].concat())
        };
        self.items.iter().zip(&other.items).enumerate().flat_map(within).collect()
    }
}

impl Item<'_> {
    /// The label without its separator.
    pub fn name(&self) -> &str {
        SEPARATORS
            .iter()
            .find_map(|separator| self.label.strip_suffix(separator))
            .unwrap_or(self.label)
    }

    /// How a path names this item, which has this `index` in `whole`: `.name`, `.0`, `[0]` or `[key]`.
    pub fn selector(&self, index: usize, whole: &Outline<'_>) -> String {
        match self.name() {
            "" if whole.is_list() => format!("[{index}]"),
            "" if whole.opening == "Some(" => String::new(),
            "" => format!(".{index}"),
            key if whole.is_unordered() => format!("[{key}]"),
            name => format!(".{name}"),
        }
    }
}

/// Splits `text` into its opening, its items and its closing. Returns `None` unless it ends in one pair of brackets with
/// something between them.
fn split(text: &str) -> Option<(&str, Vec<&str>, &str)> {
    let mut start = None;
    let mut commas = Vec::new();
    let mut end = None;
    for (at, byte, depth) in unquoted(text) {
        match (byte, depth) {
            (b'(' | b'[' | b'{', 0) if start.is_none() => start = Some(at + 1),
            (b',', 1) if text[at..].starts_with(", ") => commas.push(at),
            (b')' | b']' | b'}', 1) => {
                end = Some(at);
                break;
            }
            _ => {}
        }
    }
    let inside = start?..end.filter(|end| end + 1 == text.len())?;
    let padding = usize::from(
        inside.len() > 2
            && text[inside.clone()].starts_with(' ')
            && text[inside.clone()].ends_with(' '),
    );
    let inside = inside.start + padding..inside.end - padding;
    let starts = [inside.start].into_iter().chain(commas.iter().map(|comma| comma + 2));
    let ends = commas.iter().copied().chain([inside.end]);
    let items =
        starts.zip(ends).map(|(start, end)| text.get(start..end).filter(|item| !item.is_empty()));
    Some((&text[..inside.start], items.collect::<Option<_>>()?, &text[inside.end..]))
}

/// The length of the label that `item` begins with, its separator included, or 0 if it has none.
fn label_len(item: &str) -> usize {
    let mut outside =
        unquoted(item).filter(|&(_, byte, depth)| depth == 0 && matches!(byte, b':' | b' '));
    let end_of = |(at, _, _): (usize, u8, usize)| {
        Some(at + SEPARATORS.iter().find(|separator| item[at..].starts_with(**separator))?.len())
    };
    outside.find_map(end_of).unwrap_or(0)
}

/// Each byte of `text` that is outside string and character literals, with its index and the number of brackets that
/// were open before it.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let mut depth = 0usize;
    let mut literal_end = 0;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let before = depth;
        match byte {
            _ if at < literal_end => return None,
            b'"' | b'\'' => literal_end = at + literal_len(&text[at..]),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        Some((at, byte, before))
    })
}

/// The length of the literal that `text` begins with, or 1 if its first character is a quote that nothing closes.
fn literal_len(text: &str) -> usize {
    let quote = &text[..1];
    let most = if quote == "'" { 2 } else { usize::MAX };
    let mut len = 1;
    for (nth, character) in characters(&text[1..]).take(most).enumerate() {
        len += character.len();
        if character == quote && (nth > 0 || quote == "\"") {
            return len;
        }
    }
    1
}

/// Splits the inside of a literal into its characters, each of which may be an escape such as `\n` or `\u{80}`.
pub(super) fn characters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first_len = |text: &str| text.chars().next().map_or(0, char::len_utf8);
        let len = match text.as_bytes() {
            [] => return None,
            [b'\\', b'u', b'{', ..] => text.find('}').map_or(2, |end| end + 1),
            [b'\\', b'x', high, low, ..] if high.is_ascii() && low.is_ascii() => 4,
            [b'\\', ..] => 1 + first_len(&text[1..]),
            _ => first_len(text),
        };
        let character;
        (character, text) = text.split_at(len);
        Some(character)
    })
}

#[test]
fn the_parts_of_any_text_join_to_that_text() {
    use crate::prelude::*;

    fn joined(outline: &Outline<'_>) -> String {
        if outline.items.is_empty() {
            return outline.text.to_owned();
        }
        let items = Vec::from_iter(
            outline.items.iter().map(|item| item.label.to_owned() + &joined(&item.value)),
        );
        format!("{}{}{}", outline.opening, items.join(", "), outline.closing)
    }
    let piece = select([
        "a", "é", " ", ", ", ": ", " = ", "'", "\"", "\\", "\\u{", "\\x", "(", ")", "[", "]", "{",
        "}", " }",
    ]);
    let text = vec(piece, 0..12).prop_map(|pieces| format!("[{}]", pieces.concat()));
    Runner::new()
        .seed(1)
        .cases(5000)
        .check(text, |text| joined(&Outline::of(&text)) == text)
        .assert_passed();
}
