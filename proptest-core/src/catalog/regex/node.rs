//! A compiled pattern, and the choices that make a match of it: a pick for each `|`, a sequence
//! for each repetition, and a character for each class.

use std::cell::RefCell;

use crate::random::Odds;
use crate::recording::Lengths;
use crate::source::{Class, Reject, Source};
use crate::strategy::Strategy;

/// The most characters that a pattern may demand, and also the most that optional rounds may add.
pub(super) const MAX_SIZE: usize = 100_000;

/// Compiling and generating recurse this deep.
pub(super) const MAX_DEPTH: u32 = 250;

pub(super) enum Node {
    Literal(Vec<u8>),
    Char(Class),
    /// Each byte is chosen as the character of its number.
    Byte(Class),
    Concat(Vec<Node>),
    Alternation(Vec<Node>),
    Repetition {
        body: Box<Node>,
        rounds: Lengths,
        /// What one round demands.
        size: usize,
    },
}

impl Node {
    pub fn generate(&self, source: &mut Source) -> Result<Vec<u8>, Reject> {
        let mut writer = Writer { bytes: Vec::new(), spare: MAX_SIZE };
        attempt!(writer.write(self, source));
        Ok(writer.bytes)
    }
}

struct Writer {
    bytes: Vec<u8>,
    /// The size that is left for optional rounds.
    spare: usize,
}

impl Writer {
    fn write(&mut self, node: &Node, source: &mut Source) -> Result<(), Reject> {
        match node {
            Node::Literal(bytes) => self.bytes.extend_from_slice(bytes),
            Node::Char(class) => match source.member(class) {
                ascii @ ..='\x7F' => self.bytes.push(ascii as u8),
                other => self.bytes.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
            },
            Node::Byte(class) => self.bytes.push(source.member(class) as u8),
            Node::Concat(parts) => {
                for part in parts {
                    attempt!(self.write(part, source));
                }
            }
            Node::Alternation(arms) => {
                let odds = Odds::Even(arms.len());
                return source.alternative(odds, |source, index| self.write(&arms[index], source));
            }
            Node::Repetition { body, rounds, size } => {
                let round = |source: &mut Source, done: &mut usize| {
                    if *done >= rounds.min {
                        if self.spare < *size {
                            // The sequence takes this as a sign to end here.
                            return Err(Reject::ENDLESS);
                        }
                        self.spare -= size;
                    }
                    *done += 1;
                    attempt!(source.draw(&Round { body, writer: RefCell::new(self) }));
                    Ok(true)
                };
                attempt!(source.sequence(*rounds, |_| 0, round));
            }
        }
        Ok(())
    }
}

/// One round of a repetition. Drawing it keeps its choices together, as one element of a sequence.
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
