//! Random characters, and random phrases that look like the input of a parser.

use super::bits::{below, fields, weighted_table};
use super::integer::uniform;
use super::{Literal, Random, Sampler};
use crate::choice::alphabet::skip_surrogates;
use crate::choice::{Domain, Log};

/// The separators between the numbers and words of a phrase, as in dates, versions, ratios, paths
/// and lists.
static SEPARATORS: [&str; 64] = weighted_table(&[
    (".", 10),
    ("/", 10),
    ("-", 6),
    (":", 5),
    (",", 4),
    (" ", 5),
    ("_", 2),
    ("\n", 2),
    ("\r\n", 3),
    ("e", 2),
    (", ", 1),
    ("..", 1),
    ("::", 1),
    ("+", 1),
    ("=", 1),
    (";", 1),
    ("E", 1),
    ("|", 1),
    ("\\", 1),
    ("*", 1),
    ("@", 1),
    ("#", 1),
    ("%", 1),
    ("&", 1),
    ("\t", 1),
]);
/// The classes of characters that the first ten shapes select, each as two ranges. No range spans
/// the surrogates.
static CLASSES: [[(char, char); 2]; 10] = [
    [('a', 'z'), ('a', 'z')],
    [('a', 'c'), ('a', 'b')],
    [(' ', '~'), (' ', '~')],
    [('A', 'Z'), ('a', 'z')],
    [('0', '9'), ('0', '1')],
    [('\0', '\u{1F}'), ('\0', '\u{FF}')],
    [('\u{80}', '\u{7FF}'), ('\u{C0}', '\u{17F}')],
    [('\u{300}', '\u{36F}'), ('\u{391}', '\u{44F}')],
    [('\u{800}', '\u{D7FF}'), ('\u{E000}', '\u{FFFF}')],
    [('\u{1F1E6}', '\u{1F1FF}'), ('\u{1F300}', '\u{1F64F}')],
];
const PUNCTUATION: &[char] = &[
    '!', '"', '"', '#', '$', '%', '&', '\'', '\'', '(', ')', '*', '+', ',', '-', '.', '/', ':',
    ';', '<', '=', '>', '?', '@', '[', '\\', '\\', ']', '^', '_', '`', '{', '|', '}', '~',
];
const BLANKS: &[char] = &[' ', ' ', ' ', '\n', '\n', '\r', '\r', '\t'];
/// Letters whose change of case alters their length or does not reverse, and digits outside ASCII.
const ODD_LETTERS: &[char] = &[
    'ß', 'ẞ', 'İ', 'ı', 'ŉ', 'ſ', 'ǅ', 'ǰ', 'Ⱥ', 'ΐ', 'Σ', 'ς', 'µ', 'ﬁ', '\u{212A}', 'é', 'É',
    'ÿ', '²', '½', '٣', 'Ⅷ', '１',
];
/// Invisible characters, unusual spaces and line ends, and the first and last character of each
/// UTF-8 width.
const ODD_MARKS: &[char] = &[
    '\0',
    '\u{7F}',
    '\u{80}',
    '\u{85}',
    '\u{A0}',
    '\u{AD}',
    '\u{7FF}',
    '\u{800}',
    '\u{200B}',
    '\u{200D}',
    '\u{2028}',
    '\u{202E}',
    '\u{3000}',
    '\u{D7FF}',
    '\u{E000}',
    '\u{FE0F}',
    '\u{FEFF}',
    '\u{FFFD}',
    '\u{FFFF}',
    '\u{10000}',
    '\u{10FFFF}',
];

/// The lists of characters that the four shapes after those of [`CLASSES`] select.
static LISTS: [&[char]; 4] = [PUNCTUATION, BLANKS, ODD_LETTERS, ODD_MARKS];

fields! {
    // Fields of the random word of a character. Its lowest bits select the slot, and its highest
    // the character.
    edge: 6..10,
    which_run: 10..11,
    // A field of the style's `uniform_bias`, and so the same throughout a case.
    phrase_odds: 57..60,
}

