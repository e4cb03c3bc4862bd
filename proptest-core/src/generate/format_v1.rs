//! The random streams that are part of version 1 of the saved format, and so must never change.
//!
//! A saved case normally holds the results of its choices. A few APIs of other libraries hand out a
//! whole generator, so the case holds only its seed: proptest's `TestRunner::new_rng`,
//! `prop_perturb` and `select_char`, and `shuttle::rand`. Such a case keeps its meaning only while
//! the same words follow from the seed. `from_serde` also uses these words, to learn which values a
//! type accepts. Everything else takes its bits from `rand`, through [`Rng`](super::Rng).

/// The words that follow from a saved seed: a counter, passed through [`mix`].
#[derive(Clone)]
pub(crate) struct SeededWords(u64);

impl SeededWords {
    pub fn new(seed: u64) -> Self {
        Self(mix(mix(seed)))
    }

    #[inline(always)]
    pub fn next_word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.0)
    }
}

/// The `nth` word, counted from 1, that `shuttle::rand` gives in a case whose saved seed is `seed`.
#[cfg(feature = "shuttle")]
pub(crate) fn shuttle_word(seed: u64, nth: u64) -> u64 {
    mix(mix(seed) ^ nth)
}

/// The mixing function of the version 1 streams. It is no bijection, so do not use it as a hash.
#[inline(always)]
pub(super) fn mix(bits: u64) -> u64 {
    let product =
        u128::from(bits ^ 0x9E37_79B9_7F4A_7C15) * u128::from(bits ^ 0xB7E1_5162_8AED_2A6B);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x6A09_E667_F3BC_C909)
}

#[cfg(feature = "shuttle")]
#[test]
fn the_words_of_shuttle_rand_never_change() {
    assert_eq!(
        [shuttle_word(7, 1), shuttle_word(7, 2)],
        [15740184755235218097, 6938966462076835580]
    );
}
