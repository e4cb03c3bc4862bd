//! Helpers that turn random words into decisions. To save calls of the generator, one word serves
//! several decisions, each of which reads a bit field of its own.

/// Defines a function for each `name: start..end`, which extracts those bits of a word. A field
/// whose name ends in `_odds` is a yes-or-no decision, and means yes when it is 0.
macro_rules! fields {
    ($($name:ident: $start:literal..$end:literal,)*) => {$(
        #[inline(always)]
        fn $name(bits: u64) -> u64 {
            bits >> $start & const { u64::MAX >> (64 - ($end - $start)) }
        }
    )*};
}

pub(super) use fields;

/// Expands `(value, count)` pairs into a table that holds each value `count` times. Indexing the
/// table with random bits is a weighted choice without a branch.
pub(super) const fn weighted_table<T: Copy, const N: usize>(counts: &[(T, usize)]) -> [T; N] {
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

/// Maps a random word to a uniform number in `0..bound`. The result depends on the highest bits of
/// the word.
#[inline(always)]
pub(super) fn below(bits: u64, bound: u64) -> u64 {
    ((bits as u128).wrapping_mul(bound as u128) >> 64) as u64
}

/// Maps a random word to an index of `weights`, where each index is as likely as its weight says. At
/// least one weight must be positive.
#[inline(always)]
pub(super) fn weighted_index(bits: u64, weights: &[u32]) -> usize {
    let count = weights.len();
    let mut total = 0;
    let mut index = 0;
    while index < count {
        total += weights[index] as u64;
        index += 1;
    }
    let mut rest = below(bits, total);
    index = 0;
    while rest >= weights[index] as u64 {
        rest -= weights[index] as u64;
        index += 1;
    }
    index
}

/// Returns the highest `count` bits of a word, as a number.
#[inline(always)]
pub(super) fn highest(bits: u64, count: u32) -> u64 {
    bits >> (64 - count)
}
