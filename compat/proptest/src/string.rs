//! Text and bytes that match a regular expression. A `&str` is such a strategy.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use proptest_core::ext::Chooser;
use regex_syntax::hir::{Hir, HirKind, Repetition};
use regex_syntax::{Error as ParseError, ParserBuilder};

use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

/// How often `*` and `+` repeat at most. `{n,}` repeats fewer than twice `n` times.
const MOST_REPEATS: u32 = 32;
/// How many patterns a thread keeps. A full cache starts afresh.
const CACHED: usize = 256;

/// The pattern of an arbitrary `String`: by default, anything but control characters and their kin.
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

opaque!(RegexGeneratorStrategy [T] RegexGeneratorStrategy<T>);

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
        String::from_regex(self).new_tree(runner)
    }
}

pub trait StrategyFromRegex: Sized + Debug {
    type Strategy: Strategy<Value = Self>;

    /// Panics if the pattern is refused.
    fn from_regex(regex: &str) -> Self::Strategy;
}

type ParseResult<T> = Result<RegexGeneratorStrategy<T>, Error>;

macro_rules! outputs {
    ($($ty:ty: $of_text:ident $of_hir:ident, $native:ident, utf8 = $is_utf8:literal;)*) => {$(
        #[allow(clippy::result_large_err)]
        pub fn $of_text(regex: &str) -> ParseResult<$ty> {
            thread_local!(static CACHE: RefCell<HashMap<String, RegexGeneratorStrategy<$ty>>> = RefCell::default());
            CACHE.with_borrow_mut(|cache| {
                if let Some(known) = cache.get(regex) {
                    return Ok(known.clone());
                }
                if cache.len() == CACHED {
                    cache.clear();
                }
                let new = $of_hir(&ParserBuilder::new().utf8($is_utf8).build().parse(regex)?)?;
                Ok(cache.entry(regex.to_owned()).or_insert(new).clone())
            })
        }

        #[allow(clippy::result_large_err)]
        pub fn $of_hir(expr: &Hir) -> ParseResult<$ty> {
            if !expr.properties().look_set().is_empty() {
                return Err(Error::UnsupportedRegex("no text can be made for an anchor or a word boundary"));
            }
            Ok(RegexGeneratorStrategy(Arc::new(proptest_core::string::$native(bounded(expr).to_string()))))
        }

        impl StrategyFromRegex for $ty {
            type Strategy = RegexGeneratorStrategy<Self>;

            fn from_regex(regex: &str) -> Self::Strategy {
                $of_text(regex).unwrap_or_else(|error| panic!("{regex:?} is no strategy: {error}"))
            }
        }
    )*};
}

outputs! {
    String: string_regex string_regex_parsed, regex, utf8 = true;
    Vec<u8>: bytes_regex bytes_regex_parsed, bytes_regex, utf8 = false;
}

/// With an end to each repetition.
fn bounded(expr: &Hir) -> Hir {
    match expr.kind() {
        HirKind::Repetition(Repetition { min, max, sub, .. }) => {
            let usual = if *min < 2 { MOST_REPEATS } else { min.saturating_mul(2) - 1 };
            let max = max.or(Some(usual));
            let sub = Box::new(bounded(sub));
            Hir::repetition(Repetition { min: *min, max, greedy: true, sub })
        }
        HirKind::Capture(group) => bounded(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(bounded).collect()),
        HirKind::Alternation(arms) => Hir::alternation(arms.iter().map(bounded).collect()),
        _ => expr.clone(),
    }
}
