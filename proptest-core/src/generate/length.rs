//! Random sizes: the lengths of collections, and the number of nodes in recursive values.

use super::bits::{below, fields, weighted_table};
use super::formula::ONLY_UNIFORM;
use super::{CaseSeed, Random};
use crate::choice::Lengths;

/// While a filter keeps refusing values, the length budget grows up to this length.
pub(super) const MAX_RETRY_LENGTH: usize = 300;
/// The most by which a random length exceeds the minimum of its range, however wide the range is.
const MAX_EXTRA_LENGTH: usize = 1 << 20;
/// The length budget starts small, and reaches its full size after about this many cases of a run.
const WARM_UP: u64 = 32;
/// Most cases have a length budget of at most this. A longer collection counts as long.
const SMALL: usize = 40;
/// The most nodes that a random recursive value gets before it has to end.
const MAX_FUEL: usize = 400;

fields! {
    // Fields of the random word of a length. Its highest bits give the length itself.
    shape: 0..4,
    quarter: 4..6,
    halvings: 6..8,
    // A field of the style's `uniform_bias`, and so the same throughout a case.
    grows_wide: 63..64,
}

/// How long a collection may be if the user gave it no upper limit. Nested collections share the
/// budget of the outermost one, so that the total size stays bounded.
#[derive(Clone, Copy)]
pub(crate) struct LengthBudget {
    /// The greatest length of such a collection.
    pub(super) length: usize,
    /// The position in the log from which on such collections are empty, or `usize::MAX` outside
    /// any of them.
    pub(super) end: usize,
}

impl LengthBudget {
    /// The budget at the start of a case, selected by the random number `row`, which is below 128. Most
    /// budgets are small, a few are large, and those of a run's first cases are the smallest.
    #[inline(always)]
    pub(super) fn of_case(row: u64, seed: &CaseSeed) -> Self {
        /// Each greatest length, and the number of cases in 128 that have it.
        const MIX: [(u16, usize); 7] =
            [(4, 18), (8, 22), (16, 18), (SMALL as u16, 16), (100, 6), (400, 46), (2500, 2)];
        static LENGTHS: [u16; 128] = weighted_table(&MIX);
        let mut length = LENGTHS[row as usize] as usize;
        let age = seed.index.saturating_add(seed.size as u64 / 2);
        if age < WARM_UP {
            length = length.min(2 + (age + (age / 8).pow(5)) as usize);
        }
        Self { length, end: usize::MAX }
    }
}

impl Random {
    /// Draws the length of a collection whose first choice is at `position` in the log.
    pub fn length(&mut self, Lengths { min, max }: Lengths, position: usize) -> usize {
        let width = max - min;
        if width == 0 {
            return min;
        }
        if self.style.is_uniform && width <= MAX_EXTRA_LENGTH {
            return min + self.below(width + 1);
        }
        if self.dictionary.gives_length
            && let Some(length) = self.dictionary_length(min, max)
        {
            return length;
        }
        let bits = self.rng.bits();
        // In this many cases of four, the length may take any value of its range, whatever the
        // budget.
        let quarters = match width {
            0..=128 => 4,
            129..=256 => 3,
            257..=1024 => 2,
            _ => (width < u32::MAX as usize) as u64,
        };
        let budget = if position < self.length_budget.end { self.length_budget.length } else { 0 };
        let most = if quarter(bits) < quarters { MAX_EXTRA_LENGTH } else { budget };
        let span = if width < most { width } else { most } as u64;
        let last = self.last_length;
        let length = match shape(bits) {
            0 => min,
            1 => min + span as usize,
            2 | 3 if last > min && last - min <= span as usize => last,
            _ if span == 0 => min,
            // The minimum already has a shape of its own, so it is left out below unless the range
            // is narrow.
            _ if width < 16 => min + below(bits, span + 1) as usize,
            // Budgets already vary widely, so a length within the budget is halved less often than
            // others.
            4..7 if most != budget || shape(bits) == 4 => {
                min + 1 + below(bits, span >> halvings(bits)) as usize
            }
            _ => min + 1 + below(bits, span) as usize,
        };
        self.last_length = length;
        // With a biased style, few long collections would have many distinct elements.
        if length > SMALL && self.style.spreads_long_collections {
            self.style.shapes = ONLY_UNIFORM;
            self.style.pool_size = 0;
        }
        length
    }

    /// Divides the length budget among the `len` elements of a collection that starts at `position`
    /// in the log. Returns the budget to restore when the collection ends.
    #[inline(always)]
    pub fn share_length_budget(
        &mut self,
        lengths: Lengths,
        len: usize,
        position: usize,
    ) -> LengthBudget {
        let outer = self.length_budget;
        let LengthBudget { length, end } = outer;
        if len > 1 {
            let least = if length < 12 { length * 2 / 3 } else { 8 };
            self.length_budget.length = if length / len < least { least } else { length / len };
        }
        if end == usize::MAX && lengths.max >= u32::MAX as usize {
            self.length_budget.end = position + 1000 + 8 * (length + lengths.min);
        }
        outer
    }

    /// The number of values that may be nested in an outermost recursive value.
    #[inline(always)]
    pub fn fuel(&self) -> usize {
        if self.length_budget.length < MAX_FUEL / 2 {
            self.length_budget.length * 2
        } else {
            MAX_FUEL
        }
    }

    /// Draws how much of `fuel` a nested value leaves for its later siblings. The result is less
    /// than `fuel`.
    #[inline(always)]
    pub fn reserve_fuel(&mut self, fuel: usize) -> usize {
        // Half of all cases reserve nothing, and so grow deep instead of wide.
        if grows_wide(self.style.uniform_bias) == 0 { 0 } else { self.below(fuel) }
    }
}
