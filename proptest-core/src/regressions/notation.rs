//! Writes and parses a case's choices as one line of text, such as `[0 -7] @1(2.5 'a')`. The
//! notation uses no capital letters, since replay tokens need those to stand for its punctuation.

use std::fmt::Write;

use crate::choice::float::Precision;
use crate::choice::{Domain, Kind, Node, Recording};

/// A text with more choices than this is refused.
const MAX_NODES: usize = 4_000_000;
/// A text whose brackets are nested deeper than this is refused.
const MAX_DEPTH: usize = 4096;
/// This many or more equal items in a row are written once, followed by `*` and their count.
const MIN_RUN: usize = 5;

/// The choices of a case as they are saved: their kinds, values and nesting, but not their bounds.
#[derive(Clone, Debug)]
pub(crate) struct Choices(Vec<Node>);

impl Choices {
    pub fn of(recording: &Recording) -> Self {
        Self(recording.nodes.clone())
    }

    /// These choices as a recording, whose nodes have no meaningful bounds.
    pub fn tree(&self) -> Recording {
        Recording { nodes: self.0.clone(), weight: 0 }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.0
    }

    /// Whether `replay` used these choices unchanged, and needed no others for its first
    /// `arguments` values. The body may draw more than was saved, since it gets further once it no
    /// longer fails.
    pub fn were_followed(&self, replay: &Recording, arguments: usize) -> bool {
        let len = self.0.len();
        len <= replay.len()
            && are_alike(&self.0[1..], &replay[1..len])
            && replay.children(0).take(arguments).all(|argument| argument < len)
    }

    /// The choices in the notation of saved cases.
    pub fn text(&self) -> String {
        self.text_up_to(usize::MAX)
    }

    /// Like [`Self::text`], but stops writing soon after the text has exceeded `max_bytes`.
    pub fn text_up_to(&self, max_bytes: usize) -> String {
        let nodes = &self.0;
        let mut text = String::new();
        // For each item that is being written: the index at which its first copy ends, its closing
        // bracket, its number of copies, and the index at which its last copy ends.
        let mut open = vec![(nodes.len(), "", 1, nodes.len())];
        let mut at = 1;
        while let Some(&(end, closing, copies, after)) = open.last()
            && text.len() <= max_bytes
        {
            if at < end {
                if !(text.is_empty() || text.ends_with(['(', '['])) {
                    text.push(' ');
                }
                let copies = copies_in_a_row(&nodes[at..end]);
                let len = nodes[at].descendants + 1;
                open.push((at + len, begin(&mut text, &nodes[at]), copies, at + copies * len));
                at += 1;
                continue;
            }
            text += closing;
            if copies > 1 {
                let _ = write!(text, "*{copies}");
            }
            at = after;
            open.pop();
        }
        text
    }

    /// Parses the notation. The error says what is wrong, as a clause for a warning.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut nodes = vec![Node::GROUP];
        let mut open: Vec<usize> = Vec::new();
        // The index of the item that has just ended, which a following `*` repeats.
        let mut last = None;
        for word in words(text) {
            match word {
                ")" | "]" => {
                    let is_list = |start: &usize| nodes[*start].kind() == Kind::Sequence;
                    let start = open.pop().filter(|start| is_list(start) == (word == "]"));
                    let start = start.ok_or_else(|| format!("a `{word}` closes nothing"))?;
                    nodes[start].descendants = nodes.len() - start - 1;
                    last = Some(start);
                }
                _ if word.starts_with('*') => {
                    let copies = word[1..].parse().ok().filter(|&copies: &usize| copies > 0);
                    let (start, copies) = last.take().zip(copies).ok_or_else(|| unknown(word))?;
                    let item = start..nodes.len();
                    check_size(item.len().saturating_mul(copies).saturating_add(start))?;
                    (1..copies).for_each(|_| nodes.extend_from_within(item.clone()));
                }
                _ => {
                    last = Some(nodes.len());
                    nodes.push(node(word).ok_or_else(|| unknown(word))?);
                    check_size(nodes.len())?;
                    if word.ends_with(['(', '[']) {
                        open.extend(last.take());
                    }
                    if open.len() > MAX_DEPTH {
                        return Err(format!("it is nested more than {MAX_DEPTH} levels deep"));
                    }
                }
            }
        }
        if !open.is_empty() {
            return Err("a bracket is never closed".to_owned());
        }
        nodes[0].descendants = nodes.len() - 1;
        Ok(Self(nodes))
    }
}

