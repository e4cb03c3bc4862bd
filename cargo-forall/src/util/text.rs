//! Source text that can be addressed by byte offset or by line and column, and helpers that shorten
//! text for messages.

use std::fmt;
use std::ops::Range;

use forall_protocol::text::Count;
use glob::Pattern;
use serde::{Deserialize, Serialize};

/// A place in a text. The line and the column both count from 1, and the column counts characters.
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

/// The number of characters from one of [`Text::checkpoints`] to the next.
const CHECKPOINT_INTERVAL: usize = 64;

/// The text of a source file, with an index by which a position is found as quickly on a line of
/// megabytes as on a short one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Text {
    text: String,
    /// The byte offset at which each line starts.
    starts: Vec<usize>,
    /// The byte offsets of evenly spaced characters, from the first one on.
    checkpoints: Vec<usize>,
    /// The byte offset of each character that takes two units in UTF-16.
    surrogate_pairs: Vec<usize>,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
        let pairs = text.char_indices().filter(|(_, character)| character.len_utf16() == 2);
        Self {
            starts: starts.collect(),
            checkpoints: offsets.step_by(CHECKPOINT_INTERVAL).collect(),
            surrogate_pairs: pairs.map(|(at, _)| at).collect(),
            text,
        }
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
    /// The number, from 1, of the line that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The line and column of the byte at `offset`.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let column = self.chars_before(offset) - self.chars_before(self.starts[line - 1]) + 1;
        Position { line, column }
    }

    /// The same position with its column counted in UTF-16 code units, as JavaScript does.
    pub fn in_utf16(&self, position: Position) -> Position {
        let offset = self.offset(position);
        let pairs_before = |offset| self.surrogate_pairs.partition_point(|&at| at < offset);
        let pairs = pairs_before(offset) - pairs_before(self.line(position.line).start);
        Position { column: self.position(offset).column + pairs, ..position }
    }

    /// The number of characters before the byte at `offset`.
    fn chars_before(&self, offset: usize) -> usize {
        let checkpoint = self.checkpoints.partition_point(|&at| at <= offset) - 1;
        let rest = self.text[self.checkpoints[checkpoint]..offset].chars().count();
        checkpoint * CHECKPOINT_INTERVAL + rest
    }

    /// The byte range of a line, without its line ending. A line past the end of the text is empty.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |index| self.starts.get(index).copied().unwrap_or(self.text.len());
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    /// The text in the range `whole`, with `new` in place of the range `part`, which lies within
    /// it.
    pub fn spliced(&self, whole: &Range<usize>, part: &Range<usize>, new: &str) -> String {
        [&self[whole.start..part.start], new, &self[part.end..whole.end]].concat()
    }

    /// The byte offset of a position. A column past the end of its line gives the end of that line.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let index = self.chars_before(line.start).saturating_add(position.column.saturating_sub(1));
        let Some(&start) = self.checkpoints.get(index / CHECKPOINT_INTERVAL) else {
            return line.end;
        };
        let character = self.text[start..].char_indices().nth(index % CHECKPOINT_INTERVAL);
        character.map_or(line.end, |(offset, _)| line.end.min(start + offset))
    }
}

/// A number followed by a noun, which is made plural if need be, as in "2 mutants".
pub fn count(number: usize, noun: &str) -> String {
    Count(number as u64, noun).to_string()
}

/// Up to `max_chars` characters of `text`, with all white space turned into single spaces. Three
/// dots are added if anything was cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut characters = words.flat_map(str::chars);
    let start: String = characters.by_ref().take(max_chars).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

/// The first and the last lines of `text`, up to `max_lines` in all, with a note of how many were
/// left out between them.
pub fn abridged(text: &str, max_lines: usize) -> String {
    let mut lines: Vec<_> = text.trim().lines().collect();
    let extra = lines.len().saturating_sub(max_lines);
    let gap = format!("[{} left out]", count(extra, "line"));
    if extra > 0 {
        lines.splice(max_lines / 2..max_lines / 2 + extra, [&gap[..]]);
    }
    lines.join("\n")
}

/// Whether a glob matches a path such as `Stack::push`, or the part of it before or after a `::`.
pub fn matches_path(pattern: &Pattern, name: &str) -> bool {
    let cuts = name.match_indices("::").flat_map(|(at, _)| [&name[..at], &name[at + 2..]]);
    cuts.chain([name]).any(|part| pattern.matches(part))
}

/// `word` as a shell would read it. Control characters are escaped, so that it stays on one line.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-+=./:,@".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let escaped = |character: char| match character {
        '\'' => r"'\''".to_owned(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    format!("'{}'", String::from_iter(word.chars().map(escaped)))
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
        let on_the_line = parts[..before].iter().rev().take_while(|part| !part.ends_with('\n'));
        assert_eq!(position.column, on_the_line.count() + 1);
        assert_eq!(text.offset(position), offset);
    }

    #[test]
    fn columns_are_right_far_into_a_line() {
        let line = "aé🦀".repeat(100);
        let text = Text::from(format!("🦀\n{line}\r\n{line}"));
        for number in [2, 3] {
            let Range { start, end } = text.line(number);
            let at = |column| Position { line: number, column };
            for (column, (offset, _)) in (1..).zip(line.char_indices()) {
                assert_eq!(text.position(start + offset), at(column));
                assert_eq!(text.offset(at(column)), start + offset);
                assert_eq!(
                    text.in_utf16(at(column)),
                    at(line[..offset].encode_utf16().count() + 1)
                );
            }
            for column in [301, 302, 400, usize::MAX] {
                assert_eq!(text.offset(at(column)), end);
            }
        }
    }
}
