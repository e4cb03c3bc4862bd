//! The lines of a file of saved failures. It is edited as bytes, so that whatever we do not
//! understand stays as it is.

use super::VERSION;

const BOM: &[u8] = "\u{feff}".as_bytes();
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// A saved case, and which of a test's outermost blocks it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry<'a> {
    pub block: u64,
    pub choices: &'a str,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    /// Or only a comment.
    Blank,
    Version(u64),
    Entry(Entry<'a>),
    Damaged(&'static str),
}

/// The meaning of each line, with its number.
pub(super) fn lines(file: &[u8]) -> impl Iterator<Item = (usize, Line<'_>)> {
    (1..).zip(split(file).map(Line::parse))
}

fn split(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'))
}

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

/// Refuses a file that is not known to be in our format, with the number of the line to blame.
pub(super) fn check_version(file: &[u8]) -> Result<(), (usize, String)> {
    let mut is_declared = false;
    let mut first_content = None;
    for (number, line) in lines(file) {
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

pub(super) fn contains(file: &[u8], entry: Entry<'_>) -> bool {
    lines(file).any(|(_, line)| line == Line::Entry(entry))
}

pub(super) fn without(file: &[u8], entry: Entry<'_>) -> Vec<u8> {
    split(file).filter(|line| Line::parse(line) != Line::Entry(entry)).collect::<Vec<_>>().concat()
}

/// Entries are kept in order, so that those of two branches seldom land on the same line.
pub(super) fn with(file: &[u8], entry: Entry<'_>, comment: &str) -> Vec<u8> {
    let first = split(file).next().unwrap_or_default();
    let newline =
        ["\r\n", "\r"].into_iter().find(|it| first.ends_with(it.as_bytes())).unwrap_or("\n");
    let is_later = |line: &[u8]| matches!(Line::parse(line), Line::Entry(other) if other > entry);
    let at = split(file).take_while(|line| !is_later(line)).map(<[u8]>::len).sum();
    let (before, after) = file.split_at(at);

    let mut added = String::new();
    if !before.is_empty() && !matches!(before, [.., b'\n' | b'\r']) {
        added += newline;
    }
    if !lines(file).any(|(_, line)| line == Line::Version(VERSION)) {
        added += "# Cases on which this test once failed. They run first: commit this file.";
        added += &format!("{newline}version {VERSION}{newline}");
    }
    let line = format!("case {}: {}  # {}", entry.block, entry.choices, comment);
    added += line.trim_end_matches([' ', '#']);
    added += newline;
    [before, added.as_bytes(), after].concat()
}
