//! Searches for the least value of a choice that still fails.

use super::{Answer, Goal, Shrinker};
use crate::choice::draft::Draft;
use crate::choice::{Node, Recording};

/// How many neighbours a search tries in place of a value that was rejected.
const DETOUR: u128 = 12;

/// Searches below `high` for the least number that `ask` accepts, as if it accepted every number
/// above that one. If the simplest and the nearest are refused, it spends no more.
pub(super) fn descend(high: u128, mut ask: impl FnMut(u128) -> Answer) {
    if (0..high.min(3)).any(|small| ask(small) == Answer::Accepted) || high <= 3 {
        return;
    }
    let nearest = |ask: &mut dyn FnMut(u128) -> Answer| {
        let below = (3..high).rev().take(DETOUR as usize).map(|n| (n, ask(n)));
        let mut valid = below.filter(|&(_, answer)| answer != Answer::Invalid).take(2);
        valid.find(|&(_, answer)| answer == Answer::Accepted)
    };
    let half = high / 2;
    if half > 4 && ask(half) == Answer::Accepted {
        bisect(2, half, ask);
    } else if let Some((near, _)) = nearest(&mut ask) {
        bisect(half.max(2), near, ask);
    }
}

/// Narrows down from a refused `low` and an accepted `high`, first by the number of digits.
pub(super) fn bisect(mut low: u128, mut high: u128, mut ask: impl FnMut(u128) -> Answer) {
    while low + 1 < high {
        let low_digits = (low + 1).ilog2();
        let high_digits = (high - 1).ilog2();
        let middle = if low_digits < high_digits {
            1 << (low_digits + high_digits).div_ceil(2).min(2 * low_digits + 1)
        } else if low.is_power_of_two() && high - low > 256 {
            // Limits are often powers of two.
            low + 1
        } else {
            low + (high - low) / 2
        };
        let detour = (middle..high).take(DETOUR as usize).map(|n| (n, ask(n)));
        match { detour }.find(|&(_, answer)| answer != Answer::Invalid) {
            Some((n, Answer::Accepted)) => high = n,
            Some((n, _)) => low = n,
            None => low = middle,
        }
    }
}

/// Choices that hold one value, and are given another together.
pub(super) struct Target<'a> {
    pub base: &'a Recording,
    pub places: &'a [usize],
}

impl Target<'_> {
    pub fn node(&self) -> &Node {
        &self.base[self.places[0]]
    }

    pub fn ask(&self, shrinker: &mut Shrinker<'_>, value: i128) -> Answer {
        let domain = self.node().domain;
        if domain.fit(value) != value {
            return Answer::Invalid;
        }
        if domain.rank(value) >= domain.rank(self.node().value) {
            return Answer::Refused;
        }
        shrinker.ask(self.with(value), Goal::Simpler)
    }

    /// Whether the case fails with a value that need not be simpler.
    pub fn fails_with(&self, shrinker: &mut Shrinker<'_>, value: i128) -> bool {
        shrinker.ask(self.with(value), Goal::Probe) == Answer::Accepted
    }

    fn with(&self, value: i128) -> Draft {
        self.places.iter().fold(Draft::of(self.base), |draft, &at| draft.set(at, value))
    }

    pub fn ask_point(&self, shrinker: &mut Shrinker<'_>, point: i128) -> Answer {
        self.ask(shrinker, self.node().domain.value_at(point))
    }

    pub fn accepts(&self, shrinker: &mut Shrinker<'_>, value: i128) -> bool {
        self.ask(shrinker, value) == Answer::Accepted
    }
}
