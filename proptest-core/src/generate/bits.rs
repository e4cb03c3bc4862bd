//! Ways to spend random bits. One word serves several decisions, each of which has a field of it.

/// Makes a function for each field, which gives those bits of a word. One that is named for odds
/// decides by being 0.
macro_rules! fields {
    ($($name:ident: $start:literal..$end:literal,)*) => {$(
        #[inline(always)]
        fn $name(bits: u64) -> u64 {
            bits >> $start & const { u64::MAX >> (64 - ($end - $start)) }
        }
    )*};
}

pub(super) use fields;

/// A table with each value as often as its count says, to choose from without a branch.
pub(super) const fn spread<T: Copy, const N: usize>(counts: &[(T, usize)]) -> [T; N] {
    let mut table = [counts[0].0; N];
    let mut row = 0;
    let mut at = 0;
    while row < counts.len() {
        let value = counts[row].0;
        let end = at + counts[row].1;
        while at < end {
            table[at] = value;
            at += 1;
        }
        row += 1;
    }
    assert!(at == N);
    table
}

/// Maps random bits to `0..bound`, by their highest ones.
#[inline(always)]
pub(super) fn below(bits: u64, bound: u64) -> u64 {
    ((bits as u128).wrapping_mul(bound as u128) >> 64) as u64
}

#[inline(always)]
pub(super) fn highest(bits: u64, count: u32) -> u64 {
    bits >> (64 - count)
}
