//! Parses and edits the lines of a regression file. The file is handled as bytes, so that lines
//! which are damaged, or are not UTF-8, survive an edit unchanged.

use super::VERSION;

const BOM: &[u8] = "\u{feff}".as_bytes();
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// What identifies a saved case within its file. Files are kept in the order of their entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry<'a> {
    /// The number, from 1, of the test's outermost `forall!` block that the case belongs to.
    pub block: u64,
    /// The choices that generate the case's values, in the library's notation.
    pub choices: &'a str,
}

/// The meaning of one line of a regression file, without its comment.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    /// A line that is empty, or has only a comment.
    Blank,
    Version(u64),
    Entry(Entry<'a>),
    Damaged(&'static str),
}

/// Parses each line of `file`, and pairs it with its line number, from 1.
pub(super) fn parse(file: &[u8]) -> impl Iterator<Item = (usize, Line<'_>)> {
    (1..).zip(split(file).map(Line::parse))
}

/// Splits `file` into lines that keep their endings, which may be LF, CRLF or CR.
fn split(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'))
}

/// The text after `#` on each line of `file`, which is empty for a line without a comment.
pub(super) fn comments(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    split(file).map(|line| line.splitn(2, |&byte| byte == b'#').nth(1).unwrap_or_default())
}

impl<'a> Line<'a> {
    fn parse(line: &'a [u8]) -> Self {
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let line = line.split(|&byte| byte == b'#').next().unwrap_or_default();
        let Ok(text) = str::from_utf8(line).map(str::trim) else {
            return Self::Damaged("it is not UTF-8");
        };
        let version = || text.strip_prefix("version")?.trim().parse().ok().map(Self::Version);
        let entry = || {
            let (block, choices) = text.strip_prefix("case")?.split_once(':')?;
            Some(Self::Entry(Entry { block: block.trim().parse().ok()?, choices: choices.trim() }))
        };
        version().or_else(entry).unwrap_or_else(|| match text {
            "" => Self::Blank,
            _ if CONFLICT_MARKERS.iter().any(|marker| text.starts_with(marker)) => {
                Self::Damaged("it marks a merge conflict, of which both sides can stay")
            }
            _ => Self::Damaged("it does not start like `case 1:`"),
        })
    }
}

/// Checks that `file` declares the format version of this release, or has no content. The error has
/// the number of the offending line, and a message.
pub(super) fn check_version(file: &[u8]) -> Result<(), (usize, String)> {
    let mut is_declared = false;
    let mut first_content = None;
    for (number, line) in parse(file) {
        match line {
            Line::Blank => {}
            Line::Version(VERSION) => is_declared = true,
            Line::Version(other) => {
                let problem = format!(
                    "the file has format version {other}, and this release reads version {VERSION}; \
                     update proptest-core"
                );
                return Err((number, problem));
            }
            _ => first_content = first_content.or(Some(number)),
        }
    }
    match first_content {
        Some(number) if !is_declared => Err((
            number,
            format!(
                "the file has no line `version {VERSION}`; restore it, and save the file as UTF-8"
            ),
        )),
        _ => Ok(()),
    }
}

/// The comment on the line of `entry`, or `None` if `file` has no such line.
pub(super) fn comment_of(file: &[u8], entry: Entry<'_>) -> Option<String> {
    let (_, comment) =
        parse(file).zip(comments(file)).find(|((_, line), _)| *line == Line::Entry(entry))?;
    Some(String::from_utf8_lossy(comment).into_owned())
}

/// Returns `file` without the lines of `entry`.
pub(super) fn without(file: &[u8], entry: Entry<'_>) -> Vec<u8> {
    split(file).filter(|line| Line::parse(line) != Line::Entry(entry)).collect::<Vec<_>>().concat()
}

/// Returns `file` with a line for `entry`, and with a header if it had none. The line goes in
/// sorted order, so that cases added on two branches seldom cause a merge conflict.
pub(super) fn with(file: &[u8], entry: Entry<'_>, comment: &str) -> Vec<u8> {
    let first = split(file).next().unwrap_or_default();
    let newline = ["\r\n", "\r"]
        .into_iter()
        .find(|ending| first.ends_with(ending.as_bytes()))
        .unwrap_or("\n");
    let is_later = |line: &[u8]| matches!(Line::parse(line), Line::Entry(other) if other > entry);
    let at = split(file).take_while(|line| !is_later(line)).map(<[u8]>::len).sum();
    let (before, after) = file.split_at(at);

    let mut added = String::new();
    if !before.is_empty() && !matches!(before, [.., b'\n' | b'\r']) {
        added += newline;
    }
    if !parse(file).any(|(_, line)| line == Line::Version(VERSION)) {
        added += "# Cases on which this test once failed. They run first: commit this file.";
        added += &format!("{newline}version {VERSION}{newline}");
    }
    let line = format!("case {}: {}  # {}", entry.block, entry.choices, comment);
    added += line.trim_end_matches([' ', '#']);
    added += newline;
    [before, added.as_bytes(), after].concat()
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;
    use proptest_core::sample::Index;

    use super::*;

    /// Generates `text` with a few stretches of it replaced by other bytes.
    fn damaged(text: &str) -> impl Strategy<Value = Vec<u8>> {
        let junk = vec(one_of![any::<u8>(), select(*b"[]#:.9 \r\n")], 0..4);
        vec((any::<Index>(), 0..4usize, junk), 1..4).prop_map(|edits| {
            let mut bytes = text.as_bytes().to_vec();
            for (at, cut, junk) in edits {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + cut), junk);
            }
            bytes
        })
    }

    #[test]
    fn adding_an_entry_to_a_damaged_file_loses_nothing() {
        let text =
            "\u{feff}# note\r\nversion 1\r\n\r\ncase 1: [0] 5  # xs\r\n<<<<<<< HEAD\r\ncase 2: 7";
        let entry = Entry { block: 1, choices: "[3] 123456789" };
        let keeps = |(old, comment): (Vec<u8>, String)| {
            assume!(check_version(&old).is_ok());
            let new = with(&old, entry, &comment.replace(['\r', '\n'], " "));
            assert!(comment_of(&new, entry).is_some());
            let rest = without(&new, entry);
            assert!(rest.starts_with(&old) && rest[old.len()..].trim_ascii().is_empty());
        };
        Runner::new().seed(1).cases(1000).check((damaged(text), any()), keeps).assert_passed();
        let meanings: Vec<_> = parse(text.as_bytes()).map(|line| line.1).collect();
        let first = Line::Entry(Entry { block: 1, choices: "[0] 5" });
        assert_eq!(meanings[..4], [Line::Blank, Line::Version(1), Line::Blank, first]);
    }
}
