//! Scans Rust source text for literals to put in a dictionary.
//!
//! The scan is approximate, since a wrong value is merely one more to try. A real lexer would be
//! linked into every user's test program.

use std::collections::HashSet;
use std::str::Chars;

use crate::generate::Dictionary;

/// A string with more characters than this is taken to be a message, and is left out.
const MAX_TEXT_CHARS: usize = 40;
/// After this many literals in a row, the rest are taken to be a table, and are left out.
const MAX_LITERALS_IN_A_ROW: usize = 16;
/// A string that directly follows one of these is a message or an attribute's value, and is left
/// out.
const MESSAGE_CONTEXTS: [&str; 9] = [
    "panic!(",
    "expect(",
    "println!(",
    "unreachable!(",
    "todo!(",
    "feature = ",
    "doc = ",
    "env!(",
    "include_str!(",
];

/// The dictionary of all the text that has been scanned so far.
#[derive(Clone, Default)]
pub(super) struct Constants {
    pub dictionary: Dictionary,
    /// The literals that have been seen, so that each is added only once.
    seen: HashSet<String>,
}

impl Constants {
    /// Adds the literals in `text`. Every passing test pays for this scan of its package, in an
    /// unoptimised build, so it indexes bytes instead of using iterators.
    pub fn read(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut at = 0;
        let mut row = 0;
        while at < bytes.len() {
            let start = at;
            at += 1;
            match bytes[start] {
                b' ' | b'\n' | b'\r' | b'\t' | b',' | b'-' => continue,
                b'/' if bytes.get(at) == Some(&b'/') => at = end_of_line(text, at),
                b'/' if bytes.get(at) == Some(&b'*') => at = end_of(text, at, "*/"),
                b'"' | b'\'' | b'0'..=b'9' => {
                    at = literal_end(text, start);
                    row += 1;
                    if row <= MAX_LITERALS_IN_A_ROW {
                        self.add(&text[..start], &text[start..at]);
                    }
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    while at < bytes.len()
                        && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_')
                    {
                        at += 1;
                    }
                }
                _ => {}
            }
            row = 0;
        }
    }

    /// Adds one `literal`. The text `before` it shows its sign, its prefix and its context.
    fn add(&mut self, before: &str, literal: &str) {
        let is_negative = before.ends_with('-');
        let prefix = before.trim_end_matches('#');
        let is_raw = prefix.ends_with('r');
        let is_bytes = prefix.trim_end_matches('r').ends_with('b');
        if literal.len() > 4 * MAX_TEXT_CHARS
            || literal.starts_with('"')
                && MESSAGE_CONTEXTS.iter().any(|context| before.ends_with(context))
            || !self.seen.insert(format!("{is_negative}{is_bytes}{literal}"))
        {
            return;
        } else if literal.as_bytes()[0].is_ascii_digit() {
            return self.add_number(literal, is_negative);
        }
        let Some(inside) = literal.trim_end_matches('#')[1..].strip_suffix(['"', '\'']) else {
            return;
        };
        let codes = decode(inside, is_raw);
        let Dictionary { integers, chars, texts, bytes, .. } = &mut self.dictionary;
        match literal.as_bytes()[0] {
            b'\'' if is_bytes => integers.extend(codes),
            b'\'' => chars.extend(codes),
            _ if codes.is_empty() || codes.len() > MAX_TEXT_CHARS => {}
            _ if is_bytes => bytes.push(codes),
            // A string with a brace is most likely a format string.
            _ if codes.contains(&('{' as i128)) => {}
            _ => {
                if literal.is_ascii() && !literal.contains("\\u") {
                    bytes.push(codes.clone());
                }
                texts.push(codes);
            }
        }
    }

    /// Adds a number. A minus sign before it may be a subtraction, so the number is added with both
    /// signs.
    fn add_number(&mut self, literal: &str, is_negative: bool) {
        let Dictionary { integers, floats, .. } = &mut self.dictionary;
        match (integer(literal), float(literal)) {
            // Random generation already gives 0, 1 and 2 often enough.
            (Some(0..=2), _) | (None, None) => {}
            (Some(value), _) => {
                integers.push(value);
                if is_negative {
                    integers.push(value.wrapping_neg());
                }
            }
            (None, Some(value)) => {
                floats.push(value);
                if is_negative {
                    floats.push(-value);
                }
            }
        }
    }
}

