//! The values of literals.

use proc_macro2::Literal;

/// That of a whole number, whatever its suffix.
pub fn integer(literal: &Literal) -> Option<u128> {
    let text = literal.to_string().replace('_', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (text.split('f').next()?, 10),
    };
    u128::from_str_radix(digits.split(['i', 'u']).next()?, radix).ok()
}

/// That of any number.
pub fn float(literal: &Literal) -> Option<f64> {
    let text = literal.to_string().replace('_', "");
    integer(literal).map(|it| it as f64).or_else(|| text.split('f').next()?.parse().ok())
}

pub fn string(literal: &Literal) -> Option<String> {
    let text = literal.to_string();
    match text.strip_prefix('r') {
        Some(raw) => Some(between('"', raw.trim_matches('#'))?.to_owned()),
        None => unescaped(between('"', &text)?),
    }
}

pub fn character(literal: &Literal) -> Option<char> {
    unescaped(between('\'', &literal.to_string())?)?.pop()
}

pub fn byte(literal: &Literal) -> Option<u8> {
    unescaped(between('\'', literal.to_string().strip_prefix('b')?)?)?.pop()?.try_into().ok()
}

fn between(quote: char, text: &str) -> Option<&str> {
    text.strip_prefix(quote)?.strip_suffix(quote)
}

fn unescaped(mut text: &str) -> Option<String> {
    let mut value = String::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        let code =
            |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        let (letter, rest) = escape.split_at_checked(1)?;
        let (c, rest) = match letter {
            "x" => (code(rest.get(..2)?), &rest[2..]),
            "u" => rest.get(1..)?.split_once('}').map(|(digits, rest)| (code(digits), rest))?,
            "n" => (Some('\n'), rest),
            "r" => (Some('\r'), rest),
            "t" => (Some('\t'), rest),
            "0" => (Some('\0'), rest),
            "\n" => (None, rest.trim_ascii_start()),
            _ => (letter.chars().next(), rest),
        };
        value += plain;
        value.extend(c);
        text = rest;
    }
    Some(value + text)
}
