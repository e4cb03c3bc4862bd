//! The compiled form of a regular expression, and the limits on its size.

use std::sync::Arc;

use regex_syntax::hir;

use crate::choice::Lengths;
use crate::source::Class;

/// The most characters that a pattern may require.
pub(super) const MAX_SIZE: usize = 500_000;

/// The most characters that the optional repetitions of a pattern may add.
pub(super) const MAX_OPTIONAL_SIZE: usize = 100_000;

/// The deepest nesting that a pattern may have. Compiling and generating recurse once for each
/// level.
pub(super) const MAX_DEPTH: u32 = 250;

/// A part of a compiled regular expression.
#[derive(Clone)]
pub(super) enum Node {
    Literal(Vec<u8>),
    Char(Arc<Class>),
    /// One byte of a class. It is drawn as the character with the same number.
    Byte(Arc<Class>),
    Concat(Vec<Node>),
    Alternation(Vec<Node>),
    Repetition {
        body: Box<Node>,
        rounds: Lengths,
        /// The number of characters that one round of the repetition requires.
        size: usize,
        /// If there are some rounds but fewer than this, the text of the last is repeated to make up for them.
        min_unless_absent: usize,
    },
}

impl Node {
    /// The node for one member of `class`, or `None` if that has none.
    pub fn of_class(class: &hir::Class) -> Option<Self> {
        match class {
            hir::Class::Unicode(class) => {
                let runs =
                    Vec::from_iter(class.ranges().iter().map(|run| (run.start(), run.end())));
                Some(Self::Char(Arc::new(Class::new(&runs)?)))
            }
            hir::Class::Bytes(class) => {
                let runs = Vec::from_iter(
                    class.ranges().iter().map(|run| (run.start().into(), run.end().into())),
                );
                Some(Self::Byte(Arc::new(Class::new(&runs)?)))
            }
        }
    }
}
