//! Lets another library's generator type make choices for the engine. Such a type has no lifetime
//! parameter, so it cannot hold a `&mut Source`; it owns a [`Supply`] instead.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::mem;
use std::ops::RangeInclusive;
use std::panic::Location;

use crate::entry::runner::fresh_seed;
use crate::generate::{Odds, Rng};
use crate::platform;
use crate::report::Failure;
use crate::source::{Guide, HasSource, Keep, Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::catalog::collection::SizeRange;

/// Once a case has made this many choices, alternatives get exactly their written odds. A recursive
/// generator may rely on those odds to end, whereas a case's style may keep to one alternative.
const STYLED_CHOICES: usize = 1000;

/// The source of a [`Chooser`]'s choices. Within [`Chooser::borrowing`] it is the running case's.
/// Otherwise it gives unbiased random choices, and records nothing.
pub struct Supply {
    source: Box<Source>,
    /// The number of calls in progress that may need the choices made so far. While it is 0, old
    /// choices are discarded.
    depth: usize,
}

impl Supply {
    /// Makes a supply of random choices from `seed`, or from a fresh seed if none is given.
    pub fn new(seed: Option<u64>) -> Self {
        // A given seed may be a choice of a saved case, so the words that follow from it must not change.
        Self::with(seed.map_or_else(|| Rng::new(fresh_seed(), 0), Rng::format_v1))
    }

    fn with(rng: Rng) -> Self {
        Self { source: Box::new(Source::even(rng)), depth: 0 }
    }

    /// Makes the rest of this case's choices uniform, instead of biased towards edge values.
    pub fn even_out(&mut self) {
        self.source.even_out();
    }

    /// Lets `suggest` decide the results of the next choices if those would be random, which makes a value
    /// more common and leaves its stored form as it is.
    ///
    /// `suggest` gets a function that gives a random number below its argument. It returns integers,
    /// code points, and the length of each list before its elements; or nothing, to leave the choices alone.
    pub fn suggest(&mut self, suggest: impl FnOnce(&mut dyn FnMut(usize) -> usize) -> Vec<i128>) {
        self.source_for_draw().suggest(suggest);
    }

    /// Chooses a number from 0 to `max`, each equally likely. It shrinks towards 0.
    #[inline]
    pub fn uniform(&mut self, max: u64) -> u64 {
        self.source_for_draw().uniform(max)
    }

    /// Chooses an index below `count`, which must not be 0. It shrinks towards 0.
    pub fn index(&mut self, count: usize) -> usize {
        self.for_alternative().index(count)
    }

    #[inline(always)]
    fn source_for_draw(&mut self) -> &mut Source {
        if self.depth == 0 {
            self.source.forget();
        }
        &mut self.source
    }

    #[inline(always)]
    fn for_alternative(&mut self) -> &mut Source {
        let source = self.source_for_draw();
        if source.choices() > STYLED_CHOICES {
            source.even_out();
        }
        source
    }
}

/// The copy is not connected to any case, and continues with the random bits that this supply would
/// have used. So values that are made from a copy within a case do not replay.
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

/// A generator that holds a [`Supply`]. Values that it builds through these methods shrink well,
/// because their choices are recorded with their structure.
pub trait Chooser: Sized {
    /// The supply that this generator holds.
    fn supply(&mut self) -> &mut Supply;

    /// Runs `work` with this generator taking its choices from `source`.
    #[inline(always)]
    fn borrowing<T>(&mut self, source: &mut Source, work: impl FnOnce(&mut Self) -> T) -> T {
        let supply = self.supply();
        let depth = supply.depth;
        mem::swap(&mut *supply.source, source);
        supply.depth += 1;
        let guard = SourceGuard { chooser: self, source, depth };
        if platform::PANICS_TRAP {
            return platform::with_guard(guard, |guard| work(guard.chooser));
        }
        work(guard.chooser)
    }

    /// Runs `work` with this generator replaying the choices of `failure`, or returns `None` if the
    /// failure has none. `work` must make each argument within [`part`](Self::part).
    fn replaying<T>(&mut self, failure: &Failure, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut source = Source::new(&[]);
        source.start(Guide::Tree(failure.recording.as_ref()?.nodes.clone()).into(), Keep::Tree);
        Some(self.borrowing(&mut source, work))
    }

    /// Generates a value from one of forall's own strategies.
    #[inline(always)]
    fn draw<S: Strategy + ?Sized>(&mut self, strategy: &S) -> Result<S::Value, Reject> {
        self.supply().source_for_draw().draw(strategy)
    }

    /// Runs `make`, and groups its choices as those of one value, so that they shrink independently
    /// of others.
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
        let first = self.source().recording().map_or(0, |recording| recording.len());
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

    /// Generates a list whose length is in `size`, calling `element` for each element. It shrinks
    /// by dropping elements.
    #[inline]
    fn list<T>(
        &mut self,
        size: RangeInclusive<usize>,
        mut element: impl FnMut(&mut Self) -> Result<T, Reject>,
    ) -> Result<Vec<T>, Reject> {
        self.set(size, |this| Ok(Some(element(this)?)))
    }

    /// Like [`list`](Self::list), but `element` may return `None` to reject a duplicate.
    #[inline]
    fn set<T>(
        &mut self,
        size: RangeInclusive<usize>,
        mut element: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<Vec<T>, Reject> {
        let lengths = SizeRange::from(size).lengths("a collection", usize::MAX)?;
        with_history(self, |this| {
            Source::sequence_in(this, lengths, Vec::with_capacity, |this, list| {
                let Some(element) = this.part(&mut element)? else { return Ok(false) };
                list.push(element);
                Ok(true)
            })
        })
    }

    /// Picks an index of `weights` with those odds, and runs `arm` on it. Earlier indices are
    /// simpler, and one with weight 0 is never picked.
    #[inline]
    fn one_of<T>(
        &mut self,
        weights: &[u32],
        mut arm: impl FnMut(&mut Self, usize) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let mut live = Vec::new();
        let mut positive = Vec::new();
        if weights.contains(&0) || weights.is_empty() {
            (live, positive) =
                weights.iter().enumerate().filter(|(_, weight)| **weight > 0).unzip();
            if live.is_empty() {
                return Err(Reject::misuse("no alternative has a weight above 0"));
            }
        }
        let odds = Odds::Weighted(if live.is_empty() { weights } else { &positive });
        self.supply().for_alternative();
        with_history(self, |this| {
            Source::alternative_in(this, odds, |this, at| {
                arm(this, if live.is_empty() { at } else { live[at] })
            })
        })
    }

    /// Runs `attempt` until it gives a value. If it never does, the report names the filter by
    /// `place` and `reason`.
    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    fn filter<T>(
        &mut self,
        place: &'static Location<'static>,
        reason: &Cow<'static, str>,
        attempt: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        with_history(self, |this| {
            Source::filter_in(this, place, reason, mem::needs_drop::<T>, attempt)
        })
    }
}

impl<C: Chooser> HasSource for C {
    #[inline(always)]
    fn source(&mut self) -> &mut Source {
        &mut self.supply().source
    }
}

/// Runs `work`, and keeps the supply from discarding its choices meanwhile, since `work` may undo
/// or compare them.
#[inline(always)]
fn with_history<C: Chooser, T>(chooser: &mut C, work: impl FnOnce(&mut C) -> T) -> T {
    let supply = chooser.supply();
    supply.source_for_draw();
    supply.depth += 1;
    let value = work(chooser);
    chooser.supply().depth -= 1;
    value
}

/// A guard that returns a borrowed source to its owner, even after a panic.
struct SourceGuard<'a, C: Chooser> {
    chooser: &'a mut C,
    source: &'a mut Source,
    depth: usize,
}

impl<C: Chooser> Drop for SourceGuard<'_, C> {
    #[inline(always)]
    fn drop(&mut self) {
        let supply = self.chooser.supply();
        mem::swap(&mut *supply.source, self.source);
        supply.depth = self.depth;
    }
}
