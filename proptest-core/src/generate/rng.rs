//! The random bits behind generation, and behind the edits that the searches make.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{SeedableRng, TryRng};

use super::bits::below;
use super::format_v1::{self, SeededWords};
use crate::choice::wymix;

/// The amount by which the state of wyrand advances for each word.
const WYRAND_STEP: u64 = 0x2D35_8DCC_AA6C_78A5;

/// A seeded generator of random words.
#[derive(Clone)]
pub(crate) enum Rng {
    /// The generator of the engine. Its algorithm may change between releases.
    Current(Xoshiro256PlusPlus),
    /// The generator for a seed that may be stored in a saved case. See [`format_v1`].
    FormatV1(SeededWords),
}

impl Rng {
    /// Makes the generator for the case with this `index`, in the run whose seed is `run`.
    #[inline(always)]
    pub fn new(run: u64, index: u64) -> Self {
        // The odd factor moves consecutive run seeds far apart, so that their cases do not overlap.
        let seed = run.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(index);
        Self::Current(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Makes a generator whose words for this `seed` are the same in every release.
    pub fn format_v1(seed: u64) -> Self {
        Self::FormatV1(SeededWords::new(seed))
    }

    /// Returns the next 64 random bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        match self {
            Self::Current(generator) => {
                // `next_u64` only wraps this, at the cost of a further call in unoptimised builds.
                let Ok(bits) = generator.try_next_u64();
                bits
            }
            Self::FormatV1(words) => words.next_word(),
        }
    }

    /// Returns a uniform number in `0..bound`, or 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        below(self.bits(), bound as u64) as usize
    }

    /// Fills `values` with uniform numbers from the `count` that start at `first`.
    #[inline(always)]
    pub fn fill(&mut self, values: &mut [i128], first: i128, count: u64) {
        let len = values.len();
        let mut at = 0;
        if let Self::FormatV1(words) = self {
            values.fill_with(|| first.wrapping_add(below(words.next_word(), count) as i128));
            return;
        }
        // One word seeds the whole run, since a call into `rand` for each element would make long lists
        // a fifth slower in unoptimised builds.
        let mut state = self.bits();
        while at < len {
            state = state.wrapping_add(WYRAND_STEP);
            values[at] = first.wrapping_add(below(wyrand(state), count) as i128);
            at += 1;
        }
    }

    /// Derives a second random word from `bits`, without advancing the generator. Equal inputs give
    /// equal words, so a choice that reuses the bits of an earlier one also repeats its value.
    #[inline(always)]
    pub fn derive(&self, bits: u64) -> u64 {
        match self {
            Self::Current(_) => splitmix(bits),
            Self::FormatV1(_) => format_v1::mix(bits),
        }
    }
}

/// The output function of wyrand, the generator that is published with wyhash
/// (<https://github.com/wangyi-fudan/wyhash>). It is very quick, but sound only for states that advance by
/// [`WYRAND_STEP`]: related inputs such as `x` and `!x` give correlated outputs.
#[inline(always)]
fn wyrand(state: u64) -> u64 {
    wymix(state, state ^ 0x8BB8_4B93_962E_ACC9)
}

/// The output function of SplitMix64 (Steele, Lea and Flood, "Fast splittable pseudorandom number
/// generators", 2014), with which `rand` also expands its seeds. Even related inputs give unrelated outputs.
#[inline(always)]
fn splitmix(state: u64) -> u64 {
    let bits = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

#[test]
fn splitmix_gives_its_published_output() {
    assert_eq!(splitmix(0x9E37_79B9_7F4A_7C15), 0xE220_A839_7B1D_CDAF);
}
