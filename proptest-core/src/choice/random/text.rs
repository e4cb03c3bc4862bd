//! Random characters, and phrases that look like what parsers read.

use super::super::alphabet::skip_surrogates;
use super::super::log::Log;
use super::integer::uniform;
use super::{Domain, Literal, Random, below};

/// What stands between the numbers and words of dates, versions, ratios, paths and lists.
const SEPARATORS: &[u8] = b"..,,//--::  __+=;eE|\\*@#%&\n";
const PUNCTUATION: &[u8] = b"!\"\"#$%&''()*+,-./:;<=>?@[\\\\]^_`{|}~";
const BLANKS: &[char] = &[' ', ' ', ' ', '\n', '\n', '\r', '\r', '\t'];
/// Letters whose other case has another length or is not their own, and digits outside ASCII.
const ODD_LETTERS: &[char] = &[
    'ß', 'ẞ', 'İ', 'ı', 'ŉ', 'ſ', 'ǅ', 'ǰ', 'Ⱥ', 'ΐ', 'Σ', 'ς', 'µ', 'ﬁ', '\u{212A}', 'é', 'É',
    'ÿ', '²', '½', '٣', 'Ⅷ', '１',
];
/// Invisible characters, other spaces and line ends, and the ends of each UTF-8 width.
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

impl Random {
    #[inline]
    pub(super) fn character(&mut self, domain: &Domain, log: &Log) -> i128 {
        if domain.width() < 64 {
            return skip_surrogates(self.integer(domain, log));
        }
        let bits = self.variate();
        let among = |first: u64, count: u64| (first + below(bits, count)) as i128;
        let code = match self.slot(self.shapes, bits) {
            0 | 1 => among(b'a' as u64, 26),
            2 => among(b'a' as u64, 3),
            3 => among(b'A' as u64, 26),
            4 => among(b'0' as u64, 10),
            5 => one_of(PUNCTUATION, bits) as i128,
            6 => among(b' ' as u64, 95),
            7 => one_of(BLANKS, bits) as i128,
            8 => among(0, 256),
            9 => one_of(ODD_LETTERS, bits) as i128,
            10 if bits & 64 == 0 => one_of(ODD_MARKS, bits) as i128,
            10 => among(0x300, 0x70),
            11 => among(0x80, 0x780),
            12 => among(0x800, 0xF800),
            13 => among(0x1F1E6, 0x46A),
            14 if log.len > 0 => log.buffer[below(bits, log.len as u64) as usize],
            _ if bits >> 6 & 15 == 0 => domain.min,
            _ if bits >> 6 & 15 == 1 => domain.max,
            _ => -1,
        };
        skip_surrogates(if domain.contains(code) { code } else { uniform(domain, bits) })
    }

    /// May plan the string that starts now as a phrase, and says whether it did.
    #[inline]
    pub(in crate::choice) fn plan_phrase(&mut self) -> bool {
        let wanted = self.room < 128 && self.shapes >> 60 < 5 && self.plan.is_empty();
        if wanted {
            let phrase = self.phrase();
            self.plan.extend(phrase.chars().rev().map(|c| c as i128));
            self.plan.push(self.plan.len() as i128);
        }
        wanted
    }

    /// A few numbers or words, with one or two kinds of separator between them.
    fn phrase(&mut self) -> String {
        let separators = [(); 2].map(|()| SEPARATORS[self.below(SEPARATORS.len())] as char);
        let word_share = [0, 0, 0, 2, 4][self.below(5)];
        let mut phrase = String::new();
        for part in 0..[1, 2, 2, 2, 3, 3, 4, 6][self.below(8)] {
            if part > 0 {
                phrase.push(separators[self.below(3) / 2]);
            }
            match self.literals.get(self.below(2 * self.literals.len())) {
                Some(Literal::Text(text)) => phrase.push_str(text),
                _ if self.below(4) < word_share => self.push_word(&mut phrase),
                _ => self.push_number(&mut phrase),
            }
        }
        phrase
    }

    fn push_word(&mut self, phrase: &mut String) {
        for _ in 0..self.below(5) {
            let first = if self.below(4) == 0 { b'A' } else { b'a' };
            phrase.push((first + self.below(26) as u8) as char);
        }
    }

    fn push_number(&mut self, phrase: &mut String) {
        match self.below(16) {
            0 | 1 => phrase.push('-'),
            2 => phrase.push('+'),
            _ => {}
        }
        let digits = match self.below(16) {
            0 => 0,
            1..6 => return phrase.push('0'),
            6..11 => 1,
            11..14 => 2 + self.below(3),
            _ => 5 + self.below(36),
        };
        for _ in 0..digits {
            phrase.push((b'0' + self.below(10) as u8) as char);
        }
    }
}

#[inline(always)]
fn one_of<T: Copy>(items: &[T], bits: u64) -> T {
    items[below(bits, items.len() as u64) as usize]
}
