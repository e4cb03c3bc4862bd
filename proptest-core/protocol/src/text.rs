//! Numbers in text, as the library and the tool both write and read them.

use std::fmt::{self, Display, Formatter};

/// Displays a number followed by a regular English noun, which is plural unless the number is 1:
/// `Count(2, "case")` is "2 cases".
pub struct Count<'a>(pub u64, pub &'a str);

impl Display for Count<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = self;
        write!(f, "{count} {noun}{}", if *count == 1 { "" } else { "s" })
    }
}

/// Parses a whole number that may have underscores between its digits, as in Rust source.
pub(crate) fn parse_integer(text: &str) -> Option<u64> {
    text.replace('_', "").parse().ok()
}
