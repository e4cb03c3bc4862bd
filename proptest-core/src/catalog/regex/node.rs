//! A compiled pattern, and the choices that make a match of it: a pick for each `|`, a sequence
//! for each repetition, and a character for each class.

use crate::choice::{Class, Lengths, Odds, Reject, Source};
use crate::macros::attempt;

/// The most characters that a pattern may demand, and also the most that optional rounds may add.
pub(super) const MAX_SIZE: usize = 100_000;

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
                    attempt!(self.write_round(body, source));
                    Ok(true)
                };
                attempt!(source.sequence(*rounds, |_| 0, round));
            }
        }
        Ok(())
    }

    /// Keeps the choices of a round together, as one element of its sequence.
    fn write_round(&mut self, body: &Node, source: &mut Source) -> Result<(), Reject> {
        const LABEL: &str = "a round of a pattern";
        if source.is_plain() {
            return self.write(body, source);
        }
        let start = source.open_group(LABEL);
        let result = self.write(body, source);
        source.close_group(LABEL, start);
        result
    }
}
