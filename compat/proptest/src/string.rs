//! Strategies for strings and bytes that match a regular expression. A `&str` is itself such a
//! strategy.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use proptest_core::ext::Chooser;
use regex_syntax::hir::{Hir, HirKind, Repetition};
use regex_syntax::{Error as ParseError, ParserBuilder};

use crate::char::DEFAULT_SPECIAL_CHARS;
use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

/// The maximum number of repetitions for `*` and `+`.
const MAX_REPEATS: u32 = 32;
/// The special characters that are in Unicode's category "Format", which `\PC` leaves out.
const FORMAT_CHARS: [char; 2] = ['\u{FEFF}', '\u{202E}'];
/// The number of compiled patterns that each thread caches. A full cache is emptied.
const CACHE_CAPACITY: usize = 256;

/// The pattern that an arbitrary `String` matches. The default allows every character outside
/// Unicode's category "Other" (control, format, private-use and unassigned).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StringParam(&'static str);

impl Default for StringParam {
    fn default() -> Self {
        Self(r"\PC*")
    }
}

impl From<&'static str> for StringParam {
    fn from(pattern: &'static str) -> Self {
        Self(pattern)
    }
}

impl From<StringParam> for &'static str {
    fn from(pattern: StringParam) -> Self {
        pattern.0
    }
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant)]
pub enum Error {
    RegexSyntax(ParseError),
    UnsupportedRegex(&'static str),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RegexSyntax(error) => Display::fmt(error, f),
            Self::UnsupportedRegex(problem) => f.write_str(problem),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::RegexSyntax(error) = self {
            Some(error)
        } else {
            None
        }
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::RegexSyntax(error)
    }
}

#[derive(Clone)]
#[must_use = "strategies do nothing unless used"]
pub struct RegexGeneratorStrategy<T>(Arc<dyn proptest_core::Strategy<Value = T> + Send + Sync>);

pub type RegexGeneratorValueTree<T> = Leaf<T>;

opaque_debug!(RegexGeneratorStrategy [T] RegexGeneratorStrategy<T>);

impl<T: Clone + Debug> Strategy for RegexGeneratorStrategy<T> {
    type Tree = Leaf<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Leaf(runner.draw(&*self.0)?))
    }
}

impl Strategy for str {
    type Tree = Leaf<String>;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        match self {
            r"\PC*" => runner.supply().suggest(|below| {
                special_text(below, |c| !c.is_control() && !FORMAT_CHARS.contains(&c))
            }),
            ".*" => runner.supply().suggest(|below| special_text(below, |c| c != '\n')),
            _ => {}
        }
        String::from_regex(self).new_tree(runner)
    }
}

/// Now and then returns the choices of a text made of the special characters that `is_allowed` accepts.
/// proptest has many such characters side by side, as in `${`. `below` gives random numbers.
fn special_text(below: &mut dyn FnMut(usize) -> usize, is_allowed: fn(char) -> bool) -> Vec<i128> {
    if below(4) != 0 {
        return Vec::new();
    }
    let allowed = Vec::from_iter(DEFAULT_SPECIAL_CHARS.iter().copied().filter(|&c| is_allowed(c)));
    let length = below(MAX_REPEATS as usize + 1);
    let text = (0..length).map(|_| allowed[below(allowed.len())] as i128);
    std::iter::once(length as i128).chain(text).collect()
}

pub trait StrategyFromRegex: Sized + Debug {
    type Strategy: Strategy<Value = Self>;

    /// Returns the strategy for `regex`. Panics if the pattern is invalid or unsupported.
    fn from_regex(regex: &str) -> Self::Strategy;
}

type ParseResult<T> = Result<RegexGeneratorStrategy<T>, Error>;

/// Defines, for one output type, the functions that make a strategy from a pattern's text and from
/// its syntax tree. `$native` is forall's function for the same type.
macro_rules! regex_strategies {
    ($($ty:ty: $from_text:ident $from_hir:ident, $native:ident, utf8 = $is_utf8:literal;)*) => {$(
        #[allow(clippy::result_large_err)]
        pub fn $from_text(regex: &str) -> ParseResult<$ty> {
            thread_local!(static CACHE: RefCell<BTreeMap<String, RegexGeneratorStrategy<$ty>>> = RefCell::default());
            CACHE.with_borrow_mut(|cache| {
                if let Some(known) = cache.get(regex) {
                    return Ok(known.clone());
                }
                if cache.len() == CACHE_CAPACITY {
                    cache.clear();
                }
                let new = $from_hir(&ParserBuilder::new().utf8($is_utf8).build().parse(regex)?)?;
                Ok(cache.entry(regex.to_owned()).or_insert(new).clone())
            })
        }

        #[allow(clippy::result_large_err)]
        pub fn $from_hir(expr: &Hir) -> ParseResult<$ty> {
            if !expr.properties().look_set().is_empty() {
                return Err(Error::UnsupportedRegex("no text can be made for an anchor or a word boundary"));
            }
            Ok(RegexGeneratorStrategy(Arc::new(proptest_core::ext::$native(&bound_repetitions(expr)))))
        }

        impl StrategyFromRegex for $ty {
            type Strategy = RegexGeneratorStrategy<Self>;

            fn from_regex(regex: &str) -> Self::Strategy {
                $from_text(regex).unwrap_or_else(|error| panic!("{regex:?} is no strategy: {error}"))
            }
        }
    )*};
}

regex_strategies! {
    String: string_regex string_regex_parsed, parsed_regex, utf8 = true;
    Vec<u8>: bytes_regex bytes_regex_parsed, parsed_bytes_regex, utf8 = false;
}

/// Returns `expr` with an upper bound on every repetition, as in proptest: [`MAX_REPEATS`] for `*`
/// and `+`, and `2 * n - 1` for `{n,}`.
fn bound_repetitions(expr: &Hir) -> Hir {
    match expr.kind() {
        HirKind::Repetition(Repetition { min, max, sub, .. }) => {
            let default_max = if *min < 2 { MAX_REPEATS } else { min.saturating_mul(2) - 1 };
            let max = max.or(Some(default_max));
            let sub = Box::new(bound_repetitions(sub));
            Hir::repetition(Repetition { min: *min, max, greedy: true, sub })
        }
        HirKind::Capture(group) => bound_repetitions(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(bound_repetitions).collect()),
        HirKind::Alternation(arms) => {
            Hir::alternation(arms.iter().map(bound_repetitions).collect())
        }
        _ => expr.clone(),
    }
}
