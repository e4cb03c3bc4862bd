//! Randomness for strategies that bring their own distribution, such as those for addresses and
//! dates, which know which of their values are ordinary. Only the final value is recorded as a
//! choice, so the sampling behind it can change freely.

use std::ops::RangeInclusive;

use super::{Odds, Random};
use crate::choice::{Domain, Kind, Log};

/// Gives random numbers in the style of the running case, without recording them as choices.
pub(crate) struct Sampler<'a> {
    random: &'a mut Random,
    log: &'a Log,
}

impl<'a> Sampler<'a> {
    pub fn new(random: &'a mut Random, log: &'a Log) -> Self {
        Self { random, log }
    }

    /// Returns a uniform number in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.random.pick(Odds::Even(count))
    }

    /// Like [`below`](Self::below), but independent of the case's style, which may repeat a few results.
    pub fn uniform(&mut self, count: usize) -> usize {
        self.random.below(count)
    }

    /// Returns true with a probability of one in `count`.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Returns one of `values`, each as likely as another.
    pub fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }

    /// Returns 128 uniform bits.
    pub fn bits(&mut self) -> u128 {
        let high = self.random.variate();
        let low = self.random.variate();
        (self.random.rng.derive(high) as u128) << 64 | self.random.rng.derive(!low) as u128
    }

    /// Returns an integer in `range` with the usual biases: often an end, a round number or an
    /// earlier choice.
    pub fn within(&mut self, range: RangeInclusive<i128>) -> i128 {
        let (min, max) = range.into_inner();
        self.random.integer(&Domain { kind: Kind::Signed, min, max }, self.log)
    }
}
