//! Parses the `Debug` text of a value into a tree, and measures the distance between two such trees.
//! `engine::invert` minimises that distance.
//!
//! Fields are matched by name, and a field that only one side has is ignored. So a value is still
//! recognised after its type has gained or lost a field.

use std::iter::Peekable;
use std::str::Chars;

/// Brackets that are nested deeper than this are not read, so that parsing cannot overflow the stack.
const MAX_DEPTH: usize = 100;

/// A parsed `Debug` text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// Text without quotes or brackets, such as `-7`, `None` or `127.0.0.1`.
    Atom(String),
    Char(char),
    Text(Vec<char>),
    /// Items in brackets, after a name that may be empty: `Some(1)`, `[1, 2]`, `Point { x: 1 }` or `{1: 2}`.
    Compound {
        name: String,
        bracket: char,
        items: Vec<Item>,
    },
    /// The start of the atom or string in which the text was cut off. Anything may follow it.
    Start(String),
}

/// One item of a [`Value::Compound`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    /// The name of the field, if the item is one. An entry of a map has none, and its value is a pair.
    pub field: Option<String>,
    pub value: Value,
}

/// How a value differs from the one that is wanted.
#[derive(Clone, Default)]
pub(crate) struct Difference {
    /// 0 if the values match, and otherwise larger the more work is left to make them match.
    pub distance: f64,
    /// The first pair of parts that differ, as `(wanted, actual)`. Compound values are descended into for as
    /// long as their shapes agree.
    pub first: Option<(Value, Value)>,
    /// True if the wanted value has a field that the actual one lacks.
    pub lacks_field: bool,
}

impl Difference {
    /// Adds the difference of a later part.
    pub fn add(&mut self, later: Self) {
        self.distance += later.distance;
        self.first = self.first.take().or(later.first);
        self.lacks_field |= later.lacks_field;
    }

    fn of(distance: f64, wanted: &Value, actual: &Value) -> Self {
        Self { distance, first: Some((wanted.clone(), actual.clone())), lacks_field: false }
    }
}

impl Value {
    /// Parses `text`. If `is_truncated`, its end is missing.
    pub fn parse(text: &str, is_truncated: bool) -> Self {
        let mut parser = Parser { chars: text.chars().peekable(), is_truncated };
        let value = parser.value(0, false);
        // A hand-written `Debug` may show anything. Such text is compared as a whole.
        if parser.chars.all(char::is_whitespace) { value } else { Self::Atom(text.to_owned()) }
    }

    /// The items of a compound value. Any other value has none.
    pub fn items(&self) -> &[Item] {
        if let Self::Compound { items, .. } = self { items } else { &[] }
    }

