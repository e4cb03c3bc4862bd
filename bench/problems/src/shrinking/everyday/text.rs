//! Shrinking problems on strings.

use proptest_core::prelude::*;
use proptest_core::string::string;

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![
        text("text, capital and digit", "A0", |text| {
            text.contains(|c: char| c.is_ascii_uppercase())
                && text.contains(|c: char| c.is_ascii_digit())
        }),
        text("text, bytes are not characters", "\u{80}", |text| text.len() != text.chars().count()),
        // No earlier character has an upper case of more than one character.
        text("text, upper case is longer", "ß", |text| {
            text.to_uppercase().chars().count() > text.chars().count()
        }),
        text("text, padded word", "a ", |text| text.trim() != text && !text.trim().is_empty()),
        text("text, palindrome", "aba", |text| {
            text.chars().eq(text.chars().rev()) && text.chars().any(|c| !text.starts_with(c))
        }),
        common_prefix(),
        comma_in_field(),
        crossed_brackets(),
    ]
}

fn text(name: &'static str, minimum: &str, fails: fn(&String) -> bool) -> Row {
    Problem::new(name, minimum.to_owned(), fails).over(any::<String>())
}

fn common_prefix() -> Row {
    let minimum = ("aa".to_owned(), "aaa".to_owned());
    Problem::new("text, common prefix", minimum, |(a, b)| {
        a != b && a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count() >= 2
    })
    .over(any::<(String, String)>())
}

fn comma_in_field() -> Row {
    Problem::new("text, comma in a field", vec![",".to_owned()], |fields| {
        fields.join(",").split(',').ne(fields)
    })
    .over(vec(any::<String>(), 1..))
}

/// Fails for a text in which each kind of bracket is balanced by itself, but the kinds do not nest.
fn crossed_brackets() -> Row {
    fn nests(brackets: impl Iterator<Item = char>) -> bool {
        let mut open = Vec::new();
        for bracket in brackets {
            match (open.last(), bracket) {
                (Some('('), ')') | (Some('['), ']') => drop(open.pop()),
                _ => open.push(bracket),
            }
        }
        open.is_empty()
    }
    Problem::new("text, crossed brackets", "([)]".to_owned(), |text| {
        let balances = |kind: &str| nests(text.chars().filter(|&c| kind.contains(c)));
        balances("()") && balances("[]") && !nests(text.chars())
    })
    .over(string(select(['(', ')', '[', ']']), 0..=12))
}
