//! Edits that use the strings of the sources, any of which may be a whole input, and the words that the
//! code has been seen to compare its input with.

use crate::choice::Kind;
use crate::engine::case::trace::BytesComparison;
use crate::engine::search::explore::edit::{Editor, is_symbol};

/// The most words that are learnt. Later ones replace random earlier ones.
const MAX_WORDS: usize = 512;
/// The number of a case's comparisons of strings that are examined for words.
const EXAMINED_COMPARISONS: usize = 2;

impl Editor {
    /// Writes `input` into a list of characters or bytes: in place of all its elements if `is_whole`, and
    /// otherwise at a random place.
    pub fn write_input(&mut self, input: &[u8], is_whole: bool) -> Option<()> {
        let at = self.find(is_symbol)?;
        let list = self.symbols_around(at)?;
        let symbols = symbols_of(input, self.case[at].kind());
        self.allow_growth(symbols.len());
        if is_whole {
            self.write(list + 1, self.case[list].descendants, &symbols)
        } else {
            self.write(at, 0, &symbols)
        }
    }

    /// Adds likely keywords from the case's string `comparisons` to the editor's words. An operand
    /// that does not occur in the case is likely to be one. Returns `None` if the case has no text
    /// or bytes, or made no such comparison.
    pub fn learn_words(&mut self, comparisons: &[BytesComparison]) -> Option<()> {
        let at = self.find(is_symbol)?;
        for _ in 0..EXAMINED_COMPARISONS {
            for side in &comparisons.get(self.rng.below(comparisons.len()))?.sides {
                let word = symbols_of(side, self.case[at].kind());
                if word.len() > 1
                    && self.occurrences(&word).next().is_none()
                    && !self.words.contains(&word)
                {
                    self.words.push(word);
                }
            }
        }
        while self.words.len() > MAX_WORDS {
            self.words.swap_remove(self.rng.below(MAX_WORDS));
        }
        Some(())
    }
}

/// `bytes` as characters if `kind` is that of a character, and otherwise as they are.
pub(super) fn symbols_of(bytes: &[u8], kind: Kind) -> Vec<u32> {
    match kind {
        Kind::Char => String::from_utf8_lossy(bytes).chars().map(u32::from).collect(),
        _ => bytes.iter().copied().map(u32::from).collect(),
    }
}
