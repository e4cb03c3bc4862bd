//! Lays out a value for a report: it *folds* repeated elements into the form `0 × 5000`, shows
//! bytes as a byte string, and marks the fields that do not matter. Saved cases and
//! `Binding::value` keep the plain `Debug` text.

use std::collections::HashSet;

use super::outline::{Item, Outline, PartPath, characters};
use super::pretty::{SHORT_ITEM, WIDTH};

/// This many equal items in a row are folded, however short each is.
const MIN_ITEM_RUN: usize = 16;
/// A run of fewer than [`MIN_ITEM_RUN`] equal items is folded too, if it has at least three and
/// would fill more than this many bytes.
const MAX_RUN_BYTES: usize = 2 * WIDTH;
/// This many equal characters in a row are folded.
const MIN_CHARACTER_RUN: usize = 32;
/// A list of fewer numbers than this is never shown as a byte string.
const MIN_BYTES: usize = 8;
/// A list of at least this many numbers that all differ is taken to hold indices or keys, and not
/// bytes. Text of that length would repeat a character.
const MIN_DISTINCT_NUMBERS: usize = 24;
/// A text is not laid out if it has more than this many bytes for each character that may be shown. It
/// would seldom fold that far, and splitting a huge one takes seconds.
const MAX_FOLDING: usize = 80;

/// How one value is to be shown.
pub(super) struct Layout<'a> {
    /// The parts to mark `// any value`.
    pub free_parts: &'a [PartPath],
    /// Whether a list of small numbers may be taken for bytes.
    pub shows_bytes: bool,
    /// The most characters that the value may have once it is folded.
    pub max_chars: usize,
}

impl Layout<'_> {
    /// The lines for the `Debug` text of a value, which begins at `column`. Returns `None` if they would say no more than
    /// the text does, or be too long.
    pub fn of(&self, text: &str, column: usize) -> Option<String> {
        if text.len() / MAX_FOLDING > self.max_chars {
            return None;
        }
        let outline = Outline::of(text);
        let notes = || self.notes(&outline, &mut PartPath::new());
        if column + text.chars().count() <= WIDTH {
            return Some(notes())
                .filter(|notes| !notes.is_empty())
                .map(|notes| format!("{text}{notes}"));
        }
        let line = self.line(&outline);
        if line.chars().count() > self.max_chars || line == text && notes().is_empty() {
            return None;
        }
        Some(self.lines(&outline, &mut PartPath::new(), Margin { indent: 0, column }, ""))
    }

    /// The text of `outline` on one line, folded.
    pub fn line(&self, outline: &Outline<'_>) -> String {
        if outline.items.is_empty() {
            return folded_string(outline.text);
        }
        // A list that fits on a line keeps its numbers, and gets its bytes as a note.
        if let Some(bytes) = self.byte_string(outline).filter(|_| outline.text.len() > WIDTH) {
            return folded_string(&bytes);
        }
        let item = |(index, count): (usize, usize)| {
            let Item { label, value, .. } = &outline.items[index];
            format!("{label}{}{}", self.line(value), times(count))
        };
        format!(
            "{}{}{}",
            outline.opening,
            Vec::from_iter(runs(outline).into_iter().map(item)).join(", "),
            outline.closing
        )
    }

    /// The text of `outline`, which lies at `path`, in as few lines as fit. `end` follows it, before any note.
    fn lines(
        &self,
        outline: &Outline<'_>,
        path: &mut PartPath,
        margin: Margin,
        end: &str,
    ) -> String {
        let line = self.line(outline);
        if margin.column + line.chars().count() <= WIDTH
            || outline.items.is_empty()
            || line.starts_with("b\"")
        {
            return format!("{line}{end}{}", self.notes(outline, path));
        }
        let indent = margin.indent + 4;
        let mut lines = vec![outline.opening.trim_end().to_owned()];
        let mut may_share = false;
        for (index, count) in runs(outline) {
            let Item { label, value, .. } = &outline.items[index];
            path.push(index);
            let end = format!("{},", times(count));
            let item = label.to_string()
                + &self.lines(value, path, Margin { indent, column: indent + label.len() }, &end);
            path.pop();
            let is_short = label.is_empty() && item.len() <= SHORT_ITEM && !item.contains("//");
            match lines.last_mut() {
                Some(last) if may_share && is_short && last.len() + item.len() < WIDTH => {
                    *last += &format!(" {item}")
                }
                _ => lines.push(format!("{:indent$}{item}", "")),
            }
            may_share = is_short;
        }
        lines.push(format!("{:1$}{2}{end}", "", margin.indent, outline.closing.trim_start()));
        lines.join("\n")
    }

    /// The comment that follows `outline`, which lies at `path`, when it is on one line. It is empty if there is none.
    fn notes(&self, outline: &Outline<'_>, path: &mut PartPath) -> String {
        let mut notes = Notes::default();
        self.gather(outline, path, "", &mut notes);
        let free = match &notes.free[..] {
            [] => None,
            [whole] if whole.is_empty() => Some("any value".to_owned()),
            parts => Some(format!("any value: {}", parts.join(", "))),
        };
        notes.bytes.into_iter().chain(free).map(|note| format!("  // {note}")).collect()
    }

    /// Adds to `notes` the byte strings and the `any value` marks for `outline` and its parts.
    /// `outline` lies at `path`, and is called `name`.
    fn gather(&self, outline: &Outline<'_>, path: &mut PartPath, name: &str, notes: &mut Notes) {
        let shown_name = name.trim_start_matches('.');
        if !path.is_empty() && self.is_free(outline, path) {
            return notes.free.push(shown_name.to_owned());
        }
        if let Some(bytes) = self.byte_string(outline) {
            let note = if name.is_empty() { bytes } else { format!("{shown_name}: {bytes}") };
            return notes.bytes.extend((outline.text.len() <= WIDTH).then_some(note));
        }
        for (index, _) in runs(outline) {
            let item = &outline.items[index];
            path.push(index);
            self.gather(
                &item.value,
                path,
                &format!("{name}{}", item.selector(index, outline)),
                notes,
            );
            path.pop();
        }
    }

    /// Whether the part at `path` does not matter: it is marked, or is a tuple whose fields all
    /// are. A named value whose fields are all marked does not count, since the name may be that of
    /// a variant that matters.
    fn is_free(&self, outline: &Outline<'_>, path: &[usize]) -> bool {
        let field_is_free = |(index, item): (usize, &Item<'_>)| {
            self.is_free(&item.value, &[path, &[index]].concat())
        };
        self.free_parts.iter().any(|part| part == path)
            || outline.opening == "("
                && !self.free_parts.is_empty()
                && outline.items.iter().enumerate().all(field_is_free)
    }

    /// The text of `outline` as a byte string, or `None` unless it is a list of bytes that are
    /// mostly text or zeros.
    fn byte_string(&self, outline: &Outline<'_>) -> Option<String> {
        if !self.shows_bytes || !outline.is_list() || outline.items.len() < MIN_BYTES {
            return None;
        }
        let bytes =
            outline.items.iter().map(|item| item.text.parse().ok()).collect::<Option<Vec<u8>>>()?;
        if bytes.len() >= MIN_DISTINCT_NUMBERS
            && HashSet::<_>::from_iter(&bytes).len() == bytes.len()
        {
            return None;
        }
        let visible = bytes.iter().filter(|byte| byte.is_ascii_graphic()).count();
        let blank = bytes.iter().filter(|&&byte| byte == 0 || byte.is_ascii_whitespace()).count();
        let escaped = |&byte: &u8| match byte {
            0 => r"\0".to_owned(),
            b'\'' => "'".to_owned(),
            _ => byte.escape_ascii().to_string(),
        };
        (visible >= 2 && 3 * (visible + blank) >= 2 * bytes.len())
            .then(|| format!("b\"{}\"", String::from_iter(bytes.iter().map(escaped))))
    }
}

