//! The errors for patterns that cannot be generated from. Each names the construct and says what to
//! write instead.

use std::ops::Range;

use regex_syntax::ast::{self, Span};
use regex_syntax::hir;

use super::Output;
use super::node::{MAX_DEPTH, MAX_SIZE};
use crate::source::Reject;

pub(super) struct Refusal {
    problem: Problem,
    /// The byte range of the offending construct in the pattern.
    place: Range<usize>,
}

pub(super) enum Problem {
    Malformed(String),
    LookAround,
    Backreference,
    WordBoundary,
    InnerAnchor,
    EmptyClass,
    NotUtf8,
    TooLong,
    TooDeep,
}

impl Problem {
    pub fn at(self, span: &Span) -> Refusal {
        Refusal { problem: self, place: span.start.offset..span.end.offset }
    }

    /// Returns what is wrong with the construct, and what the user can do instead.
    fn describe(self) -> (String, &'static str) {
        match self {
            Self::Malformed(why) => (
                format!("is malformed: {why}"),
                "Follow the syntax of the `regex` crate, where `\\` makes punctuation literal.",
            ),
            Self::LookAround => (
                "starts a look-around, which is not supported".into(),
                "Leave it out, and check the condition with `prop_filter`.",
            ),
            Self::Backreference => (
                "is a backreference, which is not supported".into(),
                "Generate the group on its own, and repeat it with `prop_map`.",
            ),
            Self::WordBoundary => (
                "is a word boundary assertion, which is not supported".into(),
                "Leave it out, or write the characters on each side of it, such as `\\w\\W`.",
            ),
            Self::InnerAnchor => (
                "is an anchor that is not always at its end of the match".into(),
                "Leave it out, as the whole pattern is always matched; write `\\n` for a line end.",
            ),
            Self::EmptyClass => (
                "is an empty class, which matches nothing".into(),
                "Give it a member, or leave it out.",
            ),
            Self::NotUtf8 => (
                "can match bytes that are not UTF-8".into(),
                "Use `bytes_regex`, or leave out `(?-u)`.",
            ),
            Self::TooLong => (
                format!("is too long: it repeats to more than {MAX_SIZE} characters"),
                "Lower the counts, or use `string` or `vec`, which take any size.",
            ),
            Self::TooDeep => (
                format!("is nested more than {MAX_DEPTH} levels deep"),
                "Flatten the pattern, or use `recursive` for nested text.",
            ),
        }
    }
}

impl Refusal {
    pub fn explain(self, pattern: &str, output: Output) -> Reject {
        let strategy = match output {
            Output::Text => "regex",
            Output::Bytes => "bytes_regex",
        };
        let at = self.place.start;
        let construct = match pattern.get(self.place) {
            None | Some("") => "the text".to_owned(),
            Some(construct) => format!("`{construct}`"),
        };
        let (problem, way_out) = self.problem.describe();
        Reject::misuse(format!(
            "`{strategy}` cannot use the pattern `{pattern}`: \
             {construct} at offset {at} {problem}.\n{way_out}"
        ))
    }
}

impl From<ast::Error> for Refusal {
    fn from(error: ast::Error) -> Self {
        let problem = match error.kind() {
            ast::ErrorKind::UnsupportedLookAround => Problem::LookAround,
            ast::ErrorKind::UnsupportedBackreference => Problem::Backreference,
            ast::ErrorKind::NestLimitExceeded(_) => Problem::TooDeep,
            other => Problem::Malformed(other.to_string()),
        };
        problem.at(error.span())
    }
}

impl From<hir::Error> for Refusal {
    fn from(error: hir::Error) -> Self {
        let problem = match error.kind() {
            hir::ErrorKind::InvalidUtf8 => Problem::NotUtf8,
            other => Problem::Malformed(other.to_string()),
        };
        problem.at(error.span())
    }
}
