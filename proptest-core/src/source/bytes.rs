//! Decodes choices from the input of a byte-level fuzzer such as libFuzzer.
//!
//! Numbers are read from the front, in little-endian order. A constant that the fuzzer sees in a
//! comparison and writes into its input thus arrives unchanged. Lengths are read from the back, so
//! that the elements of a list lie side by side.

use std::ops::Range;

use crate::choice::float::Precision;
use crate::choice::{Domain, Kind};

/// A length byte of at least this value is followed by a second byte, if the range of lengths needs
/// one.
const LONG_LENGTH: u128 = 0xE0;

/// A fuzzer's input, which is consumed from both ends.
pub(super) struct Bytes {
    all: Vec<u8>,
    unread: Range<usize>,
}

impl Bytes {
    pub fn new(all: Vec<u8>) -> Self {
        Self { unread: 0..all.len(), all }
    }

    /// Whether every byte has been read.
    pub fn is_spent(&self) -> bool {
        self.unread.is_empty()
    }

    /// Decodes a value of `domain`. A decoded value outside the domain is wrapped around into it.
    pub fn choose(&mut self, domain: &Domain) -> i128 {
        let width = domain.width();
        let value = match domain.kind {
            _ if width == 0 => domain.min,
            Kind::Sequence => domain.min + self.length(width) as i128,
            Kind::Char => self.character().into(),
            Kind::Float(precision @ Precision::Single) => {
                precision.key(f32::from_bits(self.number(4) as u32).into())
            }
            Kind::Float(precision @ Precision::Double) => {
                precision.key(f64::from_bits(self.number(8) as u64))
            }
            _ => {
                let len = width.ilog2() / 8 + 1;
                let bits = self.number(len);
                let unused = 128 - 8 * len;
                let is_signed = domain.kind == Kind::Signed && domain.min < 0;
                if is_signed { (bits << unused) as i128 >> unused } else { bits as i128 }
            }
        };
        if domain.contains(value) {
            return domain.canonical(value);
        }
        domain.canonical(domain.min.wrapping_add((value as u128 % (width + 1)) as i128))
    }

    /// Reads a little-endian number of `len` bytes from the front. Missing bytes count as 0.
    fn number(&mut self, len: u32) -> u128 {
        let places = self.unread.by_ref().take(len as usize).enumerate();
        places.map(|(nth, at)| u128::from(self.all[at]) << (8 * nth)).sum()
    }

    /// Reads a character from the front as UTF-8, or else reads one byte as Latin-1.
    fn character(&mut self) -> u32 {
        let start = self.unread.start;
        let next = &self.all[start..self.unread.end.min(start + 4)];
        match next.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some(c) => {
                self.unread.start += c.len_utf8();
                c.into()
            }
            None => self.number(1) as u32,
        }
    }

    /// Reads a length from the back. It is at most `most`, and at most the number of bytes left for
    /// elements.
    fn length(&mut self, most: u128) -> u128 {
        let mut last = || self.unread.next_back().map_or(0, |at| u128::from(self.all[at]));
        let length = match last() {
            high @ LONG_LENGTH.. if most > LONG_LENGTH => {
                LONG_LENGTH + ((high - LONG_LENGTH) << 8) + last()
            }
            short => short,
        };
        (length % (most + 1)).min(self.unread.len() as u128)
    }
}
