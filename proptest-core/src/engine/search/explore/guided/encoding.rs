//! The common ways of writing an integer as bytes or characters, so that the guided search can find
//! a comparison's operand in a case's text.

use std::iter::successors;

use crate::engine::case::trace::IntComparison;

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    /// The given number of the integer's lowest bytes, least significant first.
    Little(u32),
    /// The given number of the integer's lowest bytes, most significant first.
    Big(u32),
    /// LEB128: seven bits in each byte, lowest first, with the eighth bit set if more bytes follow.
    Varint,
    /// Decimal digits, with a minus sign if the integer looks negative when it has the given number
    /// of bits.
    Decimal(u8),
    /// Lowercase hexadecimal digits, padded with zeros to the given number.
    Hex(u32),
}

impl Encoding {
    /// The encodings in which it is worth looking for one operand of this comparison, in order to
    /// write the other.
    pub fn all_for(
        IntComparison { seen, other, bits, .. }: IntComparison,
    ) -> impl Iterator<Item = Self> {
        let differing = u64::BITS - (seen ^ other).leading_zeros();
        let bytes = differing.div_ceil(8);
        let orders = [Self::Little(bytes), Self::Big(bytes)].into_iter().filter(move |_| bytes > 1);
        let varint = (seen.max(other) >= 0x80 && bits > 8).then_some(Self::Varint);
        let digits = (u64::BITS - (seen | other).leading_zeros()).div_ceil(4);
        let hex =
            [Self::Hex(1), Self::Hex(digits)].into_iter().filter(move |_| seen.max(other) > 9);
        orders.chain(varint).chain([Self::Decimal(bits)]).chain(hex)
    }

    /// The bytes or character codes of `number` in this encoding.
    pub fn of(self, number: u64) -> Vec<u32> {
        let byte = |nth: u32| u32::from((number >> (8 * nth)) as u8);
        let digits = |radix: u64, number: u64, least: u32| {
            let rests = successors(Some(number), |&rest| (rest >= radix).then_some(rest / radix));
            let mut digits = Vec::from_iter(
                rests.map(|rest| b"0123456789abcdef"[(rest % radix) as usize].into()),
            );
            digits.resize(digits.len().max(least as usize), '0'.into());
            digits.reverse();
            digits
        };
        match self {
            Self::Little(len) => (0..len).map(byte).collect(),
            Self::Big(len) => (0..len).rev().map(byte).collect(),
            Self::Varint => successors(Some(number), |&rest| (rest >= 0x80).then_some(rest >> 7))
                .map(|rest| rest as u32 & 0x7F | u32::from(rest >= 0x80) << 7)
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
