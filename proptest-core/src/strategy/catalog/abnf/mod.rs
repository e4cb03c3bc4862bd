//! Strategies for text and bytes that an ABNF grammar describes.
//!
//! [`layout`] cuts pasted text into rules, which the crate `abnf` parses. [`compile`] turns the rules that are needed
//! into a [`grammar`], and [`write`] generates from that.

mod compile;
mod grammar;
mod layout;
mod write;

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::sync::Arc;

use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use grammar::{Grammar, Output};

/// The most compiled grammars that a thread keeps.
const CACHE_CAPACITY: usize = 64;

thread_local! {
    /// The grammars that this thread has compiled, oldest first. They are cached because the
    /// expression `abnf(..)` is evaluated again for every case.
    static CACHE: RefCell<Vec<Arc<Compiled>>> = const { RefCell::new(Vec::new()) };
}

/// A strategy for the strings that `rule` of an ABNF `grammar` matches. Needs the feature `abnf`.
///
/// The syntax is that of RFC 5234 and RFC 7405, with the lists `#` of HTTP. A grammar may be pasted from an RFC as it is,
/// with its indentation, line ends and page breaks. The core rules, such as `ALPHA` and `CRLF`, need not be given.
///
/// ```
/// use proptest_core::{prelude::*, string::abnf};
///
/// const SUM: &str = r#"
///     sum  = term *("+" term)
///     term = 1*DIGIT / "(" sum ")"
/// "#;
/// assert_eq!(Runner::new().seed(1).find(abnf(SUM, "sum"), |sum| sum.contains("+(")).unwrap(), "0+(0)");
/// ```
///
/// Quoted strings ignore case, as ABNF says, so one value in eight has letters changed to upper or
/// lower case at random. `%s"GET"` is case-sensitive. A number such as `%xE9` is a code point; for
/// octets, use [`bytes_abnf`].
///
/// The property fails, and says why, if `rule` needs a rule that is malformed, undefined, described
/// only in `<prose>`, or without a finite match. A later definition of a rule replaces an earlier
/// one, so you can correct such a rule at the end of the grammar.
pub fn abnf(grammar: impl AsRef<str>, rule: impl AsRef<str>) -> AbnfText {
    AbnfText(Compiled::cached(grammar.as_ref(), rule.as_ref(), Output::Text))
}

/// Like [`abnf()`], but gives bytes. A number up to `%xFF` is one byte, and a range that goes higher is written as UTF-8.
///
/// ```
/// use proptest_core::{prelude::*, string::bytes_abnf};
///
/// forall!(frame in bytes_abnf("frame = %xFF 2OCTET", "frame") => frame.len() == 3);
/// ```
pub fn bytes_abnf(grammar: impl AsRef<str>, rule: impl AsRef<str>) -> AbnfBytes {
    AbnfBytes(Compiled::cached(grammar.as_ref(), rule.as_ref(), Output::Bytes))
}

/// The strategy that [`abnf()`] returns: it generates strings that match a rule.
#[derive(Clone)]
#[must_use]
pub struct AbnfText(Arc<Compiled>);

/// The strategy that [`bytes_abnf`] returns: it generates byte strings that match a rule.
#[derive(Clone)]
#[must_use]
pub struct AbnfBytes(Arc<Compiled>);

impl Strategy for AbnfText {
    type Value = String;

    fn generate(&self, source: &mut Source) -> Result<String, Reject> {
        Ok(String::from_utf8(self.0.generate(source)?)
            .expect("a grammar for text writes only characters"))
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

impl Strategy for AbnfBytes {
    type Value = Vec<u8>;

    fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        self.0.generate(source)
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

impl Debug for AbnfText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "abnf(.., {:?})", self.0.rule)
    }
}

impl Debug for AbnfBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bytes_abnf(.., {:?})", self.0.rule)
    }
}

/// A grammar as the user gave it, and the result of compiling it.
struct Compiled {
    text: String,
    rule: String,
    output: Output,
    grammar: Result<Grammar, Reject>,
}

impl Compiled {
    fn cached(text: &str, rule: &str, output: Output) -> Arc<Self> {
        CACHE.with_borrow_mut(|cache| {
            let is_same = |known: &&Arc<Self>| {
                known.output == output && known.rule == rule && known.text == text
            };
            if let Some(known) = cache.iter().find(is_same) {
                return Arc::clone(known);
            }
            if cache.len() == CACHE_CAPACITY {
                cache.remove(0);
            }
            let grammar = compile::compile(text, rule, output).map_err(|problem| {
                Reject::misuse(format!("the ABNF rule `{rule}` cannot be generated: {problem}"))
            });
            let new =
                Arc::new(Self { text: text.to_owned(), rule: rule.to_owned(), output, grammar });
            cache.push(Arc::clone(&new));
            new
        })
    }

    fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        write::generate(self.grammar.as_ref().map_err(Reject::clone)?, source)
    }
}