impl Random {
    /// Returns a random code point of `domain` that is no surrogate.
    #[inline]
    pub(super) fn character(&mut self, domain: &Domain, log: &Log) -> i128 {
        if domain.width() < 64 {
            return skip_surrogates(self.integer(domain, log));
        }
        let bits = self.variate();
        let slot = self.style.slot(self.style.character_shapes(), bits);
        let code = if slot < CLASSES.len() {
            let (first, count) = class(slot, bits);
            first + below(bits, count) as i128
        } else if slot < 14 {
            let list = LISTS[slot - CLASSES.len()];
            list[below(bits, list.len() as u64) as usize] as i128
        } else if slot == 14 && log.len > 0 {
            log.buffer[below(bits, log.len as u64) as usize]
        } else {
            match edge(bits) {
                0 => domain.min,
                1 => domain.max,
                _ => -1,
            }
        };
        skip_surrogates(if domain.contains(code) { code } else { uniform(&self.rng, domain, bits) })
    }

    /// May plan the string that is about to be drawn as a phrase such as `1.0-rc`. Returns true if
    /// it did.
    #[inline]
    pub fn plan_phrase(&mut self) -> bool {
        let wanted = !self.dictionary.gives_values
            && phrase_odds(self.style.uniform_bias) < 3
            && self.plan.is_empty();
        if wanted {
            self.push_phrase();
            self.end_text();
        }
        wanted
    }

    /// Plans the string that is about to be drawn as the text that `usual` returns. Returns false, and plans
    /// nothing, if `usual` returns `None` or the next choices are already planned.
    pub fn plan_text(&mut self, usual: fn(&mut Sampler<'_>) -> Option<String>, log: &Log) -> bool {
        if self.has_plan() {
            return false;
        }
        let Some(text) = usual(&mut Sampler::new(self, log)) else { return false };
        self.push_text(&text);
        self.end_text();
        true
    }

    /// Turns the characters that were pushed into the plan of a string: its length, and then each
    /// character.
    fn end_text(&mut self) {
        self.plan.reverse();
        self.plan.push(self.plan.len() as i128);
    }

    /// Plans a few numbers or words, with one or two kinds of separator between them.
    fn push_phrase(&mut self) {
        let separators = [(); 2].map(|()| SEPARATORS[self.below(SEPARATORS.len())]);
        let word_share = [0, 0, 0, 0, 2, 4][self.below(6)];
        for part in 0..[1, 2, 2, 2, 2, 3, 3, 5][self.below(8)] {
            if part > 0 {
                let separator = separators[self.below(3) / 2];
                self.push_text(separator);
            }
            match self.literals.get(self.below(2 * self.literals.len())) {
                Some(Literal::Text(text)) => self.push_text(text),
                _ if self.below(4) < word_share => self.push_word(),
                _ => self.push_number(),
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        for character in text.chars() {
            self.plan.push(character as i128);
        }
    }

    /// Plans a random one of the `count` consecutive characters that start at `first`.
    fn push_one_of(&mut self, first: u8, count: usize) {
        let offset = self.below(count);
        self.plan.push(first as i128 + offset as i128);
    }

    fn push_word(&mut self) {
        for _ in 0..self.below(5) {
            let first = if self.below(4) == 0 { b'A' } else { b'a' };
            self.push_one_of(first, 26);
        }
    }

    fn push_number(&mut self) {
        match self.below(16) {
            0 | 1 => self.push_text("-"),
            2 => self.push_text("+"),
            _ => {}
        }
        let digits = match self.below(16) {
            0 => 0,
            1..7 => return self.push_text("0"),
            7 => {
                self.push_text("0");
                1
            }
            8..11 => 1,
            11..14 => 2 + self.below(3),
            _ => 5 + self.below(36),
        };
        for _ in 0..digits {
            self.push_one_of(b'0', 10);
        }
    }
}

/// Picks a range of characters for the shape `slot`. Returns its first code point and its number of
/// characters.
#[inline(always)]
pub(super) fn class(slot: usize, bits: u64) -> (i128, u64) {
    let (first, last) = CLASSES[slot % CLASSES.len()][which_run(bits) as usize];
    (first as i128, last as u64 - first as u64 + 1)
}
