//! A mutant's lines, before and after.

use super::{File, Mutant};

/// How many lines of either side are shown.
const MOST_LINES: usize = 6;
/// How many characters are shown on either side of the change.
const MARGIN: usize = 100;

/// Without the indentation of the first line.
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
            let mut lines = whole.lines().map(|it| it.strip_prefix(indent).unwrap_or(it).into());
            let mut shown: Vec<String> = lines.by_ref().take(MOST_LINES).collect();
            shown.extend(lines.next().map(|_| "...".into()));
            shown
        };
        Self { removed: side(&text[start..end]), added: side(&mutant.replacement) }
    }
}
