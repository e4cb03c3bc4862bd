//! `// forall: skip`.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use crate::util::text::Text;

/// The lines that marks point at: their own after code, and else the next that has any.
pub struct Marks(BTreeSet<usize>);

impl Marks {
    /// `literals` are in order, and what is inside one is no comment.
    pub fn read(text: &Text, literals: &[Range<usize>]) -> Self {
        let is_comment = |at: usize| {
            let next = literals.get(literals.partition_point(|literal| literal.end <= at));
            next.is_none_or(|literal| at < literal.start)
        };
        let comments = text.match_indices("//").map(|(at, _)| at).filter(|&at| is_comment(at));
        let targets = comments.filter(|at| is_mark(&text[at + 2..])).map(|at| {
            let has_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
            let line = text.line_of(at);
            line + text[text.line(line).start..].lines().take_while(|it| !has_code(it)).count()
        });
        Self(targets.collect())
    }

    pub fn point_at(&self, lines: RangeInclusive<usize>) -> bool {
        self.0.range(lines).next().is_some()
    }
}

/// A reason may follow it.
fn is_mark(comment: &str) -> bool {
    let rest = ["forall", ":", "skip"].iter().try_fold(comment, |rest, word| {
        let (start, rest) = rest.trim_start_matches([' ', '\t']).split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    });
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
