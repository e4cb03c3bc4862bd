//! Drawing again after a value was refused.

use std::borrow::Cow;
use std::mem;
use std::panic::Location;

use super::{
    Checkpoint, Guide, HasSource, Keep, Obstacle, PathEnd, PathLimits, Reject, RejectSite,
    Remaining, Source, next_path,
};
use crate::panics;

/// How many values in a row may be refused before the case is rejected.
pub(super) const ATTEMPTS: usize = 1000;

impl Source {
    /// Runs `attempt` until it gives a value. Only the choices of that last try are kept.
    #[inline(always)]
    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    pub(crate) fn filter<T>(
        &mut self,
        place: &'static Location<'static>,
        reason: &Cow<'static, str>,
        attempt: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        Self::filter_in(self, place, reason, mem::needs_drop::<T>, attempt)
    }

    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    pub(crate) fn filter_in<H: HasSource, T>(
        holder: &mut H,
        place: &'static Location<'static>,
        reason: &Cow<'static, str>,
        may_have_user_drop: impl Fn() -> bool,
        mut attempt: impl FnMut(&mut H) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        let spot = RejectSite { what: "the filter", place, part: 0 };
        let fallback = holder.source().fallback;
        let mut misses = 0;
        while misses < ATTEMPTS {
            let mark = holder.source().mark();
            if let Some(value) = attempt(holder)? {
                holder.source().dead_ends.revive(spot);
                holder.source().fallback = fallback;
                if holder.source().walker.is_some() && !may_have_user_drop() {
                    Self::look_past(holder, &mark, &mut |holder| {
                        !matches!(attempt(holder), Ok(None))
                    });
                }
                return Ok(value);
            } else if !holder.source().walk_past(&mark) {
                misses = if holder.source().retry(&mark) { misses + 1 } else { ATTEMPTS };
            }
        }
        holder.source().cut(Obstacle::Refusals);
        holder.source().dead_ends.add(spot, ATTEMPTS as u64, &|| {
            format!(
                "the filter \"{reason}\" never accepted a value.\n\
                 Loosen it, or build the values that it wants with `prop_map`."
            )
        });
        Err(Reject::new(reason.clone()))
    }

    /// Returns to `mark`, if a second try could differ.
    pub(super) fn retry(&mut self, mark: &Checkpoint) -> bool {
        let Some(fallback) = self.feed.retry(mark.supplied) else { return false };
        if !self.feed.is_random() {
            self.fallback = fallback;
        }
        self.rewind(mark);
        self.random.restyle();
        true
    }

    /// A walk in order returns to `mark`, and takes the next path from there. If there is none, or
    /// the walk is of another kind, it is pruned. Says whether it goes on.
    pub(super) fn walk_past(&mut self, mark: &Checkpoint) -> bool {
        let Some(walker) = &self.walker else { return false };
        let next = next_path(&walker.forks, self.log.values(), mark.choices);
        let Some(path) = next.filter(|_| self.feed.is_in_order()) else {
            self.prune();
            return false;
        };
        self.rewind(mark);
        self.feed.reroute(path);
        true
    }

    /// A walk in order looks whether `accepts` takes any later path from `mark`. If not, no case is
    /// begun for those paths: it could be neither finished as one of its own, nor unwound.
    #[inline(always)]
    pub(super) fn look_past<H: HasSource>(
        holder: &mut H,
        mark: &Checkpoint,
        accepts: &mut dyn FnMut(&mut H) -> bool,
    ) {
        let source = holder.source();
        if let Some(walker) = &source.walker
            && source.feed.is_in_order()
        {
            let path =
                next_path(&walker.forks[mark.choices..], &source.log.values()[mark.choices..], 0);
            let is_last = Self::refuses_from(path, walker.reach, &mut |scout| {
                mem::swap(holder.source(), scout);
                let outcome = panics::catch(|| accepts(holder));
                mem::swap(holder.source(), scout);
                outcome.ok()
            });
            holder
                .source()
                .leave_forks(mark, if is_last { Remaining::Refused } else { Remaining::Filtered });
        }
    }

    fn leave_forks(&mut self, mark: &Checkpoint, rest: Remaining) {
        let forks = self.walker.iter_mut().flat_map(|walker| &mut walker.forks[mark.choices..]);
        forks.filter(|fork| fork.rest != Remaining::Refused).for_each(|fork| fork.rest = rest);
    }

    /// `accepts` has no answer if it panics. Such a path is to do so in a case of its own.
    fn refuses_from(
        mut path: Option<Vec<i128>>,
        reach: PathLimits,
        accepts: &mut dyn FnMut(&mut Self) -> Option<bool>,
    ) -> bool {
        let mut scout = Self::new(&[]);
        while let Some(values) = path {
            scout.start(Guide::Values(values).into(), Keep::Path(reach));
            let Some(is_accepted) = accepts(&mut scout) else { return false };
            let (_, choice_path) = scout.finish();
            if matches!(choice_path.end, PathEnd::Cut(_))
                || is_accepted && choice_path.end == PathEnd::Leaf
            {
                return false;
            }
            path = next_path(&choice_path.forks, &choice_path.values, 0);
        }
        true
    }

    /// Ends a walk at a refused value, and says whether it has so ended. The case still gets its
    /// values, since the user's code may have begun, and must not be unwound.
    pub(super) fn prune(&mut self) -> bool {
        if self.walker.as_ref().is_some_and(|walker| walker.may_prune) {
            self.end_walk(PathEnd::Pruned);
        }
        self.path_end() == PathEnd::Pruned
    }
}
