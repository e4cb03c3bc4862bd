//! Strategies for text and bytes that match a regular expression.

mod cache;
mod compile;
mod flags;
mod node;
mod parsed;
mod refusal;
mod spell;
mod write;

use std::fmt::{self, Debug};
use std::sync::Arc;

use regex_syntax::hir::Hir;

use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use node::Node;

/// A strategy for strings that match the whole of `pattern`, in the syntax of the `regex` crate.
///
/// `*`, `+` and `{n,}` repeat as often as a collection of the default size is long. Classes follow
/// Unicode, so `\d` holds the digits of every script, and `[0-9]` only those ten. Fewer repetitions
/// and earlier alternatives are simpler, and `a` before other characters.
///
/// ```
/// use proptest_core::{prelude::*, string::regex};
///
/// forall!(user in regex("[a-z][a-z0-9_]{2,15}") => user.len() <= 16);
/// assert_eq!(Runner::new().find(regex(r"[a-z]+\d"), |_| true).unwrap(), "a0");
/// ```
///
/// A property fails, and says why, if the pattern is malformed or holds any of these:
///
/// - look-around, a backreference or a word boundary
/// - an anchor that is not always at an end of the match, as in `a^b` or `(^a)+`
/// - an empty class
/// - repetitions that demand more than 100,000 characters, or more than 250 levels of nesting
///
/// Optional repetitions stop once they have added another 100,000 characters.
pub fn regex(pattern: impl AsRef<str>) -> RegexText {
    RegexText(cache::compiled(pattern.as_ref(), Output::Text))
}

/// Like [`regex`], but gives bytes, which under `(?-u)` need not be UTF-8.
///
/// ```
/// use proptest_core::{prelude::*, string::bytes_regex};
///
/// forall!(jpeg in bytes_regex(r"(?s-u)\xFF\xD8.*") => jpeg.starts_with(&[0xFF, 0xD8]));
/// ```
pub fn bytes_regex(pattern: impl AsRef<str>) -> RegexBytes {
    RegexBytes(cache::compiled(pattern.as_ref(), Output::Bytes))
}

/// Like [`regex`], for a pattern that `regex-syntax` has translated.
pub fn parsed_regex(pattern: &Hir) -> RegexText {
    RegexText(Arc::new(Compiled::of_parsed(pattern, Output::Text)))
}

/// Like [`bytes_regex`], for a pattern that `regex-syntax` has translated.
pub fn parsed_bytes_regex(pattern: &Hir) -> RegexBytes {
    RegexBytes(Arc::new(Compiled::of_parsed(pattern, Output::Bytes)))
}

/// The strategy that [`regex`] returns: it generates strings that match a pattern.
#[derive(Clone)]
#[must_use]
pub struct RegexText(Arc<Compiled>);

/// The strategy that [`bytes_regex`] returns: it generates byte strings that match a pattern.
#[derive(Clone)]
#[must_use]
pub struct RegexBytes(Arc<Compiled>);

impl Strategy for RegexText {
    type Value = String;

    fn generate(&self, source: &mut Source) -> Result<String, Reject> {
        Ok(String::from_utf8(self.0.generate(source)?).expect("a text pattern matches only UTF-8"))
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

impl Strategy for RegexBytes {
    type Value = Vec<u8>;

    fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        self.0.generate(source)
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

impl Debug for RegexText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "regex({:?})", self.0.pattern)
    }
}

impl Debug for RegexBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bytes_regex({:?})", self.0.pattern)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Text,
    Bytes,
}

struct Compiled {
    pattern: String,
    root: Result<Node, Reject>,
}

impl Compiled {
    fn new(pattern: &str, output: Output) -> Self {
        let root =
            compile::compile(pattern, output).map_err(|refusal| refusal.explain(pattern, output));
        Self { pattern: pattern.to_owned(), root }
    }

    fn of_parsed(pattern: &Hir, output: Output) -> Self {
        let is_allowed = output == Output::Bytes || pattern.properties().is_utf8();
        match parsed::compile(pattern).filter(|_| is_allowed) {
            Some(root) => Self { pattern: "..".to_owned(), root: Ok(root) },
            // The text is compiled for the sake of its error, which points at the part that is at fault.
            None => Self::new(&pattern.to_string(), output),
        }
    }

    fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        self.root.as_ref().map_err(Reject::clone)?.generate(source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::source::Guide;
    use crate::strategy::ShrinkTree;

    fn replay(pattern: &str, choices: &[i128]) -> String {
        ShrinkTree::grow(&regex(pattern), Guide::Values(choices.to_vec())).unwrap().into_value()
    }

    #[test]
    fn stored_choices_follow_the_pattern_as_it_is_written() {
        assert_eq!(replay(r"(b|a)-\w+", &[1, 2, 'é' as i128, '7' as i128]), "a-é7");
        assert_eq!(replay(r"\dx|\dy", &[1, '5' as i128]), "5y");
    }

    fn replay_parsed(pattern: &str, choices: &[i128]) -> String {
        let strategy = parsed_regex(&regex_syntax::parse(pattern).unwrap());
        ShrinkTree::grow(&strategy, Guide::Values(choices.to_vec())).unwrap().into_value()
    }

    #[test]
    fn a_translated_pattern_makes_the_choices_of_its_printed_text() {
        let patterns = [
            r"a|bc|\d{2,3}",
            r"(ab|c[x-z]{0,4})?-\w",
            r"(?i)é(x{1,2}){2}",
            r"((a|bb){0,3}c|){1,2}",
            r"(?s-u:[\x00-\x7F])\PC",
        ];
        let inputs = (crate::sample::select(patterns), crate::collection::vec(0..130i128, ..12));
        let agrees = |(pattern, choices): (&str, Vec<i128>)| {
            let printed = regex_syntax::parse(pattern).unwrap().to_string();
            replay(&printed, &choices) == replay_parsed(pattern, &choices)
        };
        crate::Runner::new().seed(1).check(inputs, agrees).assert_passed();
    }

    #[test]
    fn an_optional_repetition_may_be_absent_and_keeps_its_stored_choices() {
        let [x, y] = ['x' as i128, 'y' as i128];
        let texts = [&[0][..], &[1, y], &[3, x, y, x]]
            .map(|choices| replay_parsed("(?:[a-z]{2,4})?", choices));
        assert_eq!(texts, ["", "yy", "xyx"]);
    }

    #[test]
    fn a_stored_character_outside_its_class_becomes_a_member() {
        assert_eq!(replay("[b-dx-z]{3}", &[3, 'm' as i128, 'a' as i128, 'é' as i128]), "dbz");
    }
}