    /// The value as a whole number, also if it is a string of digits or a `bool`.
    pub fn integer(&self) -> Option<i128> {
        let parse =
            |text: &str| text.parse().ok().or(text.parse::<u128>().ok().map(u128::cast_signed));
        match self {
            Self::Atom(text) => parse(text).or(text.parse::<bool>().ok().map(i128::from)),
            Self::Text(chars) => parse(&String::from_iter(chars)),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        if let Self::Atom(text) = self { text.parse().ok() } else { None }
    }

    /// The greatest possible distance from this value, which is that of a value with nothing in common with it.
    pub fn size(&self) -> f64 {
        match self {
            Self::Start(start) => f64::from(!start.is_empty()),
            Self::Atom(_) | Self::Char(_) => 1.0,
            Self::Text(chars) => 2.0 + chars.len() as f64,
            Self::Compound { items, .. } => {
                2.0 + items.iter().map(|item| 1.0 + item.value.size()).sum::<f64>()
            }
        }
    }

    /// How `actual` differs from this value.
    pub fn difference(&self, actual: &Self) -> Difference {
        let distance = match (self, actual) {
            (Self::Start(start), _) if actual.may_start_with(start) => {
                return Difference::default();
            }
            _ if self == actual => return Difference::default(),
            (Self::Atom(wanted), Self::Atom(text)) => atom_distance(wanted, text),
            (Self::Text(wanted), Self::Text(chars)) => {
                let common = wanted.iter().zip(chars).take_while(|(a, b)| a == b).count();
                (wanted.len() - common) as f64 + gap(wanted.len().abs_diff(chars.len()) as f64)
            }
            (
                Self::Compound { name, bracket, .. },
                Self::Compound { name: actual_name, bracket: actual_bracket, .. },
            ) if (name, bracket) == (actual_name, actual_bracket) => {
                return self.difference_of_items(actual);
            }
            _ => self.size(),
        };
        Difference::of(distance, self, actual)
    }

    /// Compares the items of two compound values: by field name if they share one, and otherwise in order.
    /// Between braces, entries that match are first paired up in any order.
    fn difference_of_items(&self, actual: &Self) -> Difference {
        let mut difference = Difference::default();
        let mut wanted = Vec::from_iter(self.items());
        let mut given = Vec::from_iter(actual.items());
        let namesake = |item: &Item| {
            actual.items().iter().find(|other| item.field.is_some() && other.field == item.field)
        };
        if wanted.iter().any(|item| namesake(item).is_some()) {
            for item in wanted {
                match namesake(item) {
                    Some(other) => difference.add(item.value.difference(&other.value)),
                    None => difference.lacks_field |= item.field.is_some(),
                }
            }
            return difference;
        }
        let is_open_ended = wanted.last().is_some_and(|item| item.value.is_truncated());
        if matches!(self, Self::Compound { bracket: '{', .. }) {
            // A set or a map may show its entries in any order, so those that match are set aside.
            wanted.retain(|item| {
                let matching = given
                    .iter()
                    .position(|other| item.value.difference(&other.value).first.is_none());
                matching.map(|at| given.remove(at)).is_none()
            });
        }
        if wanted.len() > given.len() && wanted[given.len()].value.size() > 0.0
            || wanted.len() < given.len() && !is_open_ended
        {
            let lacking: f64 =
                wanted.iter().skip(given.len()).map(|item| 1.0 + item.value.size()).sum();
            difference = Difference::of(
                lacking + gap(wanted.len().abs_diff(given.len()) as f64),
                self,
                actual,
            );
        }
        for (item, other) in wanted.iter().zip(given) {
            difference.add(item.value.difference(&other.value));
        }
        difference
    }

    fn may_start_with(&self, start: &str) -> bool {
        match self {
            Self::Atom(text) => text.starts_with(start),
            Self::Text(chars) => String::from_iter(chars).starts_with(start),
            _ => true,
        }
    }

    fn is_truncated(&self) -> bool {
        matches!(self, Self::Start(_))
            || self.items().last().is_some_and(|item| item.value.is_truncated())
    }
}

/// Maps a difference between two numbers to a distance below 1, which grows with it.
fn gap(difference: f64) -> f64 {
    let magnitude = difference.abs().ln_1p().min(1000.0);
    magnitude / (magnitude + 10.0)
}

/// The distance, of at most 1, between two different atoms. Text such as a date or an address is compared one
/// number at a time, from the left.
fn atom_distance(wanted: &str, actual: &str) -> f64 {
    let between = |a: &str, b: &str| match (a.parse::<i128>(), b.parse::<i128>()) {
        (Ok(a), Ok(b)) => Some(a.abs_diff(b) as f64),
        _ => Some(a.parse::<f64>().ok()? - b.parse::<f64>().ok()?),
    };
    // Two numbers may be equal and yet be written differently, as `0.0` and `-0.0` are.
    let distance = |a, b| between(a, b).map_or(1.0, |difference| (1.0 + gap(difference)) / 2.0);
    if between(wanted, actual).is_some() {
        return distance(wanted, actual);
    }
    let is_separator = |c: char| !c.is_ascii_digit();
    let count = wanted.split(is_separator).count();
    let mut pairs = wanted.split(is_separator).zip(actual.split(is_separator)).enumerate();
    match pairs.find(|(_, (a, b))| a != b) {
        Some((at, (a, b))) => ((count - at - 1) as f64 + distance(a, b)) / count as f64,
        None => 1.0,
    }
}

/// A parser of `Debug` text, which accepts any input.
struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    is_truncated: bool,
}

