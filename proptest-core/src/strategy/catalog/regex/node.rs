//! A compiled pattern.

use crate::choice::Lengths;
use crate::source::Class;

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
