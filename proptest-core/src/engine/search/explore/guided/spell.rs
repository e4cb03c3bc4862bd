//! The usual ways to write a number as bytes or characters.

use std::iter::successors;

use crate::engine::case::trace::Numbers;

#[derive(Clone, Copy, Debug)]
pub(super) enum Spelling {
    /// Its lowest bytes, of which there are so many.
    Little(u32),
    Big(u32),
    /// Seven bits to a byte, lowest first, and the eighth says that more follow.
    Varint,
    /// With a sign, if it has one at this many bits.
    Decimal(u8),
    /// With at least so many digits.
    Hex(u32),
}

impl Spelling {
    /// Those in which to look for one operand, in order to write the other.
    pub fn all_for(Numbers { seen, other, bits, .. }: Numbers) -> impl Iterator<Item = Self> {
        let differing = u64::BITS - (seen ^ other).leading_zeros();
        let bytes = differing.div_ceil(8);
        let orders = [Self::Little(bytes), Self::Big(bytes)].into_iter().filter(move |_| bytes > 1);
        let varint = (seen.max(other) >= 0x80 && bits > 8).then_some(Self::Varint);
        let digits = (u64::BITS - (seen | other).leading_zeros()).div_ceil(4);
        let hex =
            [Self::Hex(1), Self::Hex(digits)].into_iter().filter(move |_| seen.max(other) > 9);
        orders.chain(varint).chain([Self::Decimal(bits)]).chain(hex)
    }

    pub fn of(self, number: u64) -> Vec<u32> {
        let byte = |nth: u32| u32::from((number >> (8 * nth)) as u8);
        let digits = |radix: u64, number: u64, least: u32| {
            let rests = successors(Some(number), |&it| (it >= radix).then_some(it / radix));
            let mut digits =
                Vec::from_iter(rests.map(|it| b"0123456789abcdef"[(it % radix) as usize].into()));
            digits.resize(digits.len().max(least as usize), '0'.into());
            digits.reverse();
            digits
        };
        match self {
            Self::Little(len) => (0..len).map(byte).collect(),
            Self::Big(len) => (0..len).rev().map(byte).collect(),
            Self::Varint => successors(Some(number), |&it| (it >= 0x80).then_some(it >> 7))
                .map(|it| it as u32 & 0x7F | u32::from(it >= 0x80) << 7)
                .collect(),
            Self::Decimal(bits @ 32..) if number >> (bits - 4) == 0xF => {
                let size = number.wrapping_neg() & u64::MAX >> (64 - bits);
                [vec!['-'.into()], digits(10, size, 1)].concat()
            }
            Self::Decimal(_) => digits(10, number, 1),
            Self::Hex(least) => digits(16, number, least),
        }
    }
}