/// Where a value stands in the lines around it.
#[derive(Clone, Copy)]
struct Margin {
    /// The indentation of the line on which it begins.
    indent: usize,
    /// The column at which it begins.
    column: usize,
}

/// What the comment after a line says.
#[derive(Default)]
struct Notes {
    /// The byte strings for the line's lists.
    bytes: Vec<String>,
    /// The names of the parts that do not matter.
    free: Vec<String>,
}

/// Folds the values of a saved case's comment, which has the form `a = 1, b = 2`, if it is long.
pub(crate) fn folded_list(comment: &str) -> String {
    let list = format!("({comment})");
    let line = Layout { free_parts: &[], shows_bytes: false, max_chars: usize::MAX }
        .line(&Outline::of(&list));
    if comment.len() <= WIDTH { comment.to_owned() } else { line[1..line.len() - 1].to_owned() }
}

/// The index of each item of `outline` that is shown, and the number of equal items that it stands for.
fn runs(outline: &Outline<'_>) -> Vec<(usize, usize)> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in outline.items.chunk_by(|item, next| outline.is_list() && item.text == next.text) {
        if run.len() >= MIN_ITEM_RUN
            || run.len() >= 3 && run.len() * run[0].text.len() > MAX_RUN_BYTES
        {
            runs.push((start, run.len()));
        } else {
            runs.extend((start..start + run.len()).map(|index| (index, 1)));
        }
        start += run.len();
    }
    runs
}

fn times(count: usize) -> String {
    if count == 1 { String::new() } else { format!(" × {count}") }
}

/// Writes a string or byte string with long runs of one character as `"x" + "a" × 900`. Returns other text unchanged.
fn folded_string(text: &str) -> String {
    let opening = if text.starts_with("b\"") { "b\"" } else { "\"" };
    let inside = text.strip_prefix(opening).and_then(|rest| rest.strip_suffix('"'));
    let Some(inside) = inside.filter(|inside| inside.len() >= MIN_CHARACTER_RUN) else {
        return text.to_owned();
    };
    let all = Vec::from_iter(characters(inside));
    let runs = Vec::from_iter(all.chunk_by(|character, next| character == next));
    let pieces =
        runs.chunk_by(|run, next| run.len().max(next.len()) < MIN_CHARACTER_RUN).map(|piece| {
            match piece {
                [run] if run.len() >= MIN_CHARACTER_RUN => {
                    format!("{opening}{}\"{}", run[0], times(run.len()))
                }
                _ => format!("{opening}{}\"", piece.concat().concat()),
            }
        });
    Vec::from_iter(pieces).join(" + ")
}
