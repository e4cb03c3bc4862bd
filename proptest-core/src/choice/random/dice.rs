//! Distributions that a strategy brings along, because it knows which of its values are ordinary.
//! Only the result is recorded, so the rolls behind it can change freely.

use std::ops::RangeInclusive;

use super::super::Source;
use super::super::log::Log;
use super::super::source::Feed;
use super::{Domain, Kind, Odds, Random, scramble};

/// Randomness in the style of the case, which leaves no record.
pub(crate) struct Dice<'a> {
    random: &'a mut Random,
    log: &'a Log,
}

impl<'a> Dice<'a> {
    pub(in crate::choice) fn new(random: &'a mut Random, log: &'a Log) -> Self {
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
        let (high, low) = (self.random.variate(), self.random.variate());
        (scramble(high) as u128) << 64 | scramble(!low) as u128
    }

    /// What the strategy `range` would give: often an end, a round number or an earlier choice.
    pub fn within(&mut self, range: RangeInclusive<i128>) -> i128 {
        let (min, max) = range.into_inner();
        self.random.integer(&Domain { kind: Kind::Signed, min, max }, self.log)
    }
}

impl Source {
    /// Makes one choice. When it is random, `usual` may say what it is; a value outside `domain`
    /// counts as none.
    pub(crate) fn choose_usually(
        &mut self,
        domain: &Domain,
        usual: &dyn Fn(&mut Dice<'_>) -> Option<i128>,
    ) -> i128 {
        let value = self.choose_recorded(domain, &|random, log| {
            let usual = usual(&mut Dice::new(random, log));
            usual.filter(|&it| domain.contains(it)).unwrap_or_else(|| random.choose(domain, log))
        });
        self.push(value);
        value
    }

    /// Runs `list`, which draws a sequence of characters. When it is random, `usual` may
    /// say what it spells.
    pub(crate) fn spell_usually<T>(
        &mut self,
        usual: fn(&mut Dice<'_>) -> Option<String>,
        list: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let plain = self.plain;
        if matches!(self.feed, Feed::Random)
            && self.random.plan.is_empty()
            && let Some(text) = usual(&mut Dice::new(&mut self.random, &self.log))
        {
            let plan = &mut self.random.plan;
            plan.extend(text.chars().rev().map(|c| c as i128));
            plan.push(plan.len() as i128);
            self.plain = false;
        }
        let value = list(self);
        self.plain = plain;
        value
    }
}
