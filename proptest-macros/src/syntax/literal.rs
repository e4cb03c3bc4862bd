//! The values of literals.

use proc_macro2::Literal;

/// That of a whole number, whatever its suffix.
pub fn integer(literal: &Literal) -> Option<u128> {
    let text = literal.to_string().replace('_', "");
    let digits = text.split(['i', 'u']).next()?;
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => u128::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => u128::from_str_radix(digits, 8).ok(),
        Some(("0b", digits)) => u128::from_str_radix(digits, 2).ok(),
        _ => digits.parse().ok(),
    }
}

/// That of any number.
pub fn float(literal: &Literal) -> Option<f64> {
    let text = literal.to_string().replace('_', "");
    integer(literal).map(|it| it as f64).or_else(|| text.split('f').next()?.parse().ok())
}

/// What stands between the quotes of a string, with its escapes as they are written.
pub fn string(literal: &Literal) -> Option<String> {
    let text = literal.to_string();
    let quoted = text.trim_start_matches('r').trim_matches('#');
    Some(quoted.strip_prefix('"')?.strip_suffix('"')?.to_owned())
}
