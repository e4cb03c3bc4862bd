//! The style of a case: the few shapes of value that it keeps to, and how often it repeats values.
//!
//! Many bugs need several unusual values at once, such as three equal keys or a list of nothing but
//! extremes. Independent choices would almost never give those. So each case first picks a random
//! subset of the possible shapes, and draws all of its values from that subset (swarm testing).

use super::bits::fields;
use super::formula::{ONLY_STEPS, ONLY_UNIFORM, ONLY_VARIED};
use super::rng::Rng;

fields! {
    // Fields of the word from which a style is made. `Random::start` reads other bits of that word.
    slots_in_use: 0..3,
    pool_row: 3..8,
    steps_odds: 24..29,
    one_formula_odds: 30..34,
    spreading_odds: 34..37,
}

/// The biases that all random values of one case share.
///
/// A style has 16 *slots*, each of which holds the number of one shape of value. To generate a value,
/// the generator picks a slot at random and makes a value of the shape that it holds.
#[derive(Default)]
pub(super) struct Style {
    /// The 16 slots, as four bits each.
    pub shapes: u64,
    /// Four bits for each slot. The lower they are, the narrower the ranges in which the slot gives a
    /// uniform value instead of its shape. The word also serves as random bits that last for the case.
    pub uniform_bias: u64,
    /// A mask of the shift that selects a slot. With fewer bits set, fewer slots are in use.
    slot_mask: u64,
    /// A mask of the bits that select one of an integer shape's formulas. If it is 0, each shape keeps to
    /// a single formula for the whole case.
    pub formula_mask: u64,
    /// The number of distinct random words from which the case makes all its values, or 0 for no limit.
    /// A small pool makes equal values common.
    pub pool_size: u64,
    /// True if values become uniform once the case has drawn a long collection.
    pub spreads_long_collections: bool,
    /// True if the case has no biases at all, and is to stay so when its style is drawn again.
    pub is_uniform: bool,
}

impl Style {
    /// Draws the style of a new case. Returns the random word that it was made from.
    #[inline(always)]
    pub fn start(&mut self, rng: &mut Rng) -> u64 {
        self.is_uniform = false;
        let bits = self.redraw(rng);
        let is_stepping = steps_odds(bits) == 0;
        self.spreads_long_collections =
            spreading_odds(bits) > 0 && !is_stepping && self.pool_size != 1;
        if is_stepping {
            self.shapes = ONLY_STEPS;
            self.formula_mask = 0;
            self.pool_size = 0;
        }
        bits
    }

    /// Draws new shapes and a new pool in the middle of a case. Returns the random word that they were
    /// made from.
    #[inline(always)]
    pub fn redraw(&mut self, rng: &mut Rng) -> u64 {
        /// The masks for 1, 2, 4 and 16 slots in use.
        static SLOT_MASKS: [u64; 8] = [0, 0, 4, 4, 12, 12, 60, 60];
        static POOL_SIZES: [u64; 32] = [
            1, 2, 2, 3, 4, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, //
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        ];
        let bits = rng.bits();
        self.shapes = rng.derive(bits);
        self.uniform_bias = rng.derive(!bits);
        self.slot_mask = SLOT_MASKS[slots_in_use(bits) as usize];
        self.pool_size = POOL_SIZES[pool_row(bits) as usize];
        self.formula_mask = if one_formula_odds(bits) == 0 { 0 } else { u64::MAX };
        if self.is_uniform {
            self.make_uniform();
        }
        bits
    }

    /// Removes all biases for the rest of the case.
    pub fn make_uniform(&mut self) {
        self.shapes = ONLY_UNIFORM;
        self.uniform_bias = 0;
        self.pool_size = 0;
        self.is_uniform = true;
    }

    /// Keeps only the shapes that seldom repeat a value. A set calls for this after it drew a duplicate.
    pub fn avoid_repeats(&mut self) {
        self.shapes &= ONLY_VARIED;
        self.pool_size = 0;
    }

    /// Picks one of the slots in use by the lowest six of `bits`, and returns that slot's four bits of
    /// `word`, which is `shapes` or `uniform_bias`.
    #[inline(always)]
    pub fn slot(&self, word: u64, bits: u64) -> usize {
        (word >> (bits & self.slot_mask) & 15) as usize
    }

    /// The slots from which characters take their class. No class of characters is uniform, so in a
    /// style of only uniform values they take a random mix of classes instead.
    #[inline(always)]
    pub fn character_shapes(&self) -> u64 {
        if self.shapes == ONLY_UNIFORM { self.uniform_bias } else { self.shapes }
    }
}
