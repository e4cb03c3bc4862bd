//! What only the strategies of other libraries need of a source.

use super::Source;
use crate::choice::{Domain, Kind};
use crate::generate::{CaseSeed, MAX_SIZE, Rng};

impl Source {
    /// One that gives even odds from the bits of `rng`.
    pub(crate) fn even(rng: Rng) -> Self {
        let mut source = Self::new(&[]);
        source.start_random(CaseSeed::new(0, 0, MAX_SIZE));
        source.even_out();
        (source.random.rng, source.is_flat) = (rng, true);
        source
    }

    pub(crate) fn rng(&self) -> Rng {
        self.random.rng.clone()
    }

    /// A number up to `max`. When it is random, each is as likely as another, whatever the style.
    #[inline]
    pub(crate) fn uniform(&mut self, max: u64) -> u64 {
        let domain = Domain { kind: Kind::Unsigned, min: 0, max: max as i128 };
        self.choose_by(&domain, &|random, _| random.up_to(max) as i128) as u64
    }

    /// Gives up the style of the case, for even odds.
    pub(crate) fn even_out(&mut self) {
        self.random.even_out();
    }

    /// Forgets the choices of a source that nothing follows.
    #[inline(always)]
    pub(crate) fn forget(&mut self) {
        self.log.clear();
    }

    #[inline(always)]
    pub(crate) fn choices(&self) -> usize {
        self.log.len
    }

    /// Records the nodes from the `first` on as if each had had no other value, so that none shrinks.
    pub(crate) fn pin(&mut self, first: usize) {
        let nodes = self.recorder.iter_mut().flat_map(|it| &mut it.recording.nodes[first..]);
        nodes.for_each(|node| (node.domain.min, node.domain.max) = (node.value, node.value));
    }
}
