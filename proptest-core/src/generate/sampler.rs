//! Distributions that a strategy brings along, because it knows which of its values are ordinary.
//! Only the result is recorded, so the rolls behind it can change freely.

use std::ops::RangeInclusive;

use super::{Domain, Kind, Odds, Random, scramble};
use crate::choice::Log;

/// Randomness in the style of the case, which leaves no record.
pub(crate) struct Sampler<'a> {
    random: &'a mut Random,
    log: &'a Log,
}

impl<'a> Sampler<'a> {
    pub fn new(random: &'a mut Random, log: &'a Log) -> Self {
        Self { random, log }
    }

    /// A uniform number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.random.pick(Odds::Even(count))
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }

    /// Uniform bits.
    pub fn bits(&mut self) -> u128 {
        let high = self.random.variate();
        let low = self.random.variate();
        (scramble(high) as u128) << 64 | scramble(!low) as u128
    }

    /// What the strategy `range` would give: often an end, a round number or an earlier choice.
    pub fn within(&mut self, range: RangeInclusive<i128>) -> i128 {
        let (min, max) = range.into_inner();
        self.random.integer(&Domain { kind: Kind::Signed, min, max }, self.log)
    }
}