impl Parser<'_> {
    /// Reads one value. Between braces, where `ends_at_colon` is true, a colon and a space end it too.
    fn value(&mut self, depth: usize, ends_at_colon: bool) -> Value {
        let mut name = String::new();
        while let Some(&next) = self.chars.peek() {
            match next {
                '"' | '\'' if name.trim().is_empty() || name.trim() == "b" => {
                    return self.quoted(next);
                }
                '(' | '[' | '{' if depth < MAX_DEPTH => {
                    return self.compound(name.trim().to_owned(), next, depth);
                }
                ',' | ')' | ']' | '}' => return Value::Atom(name.trim().to_owned()),
                ':' if ends_at_colon && self.chars.clone().nth(1) == Some(' ') => {
                    return Value::Atom(name.trim().to_owned());
                }
                _ => name.extend(self.chars.next()),
            }
        }
        if self.is_truncated {
            Value::Start(name.trim().to_owned())
        } else {
            Value::Atom(name.trim().to_owned())
        }
    }

    fn compound(&mut self, name: String, bracket: char, depth: usize) -> Value {
        self.chars.next();
        let mut items = Vec::new();
        loop {
            let mut item = Item { field: None, value: self.value(depth + 1, bracket == '{') };
            if self.chars.next_if_eq(&':').is_some() {
                let value = self.value(depth + 1, false);
                item = match item.value {
                    Value::Atom(field) if !name.is_empty() => Item { field: Some(field), value },
                    key => {
                        let items = [key, value].map(|value| Item { field: None, value }).into();
                        Item {
                            field: None,
                            value: Value::Compound { name: String::new(), bracket: '(', items },
                        }
                    }
                };
            }
            if item.value != Value::Atom(String::new()) {
                items.push(item);
            }
            // Any text between the value and the next comma is kept as an item of its own.
            match self.chars.peek() {
                Some(')' | ']' | '}') => {
                    self.chars.next();
                    break;
                }
                Some(',') => _ = self.chars.next(),
                Some(_) => {}
                None if self.is_truncated
                    && !items.last().is_some_and(|item| item.value.is_truncated()) => {}
                None => break,
            }
        }
        Value::Compound { name, bracket, items }
    }

    fn quoted(&mut self, quote: char) -> Value {
        self.chars.next();
        let mut chars = Vec::new();
        loop {
            match self.chars.next() {
                None => {
                    return if self.is_truncated {
                        Value::Start(String::from_iter(chars))
                    } else {
                        Value::Text(chars)
                    };
                }
                Some('\\') => chars.extend(self.escaped()),
                Some(c) if c != quote => chars.push(c),
                Some(_) => break,
            }
        }
        match (quote, &chars[..]) {
            ('\'', &[only]) => Value::Char(only),
            _ => Value::Text(chars),
        }
    }

    /// Reads the rest of an escape sequence, whose backslash has been read.
    fn escaped(&mut self) -> Option<char> {
        let code = |digits: String| char::from_u32(u32::from_str_radix(&digits, 16).ok()?);
        match self.chars.next()? {
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            '0' => Some('\0'),
            'x' => code(self.chars.by_ref().take(2).collect()),
            'u' => code(self.chars.by_ref().skip(1).take_while(|&c| c != '}').collect()),
            other => Some(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::prelude::*;

    fn matches(wanted: &str, actual: &str) -> bool {
        Value::parse(wanted, false).difference(&Value::parse(actual, false)).first.is_none()
    }

    #[test]
    fn values_match_exactly_if_they_are_equal() {
        type Sample = (Vec<Option<String>>, char, BTreeMap<i8, (bool, Result<u128, ()>)>);
        let report = Runner::new().seed(1).check(any(), |(a, b, part): (Sample, Sample, u8)| {
            let mut near = a.clone();
            match part % 4 {
                0 => near.0 = b.0,
                1 => near.1 = b.1,
                2 => near.2 = b.2,
                _ => {}
            }
            matches(&format!("{a:?}"), &format!("{near:?}")) == (a == near)
        });
        report.assert_passed();
    }

    #[test]
    fn any_text_parses_and_matches_itself() {
        let text = crate::string::string(select(Vec::from_iter("ab1 ,:'\"\\(){}[]".chars())), ..);
        Runner::new()
            .seed(1)
            .cases(2000)
            .check((text, any()), |(text, is_truncated)| {
                Value::parse(&text, is_truncated);
                matches(&text, &text)
            })
            .assert_passed();
    }

    #[test]
    fn fields_are_matched_by_name_and_entries_in_any_order() {
        assert!(matches("A { x: 1, y: {1, 2} }", "A { y: {2, 1}, new: 5, x: 1 }"));
        assert!(matches("[A { x: 1, old: 2 }]", "[A { x: 1 }]"));
        assert!(!matches("A { x: 1, y: 2 }", "A { x: 2, y: 1 }"));
        assert!(
            !matches("A { x: 1 }", "B { x: 1 }")
                && !matches("A { x: 1 }", "A { y: 2 }")
                && !matches("0.0", "-0.0")
        );
    }
}
