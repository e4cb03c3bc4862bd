//! The choice of one alternative among several.

use super::{HasSource, Reject, Source};
use crate::choice::{Domain, Kind, Node};
use crate::generate::Odds;

impl Source {
    /// Runs `arm` on the index of an alternative. Where that would make a recursive value endless,
    /// the others are tried, simplest first.
    #[inline(always)]
    pub(crate) fn alternative<T>(
        &mut self,
        odds: Odds<'_>,
        arm: impl FnMut(&mut Self, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        Self::alternative_in(self, odds, arm)
    }

    #[inline]
    pub(crate) fn alternative_in<H: HasSource, T>(
        holder: &mut H,
        odds: Odds<'_>,
        mut arm: impl FnMut(&mut H, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let count = match odds {
            Odds::Even(count) => count,
            Odds::Weighted(weights) => weights.len(),
        };
        let domain = Domain::up_to(Kind::Pick, count - 1);
        let mark = holder.source().mark();
        let picked = holder.source().open(&domain, |random| random.pick(odds) as i128);
        let mut index = picked;
        let mut untried = 0;
        loop {
            let result = arm(holder, index);
            holder.source().close();
            match &result {
                Err(reject) if reject.is_endless() => untried += usize::from(untried == picked),
                _ => return result,
            }
            if untried == count {
                return result;
            }
            (index, untried) = (untried, untried + 1);
            holder.source().rewind(&mark);
            holder.source().open_as(Node::new(domain, index as i128));
        }
    }

    /// An index below `count`, each as likely as another.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        let domain = Domain::up_to(Kind::Pick, count - 1);
        let index = self.open(&domain, |random| random.pick(Odds::Even(count)) as i128);
        self.close();
        index
    }
}