/// Writes the start of a node, and returns the closing bracket that is to follow its children, if
/// any.
fn begin(text: &mut String, node: &Node) -> &'static str {
    let value = node.value;
    let (_, closing) = match node.kind() {
        Kind::Group => (text.write_char('('), ")"),
        Kind::Sequence => (text.write_char('['), "]"),
        Kind::Pick if node.descendants > 0 => (write!(text, "@{value}("), ")"),
        Kind::Pick => (write!(text, "@{value}"), ""),
        Kind::Size => (write!(text, "~{value}"), ""),
        Kind::Signed => (write!(text, "{value}"), ""),
        Kind::Unsigned => (write!(text, "{}", value as u128), ""),
        Kind::Float(precision) => (text.write_str(&float(precision, value)), ""),
        Kind::Char => match u8::try_from(value) {
            Ok(code @ (b'a'..=b'z' | b'0'..=b'9')) => (write!(text, "'{}'", code as char), ""),
            _ => (write!(text, "u{value:x}"), ""),
        },
    };
    closing
}

fn float(precision: Precision, key: i128) -> String {
    let sign = if key < 0 { "-" } else { "" };
    let magnitude = precision.value(key).abs();
    match precision {
        Precision::Single => format!("{sign}{:?}f32", magnitude as f32).to_lowercase(),
        Precision::Double => format!("{sign}{magnitude:?}").to_lowercase(),
    }
}

/// The number of copies of their first item that `nodes` start with, or 1 if there are too few to
/// write as a run.
fn copies_in_a_row(nodes: &[Node]) -> usize {
    let first = &nodes[..=nodes[0].descendants];
    let others = nodes[first.len()..].chunks_exact(first.len());
    match 1 + others.take_while(|other| are_alike(first, other)).count() {
        ..MIN_RUN => 1,
        copies => copies,
    }
}

/// Whether two lists of nodes of the same length would be written as the same text.
fn are_alike(these: &[Node], those: &[Node]) -> bool {
    let essence = |node: &Node| match node.kind() {
        Kind::Signed if node.value >= 0 => (Kind::Unsigned, node.value, 0),
        Kind::Sequence => (Kind::Sequence, 0, node.descendants),
        kind => (kind, node.value, node.descendants),
    };
    these.iter().zip(those).all(|(this, that)| essence(this) == essence(that))
}

/// Splits `text` into the words of the notation: at spaces, after an opening bracket, around a
/// closing one, and before a `*`.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let end = text.char_indices().find_map(|(at, c)| match c {
            '(' | '[' => Some(at + 1),
            ')' | ']' => Some(at.max(1)),
            _ => (at > 0 && (c == '*' || c.is_whitespace())).then_some(at),
        });
        let word;
        (word, text) = text.split_at(end.unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    })
}

fn node(word: &str) -> Option<Node> {
    let count = |digits: &str| digits.parse::<u64>().ok().map(i128::from);
    let float = |precision: Precision, value| (Kind::Float(precision), precision.key(value));
    let (kind, value) = match word.as_bytes() {
        b"(" => (Kind::Group, 0),
        b"[" => (Kind::Sequence, 0),
        [b'@', ..] => (Kind::Pick, count(word[1..].trim_end_matches('('))?),
        [b'~', ..] => (Kind::Size, count(&word[1..])?),
        [b'\'', code, b'\''] => (Kind::Char, i128::from(*code)),
        [b'u', ..] => {
            (Kind::Char, char::from_u32(u32::from_str_radix(&word[1..], 16).ok()?)? as i128)
        }
        [single @ .., b'f', b'3', b'2'] => {
            float(Precision::Single, word[..single.len()].parse::<f32>().ok()?.into())
        }
        _ if word.contains(['.', 'e', 'n']) => float(Precision::Double, word.parse().ok()?),
        [b'-', ..] => (Kind::Signed, word.parse().ok()?),
        _ => (Kind::Unsigned, word.parse::<u128>().ok()? as i128),
    };
    Some(Node::new(Domain { kind, min: value, max: value }, value))
}

fn check_size(nodes: usize) -> Result<(), String> {
    match nodes {
        ..=MAX_NODES => Ok(()),
        _ => Err(format!("it has more than {MAX_NODES} choices")),
    }
}

fn unknown(word: &str) -> String {
    let start: String = word.chars().take(30).collect();
    format!("`{}` is not a choice", start.escape_debug())
}
