//! The library's one hash for values in memory: repeated cases, shrink candidates and corpus
//! entries.
//!
//! It is the block step of wyhash (Wang Yi, <https://github.com/wangyi-fudan/wyhash>), with that
//! hash's published constants. Each value is one 16-byte block. The hash is the same in every
//! process, but may change between releases. Names that must never change use
//! `forall_protocol::regressions::stable_hash`.

/// The hash of a sequence with no values.
pub(crate) const EMPTY_HASH: u64 = 0x2D35_8DCC_AA6C_78A5;

/// Extends the `hash` of a sequence, which starts as [`EMPTY_HASH`], by one more `value`.
#[inline(always)]
pub(crate) fn hash_combine(hash: u64, value: i128) -> u64 {
    wymix(value as u64 ^ 0x8BB8_4B93_962E_ACC9, (value >> 64) as u64 ^ hash)
}

/// The mixing step of wyhash: the two halves of the 128-bit product of `a` and `b`, combined with
/// XOR.
#[inline(always)]
pub(crate) fn wymix(a: u64, b: u64) -> u64 {
    let product = (a as u128).wrapping_mul(b as u128);
    product as u64 ^ (product >> 64) as u64
}

/// The hash of a whole sequence of values.
pub(crate) fn hash_values(mut values: &[i128]) -> u64 {
    // This runs for each shrink candidate, and an iterator would be much slower in an unoptimised
    // build.
    let mut hash = EMPTY_HASH;
    while let [value, later @ ..] = values {
        hash = hash_combine(hash, *value);
        values = later;
    }
    hash
}

#[test]
fn short_sequences_of_edge_values_do_not_collide() {
    let powers = [0, 1, 7, 31, 32, 62, 63, 64, 65, 126, 127].map(|exponent| 1i128 << exponent);
    let near = |power: i128| [power, power.wrapping_sub(1), power.wrapping_neg(), !power];
    let edges = std::collections::BTreeSet::from_iter(powers.into_iter().flat_map(near));
    let mut hashes = vec![EMPTY_HASH];
    for &a in &edges {
        hashes.push(hash_values(&[a]));
        for &b in &edges {
            hashes.push(hash_values(&[a, b]));
            hashes.extend(edges.iter().map(|&c| hash_values(&[a, b, c])));
        }
    }
    hashes.sort_unstable();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}
