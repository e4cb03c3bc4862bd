//! Chooses one of several alternatives, for `one_of!`, enums, options and the like.

use super::{HasSource, Reject, Source};
use crate::choice::{Domain, Kind, Node};
use crate::generate::Odds;

impl Source {
    /// Chooses an alternative by `odds`, and runs `arm` on its index. If that arm would nest a
    /// recursive value too deeply, the other arms are tried, simplest first.
    #[inline(always)]
    pub(crate) fn alternative<T>(
        &mut self,
        odds: Odds<'_>,
        arm: impl FnMut(&mut Self, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        Self::alternative_in(self, odds, arm)
    }

    /// Does [`alternative`](Self::alternative) on the source of `owner`, which is passed on to
    /// `arm`.
    #[inline]
    pub(crate) fn alternative_in<H: HasSource, T>(
        owner: &mut H,
        odds: Odds<'_>,
        mut arm: impl FnMut(&mut H, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let count = match odds {
            Odds::Even(count) => count,
            Odds::Weighted(weights) => weights.len(),
        };
        let domain = Domain::up_to(Kind::Pick, count - 1);
        let checkpoint = owner.source().checkpoint();
        let picked = owner.source().open(&domain, |random| random.pick(odds) as i128);
        let mut index = picked;
        let mut untried = 0;
        loop {
            let result = arm(owner, index);
            owner.source().close();
            match &result {
                Err(reject) if reject.is_endless() => untried += usize::from(untried == picked),
                _ => return result,
            }
            if untried == count {
                return result;
            }
            index = untried;
            untried += 1;
            owner.source().rewind(&checkpoint);
            owner.source().open_as(Node::new(domain, index as i128));
        }
    }

    /// Chooses an index in `0..count`. When the choice is random, each index is as likely as
    /// another.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        let domain = Domain::up_to(Kind::Pick, count - 1);
        let index = self.open(&domain, |random| random.pick(Odds::Even(count)) as i128);
        self.close();
        index
    }
}
