//! Choices for a generator whose type has no lifetime, and so cannot hold a `&mut Source`.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::mem;
use std::ops::RangeInclusive;
use std::panic::Location;

use crate::entry::runner::fresh_seed;
use crate::generate::{Odds, Rng};
use crate::report::Failure;
use crate::source::{Guide, HasSource, Keep, Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::catalog::collection::SizeRange;

/// After so many choices, alternatives get their written odds. A recursive generator may count on
/// those to end, and the style of a case may keep to one alternative.
const STYLED_CHOICES: usize = 1000;

/// Where a [`Chooser`] gets its choices. On its own, it gives even odds and keeps no record.
pub struct Supply {
    source: Box<Source>,
    /// How many of our calls are under way that may look back at the choices.
    depth: usize,
}

impl Supply {
    /// With no seed, it takes a fresh one.
    pub fn new(seed: Option<u64>) -> Self {
        Self::with(Rng::new(seed.unwrap_or_else(fresh_seed), 0))
    }

    fn with(rng: Rng) -> Self {
        Self { source: Box::new(Source::even(rng)), depth: 0 }
    }

    /// Gives up the biases of this case for even odds.
    pub fn even_out(&mut self) {
        self.source.even_out();
    }

    /// A number up to `max`, where each is as likely as another. It shrinks towards 0.
    #[inline]
    pub fn uniform(&mut self, max: u64) -> u64 {
        self.tidy().uniform(max)
    }

    /// An index below `count`, which is not 0. Earlier ones are simpler.
    pub fn index(&mut self, count: usize) -> usize {
        self.for_alternative().index(count)
    }

    #[inline(always)]
    fn tidy(&mut self) -> &mut Source {
        if self.depth == 0 {
            self.source.forget();
        }
        &mut self.source
    }

    #[inline(always)]
    fn for_alternative(&mut self) -> &mut Source {
        let source = self.tidy();
        if source.choices() > STYLED_CHOICES {
            source.even_out();
        }
        source
    }
}

/// The copy is on its own, and goes on with the random bits that this one would use. So within a case,
/// what is made of it does not replay.
impl Clone for Supply {
    fn clone(&self) -> Self {
        Self::with(self.source.rng())
    }
}

impl Debug for Supply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Supply").finish_non_exhaustive()
    }
}

/// A generator that holds a [`Supply`]. What it builds through these methods shrinks well.
pub trait Chooser: Sized {
    /// The one that it holds.
    fn supply(&mut self) -> &mut Supply;

    /// Does `work` with the choices of `source`.
    #[inline(always)]
    fn borrowing<T>(&mut self, source: &mut Source, work: impl FnOnce(&mut Self) -> T) -> T {
        let supply = self.supply();
        let depth = supply.depth;
        mem::swap(&mut *supply.source, source);
        supply.depth += 1;
        let loan = Loan { chooser: self, source, depth };
        work(loan.chooser)
    }

    /// Does `work` with the choices of a failure, if it has any. Each argument was a [`part`](Self::part).
    fn replaying<T>(&mut self, failure: &Failure, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut source = Source::new(&[]);
        source.start(Guide::Tree(failure.recording.as_ref()?.nodes.clone()).into(), Keep::Tree);
        Some(self.borrowing(&mut source, work))
    }

    /// A value of one of our strategies.
    #[inline(always)]
    fn draw<S: Strategy + ?Sized>(&mut self, strategy: &S) -> Result<S::Value, Reject> {
        self.supply().tidy().draw(strategy)
    }

    /// Keeps together the choices of one value, so that they shrink on their own.
    #[inline(always)]
    fn part<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let supply = self.supply();
        if supply.source.is_flat() {
            return make(self);
        }
        let group = supply.source.open_group(type_name::<T>());
        let value = make(self);
        self.source().close_group(group);
        value
    }

    /// Like [`part`](Self::part), but the value is kept from shrinking.
    fn pinned<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.source().recording().map_or(0, |it| it.len());
        let value = self.part(make);
        self.source().pin(first);
        value
    }

    /// Like [`part`](Self::part), for a value that may hold others like it. One that is nested more
    /// than 256 deep rejects the case.
    #[inline]
    fn deeper<T>(
        &mut self,
        make: impl FnOnce(&mut Self) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        Source::deeper_in(self, |this| this.part(make))
    }

    /// So many elements. Fewer are simpler.
    #[inline]
    fn list<T>(
        &mut self,
        size: RangeInclusive<usize>,
        mut element: impl FnMut(&mut Self) -> Result<T, Reject>,
    ) -> Result<Vec<T>, Reject> {
        self.set(size, |this| Ok(Some(element(this)?)))
    }

    /// Like [`list`](Self::list), where `element` gives `None` for a duplicate.
    #[inline]
    fn set<T>(
        &mut self,
        size: RangeInclusive<usize>,
        mut element: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<Vec<T>, Reject> {
        let lengths = SizeRange::from(size).lengths("a collection", usize::MAX)?;
        looking_back(self, |this| {
            Source::sequence_in(this, lengths, Vec::with_capacity, |this, list| {
                let Some(element) = this.part(&mut element)? else { return Ok(false) };
                list.push(element);
                Ok(true)
            })
        })
    }

    /// Runs `arm` on the index of one of `weights`. Earlier ones are simpler, and none of weight 0 runs.
    #[inline]
    fn one_of<T>(
        &mut self,
        weights: &[u32],
        mut arm: impl FnMut(&mut Self, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let mut live = Vec::new();
        let mut positive = Vec::new();
        if weights.contains(&0) || weights.is_empty() {
            (live, positive) = weights.iter().enumerate().filter(|it| *it.1 > 0).unzip();
            if live.is_empty() {
                return Err(Reject::misuse("no alternative has a weight above 0"));
            }
        }
        let odds = Odds::Weighted(if live.is_empty() { weights } else { &positive });
        self.supply().for_alternative();
        looking_back(self, |this| {
            Source::alternative_in(this, odds, |this, at| {
                arm(this, if live.is_empty() { at } else { live[at] })
            })
        })
    }

    /// Runs `attempt` until it gives a value. `place` and `reason` name the filter if it never does.
    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    fn filter<T>(
        &mut self,
        place: &'static Location<'static>,
        reason: &Cow<'static, str>,
        attempt: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        looking_back(self, |this| Source::filter_in(this, place, reason, attempt))
    }
}

impl<C: Chooser> HasSource for C {
    #[inline(always)]
    fn source(&mut self) -> &mut Source {
        &mut self.supply().source
    }
}

#[inline(always)]
fn looking_back<C: Chooser, T>(chooser: &mut C, work: impl FnOnce(&mut C) -> T) -> T {
    let supply = chooser.supply();
    supply.tidy();
    supply.depth += 1;
    let value = work(chooser);
    chooser.supply().depth -= 1;
    value
}

/// Gives a source back, even after a panic.
struct Loan<'a, C: Chooser> {
    chooser: &'a mut C,
    source: &'a mut Source,
    depth: usize,
}

impl<C: Chooser> Drop for Loan<'_, C> {
    #[inline(always)]
    fn drop(&mut self) {
        let supply = self.chooser.supply();
        mem::swap(&mut *supply.source, self.source);
        supply.depth = self.depth;
    }
}