/// The index just past the first `end` at or after `at`, or the length of the text if there is
/// none.
pub(super) fn end_of(text: &str, at: usize, end: &str) -> usize {
    text[at..].find(end).map_or(text.len(), |found| at + found + end.len())
}

/// The index of the first line break at or after `at`, or the length of the text if there is none.
pub(super) fn end_of_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |found| at + found)
}

/// The index just past the literal that begins at `start`. For a lifetime, that is just past its
/// quote.
pub(super) fn literal_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut at = start + 1;
    let prefix = text[..start].trim_end_matches('#');
    match bytes[start] {
        b'"' if prefix.ends_with('r') => {
            end_of(text, at, &format!("\"{}", &text[prefix.len()..start]))
        }
        b'\'' if bytes.get(at) != Some(&b'\\') && text[at..].chars().nth(1) != Some('\'') => at,
        quote @ (b'"' | b'\'') => {
            while at < bytes.len() && bytes[at] != quote {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            (at + 1).min(bytes.len())
        }
        _ => loop {
            match &bytes[at..] {
                [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] if bytes[start + 1] != b'x' => at += 2,
                [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'.', b'0'..=b'9', ..] => {
                    at += 1
                }
                _ => return at,
            }
        },
    }
}

pub(super) fn integer(literal: &str) -> Option<i128> {
    let digits = literal.split(['i', 'u']).next()?.replace('_', "");
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (digits.as_str(), 10),
    };
    u128::from_str_radix(digits, radix).ok().map(|number| number as i128)
}

fn float(literal: &str) -> Option<f64> {
    literal.split('f').next()?.replace('_', "").parse().ok()
}

/// The code points of a literal's contents, with its escapes resolved.
pub(super) fn decode(text: &str, is_raw: bool) -> Vec<i128> {
    let mut chars = text.chars();
    let mut codes = Vec::new();
    while let Some(c) = chars.next() {
        let escape = if c == '\\' && !is_raw { chars.next() } else { None };
        let c = match escape {
            None => Some(c),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('0') => Some('\0'),
            Some('x') => hexadecimal(&mut chars, 2),
            Some('u') => hexadecimal(&mut chars, usize::MAX),
            other => other,
        };
        if let Some(c) = c {
            codes.push(c as i128);
        }
    }
    codes
}

/// Reads the character of a `\x` or `\u` escape: up to `most` hexadecimal digits, ending at any
/// closing brace.
fn hexadecimal(chars: &mut Chars<'_>, most: usize) -> Option<char> {
    let mut digits = String::new();
    while digits.len() < most {
        match chars.next() {
            None | Some('}') => break,
            Some('{') => {}
            Some(digit) => digits.push(digit),
        }
    }
    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    fn read(text: &str) -> Dictionary {
        let mut constants = Constants::default();
        constants.read(text);
        constants.dictionary
    }

    #[test]
    fn each_kind_of_literal_is_read_and_nothing_else_is() {
        let found = read(
            r##"fn f<'a>(x9: &'a u32) { // 77 "no"
                /* 78 */ x.0 > 86_400u32; -40..0xFFi64; 1.5e-3f32; '\''; 'é'; b'A'; 86_400u32;
                "a\n\u{e9}\""; r#"raw"\"#; b"\x89P"; panic!("no"); "{no}"; 7.max(1) }"##,
        );
        assert_eq!(found.integers, [86_400, 40, -40, 255, 65, 7]);
        assert_eq!((found.floats, found.chars), (vec![1.5e-3], vec![39, 233]));
        assert_eq!(
            found.texts,
            ["a\né\"", "raw\"\\"].map(|value| Vec::from_iter(value.chars().map(|c| c as i128)))
        );
        assert_eq!(found.bytes.last(), Some(&vec![0x89, 80]));
    }

    #[test]
    fn a_keyword_is_read_though_a_feature_has_its_name() {
        let found = read(r#"#[cfg(feature = "xml")] "xml" => parse()"#);
        assert_eq!(found.texts, [b"xml".map(i128::from)]);
    }

    #[test]
    fn any_text_can_be_read() {
        let parts = select([
            "\"", "'", "\\", "r", "b", "#", "é", "0", "x", "e-", ".", "/", "*", "u{", "\n",
        ]);
        let reads = |parts: Vec<&str>| read(&parts.concat()).texts.len() <= parts.len();
        Runner::new().seed(1).cases(5000).check(vec(parts, ..12), reads).assert_passed();
    }
}
