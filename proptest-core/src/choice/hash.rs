//! Quick mixing of bits, which is the same in every process.

/// Gives bits that look unrelated to `bits`: to stretch a variate, or to hash.
#[inline(always)]
pub(crate) fn scramble(bits: u64) -> u64 {
    let a = bits ^ 0x9E37_79B9_7F4A_7C15;
    let b = bits ^ 0xB7E1_5162_8AED_2A6B;
    let product = (a as u128).wrapping_mul(b as u128);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x6A09_E667_F3BC_C909)
}

#[inline(always)]
pub(crate) fn absorb(hash: u64, value: i128) -> u64 {
    scramble(scramble(hash ^ (value >> 64) as u64) ^ value as u64)
}
