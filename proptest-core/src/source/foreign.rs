//! The operations that only other libraries' generators need of a source. `ext::Supply` calls them.

use super::Source;
use super::capture::Capture;
use crate::choice::{Domain, Kind};
use crate::generate::{Random, Rng};

impl Source {
    /// Makes a source for use outside any case. Its choices have no biases, and take their bits from `rng`.
    pub(crate) fn even(rng: Rng) -> Self {
        let mut source = Self::with(Random::unbiased(rng));
        source.log.clear();
        source
    }

    /// Returns a copy of the generator of random bits, in its present state.
    pub(crate) fn rng(&self) -> Rng {
        self.random.rng.clone()
    }

    /// Chooses a number in `0..=max`. When the choice is random it is uniform, whatever the case's style.
    #[inline]
    pub(crate) fn uniform(&mut self, max: u64) -> u64 {
        let domain = Domain { kind: Kind::Unsigned, min: 0, max: max as i128 };
        self.choose_by(&domain, &|random, _| random.up_to(max) as i128) as u64
    }

    /// Removes the biases from all further random choices of the case.
    pub(crate) fn even_out(&mut self) {
        self.random.make_uniform();
    }

    /// Empties the log, so that a source that is used outside any case does not grow without limit.
    #[inline(always)]
    pub(crate) fn forget(&mut self) {
        self.log.clear();
    }

    /// The number of choices in the log.
    #[inline(always)]
    pub(crate) fn choices(&self) -> usize {
        self.log.len
    }

    /// Keeps the recorded nodes from the index `first` on from shrinking, by narrowing the domain of each
    /// to the value that it has.
    pub(crate) fn pin(&mut self, first: usize) {
        if let Capture::Tree(recorder) = &mut self.capture {
            for node in &mut recorder.recording.nodes[first..] {
                node.domain.min = node.value;
                node.domain.max = node.value;
            }
        }
    }
}
