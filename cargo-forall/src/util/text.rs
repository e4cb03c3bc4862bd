//! Source text, addressed by byte or by line and column.

use std::fmt;
use std::ops::Range;

use forall_protocol::text::Count;
use serde::{Deserialize, Serialize};

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Text {
    text: String,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { starts: starts.collect(), text }
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.text
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Text {
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        Position { line, column: self.text[self.starts[line - 1]..offset].chars().count() + 1 }
    }

    /// The bytes of a line, without its ending. Past the last one there are none.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |index| self.starts.get(index).copied().unwrap_or(self.text.len());
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    /// The bytes of `whole`, with `new` in place of `part`.
    pub fn spliced(&self, whole: &Range<usize>, part: &Range<usize>, new: &str) -> String {
        [&self[whole.start..part.start], new, &self[part.end..whole.end]].concat()
    }

    /// A column past the end of its line is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut characters = self.text[line.clone()].char_indices();
        characters.nth(position.column.saturating_sub(1)).map_or(line.end, |it| line.start + it.0)
    }
}

/// A number and its noun.
pub fn count(number: usize, noun: &str) -> String {
    Count(number as u64, noun).to_string()
}

/// The start of `text`, on one line.
pub fn excerpt(text: &str, most: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut characters = words.flat_map(str::chars);
    let start: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

/// The first and the last lines of `text`, `most` in all.
pub fn abridged(text: &str, most: usize) -> String {
    let mut lines: Vec<_> = text.trim().lines().collect();
    let extra = lines.len().saturating_sub(most);
    let gap = format!("[{} left out]", count(extra, "line"));
    if extra > 0 {
        lines.splice(most / 2..most / 2 + extra, [&gap[..]]);
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    #[test]
    fn long_text_loses_its_middle() {
        assert_eq!(abridged("a\nb\n", 2), "a\nb");
        assert_eq!(abridged("a\nb\nc\nd\ne", 2), "a\n[3 lines left out]\ne");
    }

    #[property(seed = 1)]
    fn positions_lead_back_to_their_bytes(
        #[strategy(vec(select(["a", "é", "🦀", "\n", "\r\n"]), ..))] parts: Vec<&str>,
        #[strategy(0..=parts.len())] before: usize,
    ) {
        let text = Text::from(parts.concat());
        let offset = parts[..before].concat().len();
        let position = text.position(offset);
        let on_the_line = parts[..before].iter().rev().take_while(|it| !it.ends_with('\n'));
        assert_eq!(position.column, on_the_line.count() + 1);
        assert_eq!(text.offset(position), offset);
    }
}
