//! The binary search with which passes find the least value of a choice that still fails.

use super::{Answer, Goal, Shrinker};
use crate::choice::draft::Draft;
use crate::choice::{Node, Recording};

/// The most neighbouring values that a search tries in place of one that is invalid, as when a
/// filter refuses it.
const MAX_NEIGHBOURS: u128 = 12;

/// Searches below `high` for the least number that `ask` accepts, assuming that it accepts all
/// numbers above that one. It gives up early if the smallest numbers, the half and the numbers next
/// to `high` are all refused.
pub(super) fn descend(high: u128, mut ask: impl FnMut(u128) -> Answer) {
    if (0..high.min(3)).any(|small| ask(small) == Answer::Accepted) || high <= 3 {
        return;
    }
    let nearest = |ask: &mut dyn FnMut(u128) -> Answer| {
        let below = (3..high).rev().take(MAX_NEIGHBOURS as usize).map(|n| (n, ask(n)));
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

/// Searches between `low`, which `ask` refuses, and `high`, which it accepts, for the least
/// accepted number. It finds the number of binary digits first, so that a small result takes few
/// tries.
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
        let mut neighbours = (middle..high).take(MAX_NEIGHBOURS as usize).map(|n| (n, ask(n)));
        match neighbours.find(|&(_, answer)| answer != Answer::Invalid) {
            Some((n, Answer::Accepted)) => high = n,
            Some((n, _)) => low = n,
            None => low = middle,
        }
    }
}

/// One or more choices that hold the same value, and that a search gives each new value together.
pub(super) struct Target<'a> {
    pub base: &'a Recording,
    /// The indices of the choices in `base`.
    pub places: &'a [usize],
}

impl Target<'_> {
    /// The node of the first choice in `places`. The others hold the same value.
    pub fn node(&self) -> &Node {
        &self.base[self.places[0]]
    }

    /// Offers the shrinker the recording in which the choices have `value`. A value that is outside
    /// their domain, or is not simpler, is answered without running anything.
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

    /// Whether the case still fails when the choices have `value`, which need not be simpler.
    pub fn fails_with(&self, shrinker: &mut Shrinker<'_>, value: i128) -> bool {
        shrinker.ask(self.with(value), Goal::Probe) == Answer::Accepted
    }

    fn with(&self, value: i128) -> Draft {
        self.places.iter().fold(Draft::of(self.base), |draft, &at| draft.set(at, value))
    }

    /// Like [`ask`](Self::ask), for the value at `point` on the domain's number line.
    pub fn ask_point(&self, shrinker: &mut Shrinker<'_>, point: i128) -> Answer {
        self.ask(shrinker, self.node().domain.value_at(point))
    }

    /// Offers `value` for the choices, and returns true if the shrinker accepts it.
    pub fn accepts(&self, shrinker: &mut Shrinker<'_>, value: i128) -> bool {
        self.ask(shrinker, value) == Answer::Accepted
    }
}
