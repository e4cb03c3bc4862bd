//! The lines of code before and after a mutant's edit, as the reports show them.

use super::{File, Mutant};

/// At most this many lines are shown on each side of a diff.
const MAX_LINES: usize = 6;
/// At most this many characters of unchanged code are shown before the change, and as many after
/// it.
const MARGIN: usize = 100;

/// The lines that a mutant removes and adds, without the indentation of the first line.
pub struct Diff {
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Diff {
    pub fn new(file: &File, mutant: &Mutant) -> Self {
        let text = &file.text;
        let start = text.offset(mutant.start);
        let end = text.offset(mutant.end);
        let line = &text[text.line(mutant.start.line).start..start];
        let (indent, before) = line.split_at(line.len() - line.trim_start().len());
        let after = &text[end..text.line(mutant.end.line).end];
        let before = match before.char_indices().nth_back(MARGIN) {
            Some((cut, _)) => format!("...{}", &before[cut..]),
            None => before.to_owned(),
        };
        let more = if after.chars().nth(MARGIN).is_some() { "..." } else { "" };
        let side = |middle: &str| {
            let whole = format!("{before}{middle}{after:.MARGIN$}{more}");
            let mut lines =
                whole.lines().map(|line| line.strip_prefix(indent).unwrap_or(line).into());
            let mut shown: Vec<String> = lines.by_ref().take(MAX_LINES).collect();
            shown.extend(lines.next().map(|_| "...".into()));
            shown
        };
        Self { removed: side(&text[start..end]), added: side(&mutant.replacement) }
    }
}
