//! Generates a match of a compiled pattern. It draws an alternative for each `|`, a sequence for
//! each repetition, and a character for each class.

use std::cell::RefCell;

use super::node::{MAX_OPTIONAL_SIZE, Node};
use super::spell::spell;
use crate::generate::Odds;
use crate::source::{Reject, Source};
use crate::strategy::Strategy;

impl Node {
    pub fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        let mut writer = Writer { bytes: Vec::new(), spare: MAX_OPTIONAL_SIZE };
        writer.write_quoting(self, source)?;
        Ok(writer.bytes)
    }
}

struct Writer {
    bytes: Vec<u8>,
    /// The number of characters that optional rounds of repetitions may still add.
    spare: usize,
}

impl Writer {
    fn write_quoting(&mut self, node: &Node, source: &mut Source) -> Result<(), Reject> {
        source.text(
            |random, _| {
                random.plan_dictionary_text(&|text| spell(node, text))
                    || is_free_text(node) && random.plan_phrase()
            },
            |source| self.write(node, source),
        )
    }

    fn write(&mut self, node: &Node, source: &mut Source) -> Result<(), Reject> {
        match node {
            Node::Literal(bytes) => self.bytes.extend_from_slice(bytes),
            Node::Char(class) => self.push(source.member(class)),
            Node::Byte(class) => self.bytes.push(source.member(class) as u8),
            Node::Concat(parts) => {
                for part in parts {
                    match part {
                        Node::Repetition { .. } => self.write_quoting(part, source)?,
                        _ => self.write(part, source)?,
                    }
                }
            }
            Node::Alternation(arms) => {
                let odds = Odds::Even(arms.len());
                return source.alternative(odds, |source, index| self.write(&arms[index], source));
            }
            Node::Repetition { body, rounds, size, min_unless_absent } => {
                if source.is_recording() && self.copy_characters(node, source).is_some() {
                    return Ok(());
                }
                let mut last_start = 0;
                let round = |source: &mut Source, done: &mut usize| {
                    if *done >= rounds.min {
                        if self.spare < *size {
                            // The size limit is reached. This rejection makes the sequence end
                            // here.
                            return Err(Reject::ENDLESS);
                        }
                        self.spare -= size;
                    }
                    *done += 1;
                    last_start = self.bytes.len();
                    source.draw(&Round { body, writer: RefCell::new(self) })?;
                    Ok(true)
                };
                let done = source.sequence(*rounds, |_| 0, round)?;
                let last = last_start..self.bytes.len();
                for _ in (done..*min_unless_absent).take_while(|_| done > 0) {
                    self.bytes.extend_from_within(last.clone());
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, character: char) {
        match character {
            ascii @ ..='\x7F' => self.bytes.push(ascii as u8),
            other => self.bytes.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    /// Replays a repetition of one character class all at once, which makes shrinking much quicker.
    /// Returns `None`, having written nothing, if `node` is another pattern, its longest match
    /// would exceed the size limit, or the source is not replaying a match of it.
    fn copy_characters(&mut self, node: &Node, source: &mut Source) -> Option<()> {
        let Node::Repetition { body, rounds, size, min_unless_absent: ..=1 } = node else {
            return None;
        };
        let Node::Char(class) = &**body else { return None };
        if (rounds.max - rounds.min).saturating_mul(*size) > self.spare {
            return None;
        }
        let codes = source.replayed_members(*rounds, class)?;
        self.spare -= (codes.len() - rounds.min) * size;
        for &code in codes {
            self.push(char::from_u32(code as u32).expect("a member is a character"));
        }
        Some(())
    }
}

/// Whether `node` is a repetition of a character class that is wide enough for free text, with
/// digits and punctuation.
fn is_free_text(node: &Node) -> bool {
    let Node::Repetition { body, .. } = node else { return false };
    matches!(&**body, Node::Char(class) if class.has('1' as i128) && class.has('/' as i128))
}

/// A strategy that writes one round of a repetition. Drawing the round as a strategy puts its
/// choices into one span, so the shrinker can delete it as an element of the sequence.
struct Round<'a> {
    body: &'a Node,
    writer: RefCell<&'a mut Writer>,
}

impl Strategy for Round<'_> {
    type Value = ();

    fn generate(&self, source: &mut Source) -> Result<(), Reject> {
        self.writer.borrow_mut().write(self.body, source)
    }
}
