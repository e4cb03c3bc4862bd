//! Finds the comments `// forall: skip`, with which users keep code from being mutated.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use crate::util::text::Text;

/// The lines that skip comments apply to. A comment after code applies to its own line, and any
/// other to the next line that has code.
pub struct SkipComments(BTreeSet<usize>);

impl SkipComments {
    /// Finds the skip comments in `text`. `literals` are the byte ranges of its literals in order,
    /// inside which `//` starts no comment.
    pub fn read(text: &Text, literals: &[Range<usize>]) -> Self {
        let is_comment = |at: usize| {
            let next = literals.get(literals.partition_point(|literal| literal.end <= at));
            next.is_none_or(|literal| at < literal.start)
        };
        let comments = text.match_indices("//").map(|(at, _)| at).filter(|&at| is_comment(at));
        let targets = comments.filter(|at| is_skip_comment(&text[at + 2..])).map(|at| {
            let has_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
            let line = text.line_of(at);
            line + text[text.line(line).start..].lines().take_while(|line| !has_code(line)).count()
        });
        Self(targets.collect())
    }

    /// Whether a skip comment applies to any of these lines.
    pub fn applies_to(&self, lines: RangeInclusive<usize>) -> bool {
        self.0.range(lines).next().is_some()
    }
}

/// Whether the text after a `//` is `forall: skip`, in any case, and perhaps followed by a reason.
fn is_skip_comment(comment: &str) -> bool {
    let rest = ["forall", ":", "skip"].iter().try_fold(comment, |rest, word| {
        let (start, rest) = rest.trim_start_matches([' ', '\t']).split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    });
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
