//! Drawing again after a value was refused.

use std::borrow::Cow;
use std::panic::Location;

use super::{
    Checkpoint, End, Guide, Keep, Obstacle, Reject, Rest, Source, Spot, is_fragile, next_path,
};
use crate::panics;

/// How many values in a row may be refused before the case is rejected.
pub(super) const ATTEMPTS: usize = 1000;

impl Source {
    /// Runs `attempt` until it gives a value. Only the choices of that last try are kept.
    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    pub(crate) fn filter<T>(
        &mut self,
        place: &'static Location<'static>,
        reason: &Cow<'static, str>,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        let (spot, fallback, mut misses) =
            (Spot { what: "the filter", place, part: 0 }, self.fallback, 0);
        while misses < ATTEMPTS {
            let mark = self.mark();
            if let Some(value) = attempt(self)? {
                self.dead_ends.revive(spot);
                self.fallback = fallback;
                if self.walker.is_some() && !is_fragile::<T>() {
                    self.look_past(&mark, &mut |source| !matches!(attempt(source), Ok(None)));
                }
                return Ok(value);
            } else if !self.walk_past(&mark) {
                misses = if self.retry(&mark) { misses + 1 } else { ATTEMPTS };
            }
        }
        self.cut(Obstacle::Refusals);
        self.dead_ends.add(spot, ATTEMPTS as u64, &|| {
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
    pub(super) fn look_past(
        &mut self,
        mark: &Checkpoint,
        accepts: &mut dyn FnMut(&mut Self) -> bool,
    ) {
        if let Some(walker) = &mut self.walker
            && self.feed.is_in_order()
        {
            let (forks, values) =
                (&mut walker.forks[mark.choices..], &self.log.values()[mark.choices..]);
            let is_last = Self::refuses_from(next_path(forks, values, 0), walker.limit, accepts);
            for fork in forks.iter_mut().filter(|fork| fork.rest != Rest::Refused) {
                fork.rest = if is_last { Rest::Refused } else { Rest::Filtered };
            }
        }
    }

    fn refuses_from(
        mut path: Option<Vec<i128>>,
        limit: u64,
        accepts: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        let mut scout = Self::new(&[]);
        while let Some(values) = path {
            scout.start(Guide::Values(values).into(), Keep::Trail(limit));
            // A path that panics is to do so in a case of its own.
            let Ok(is_accepted) = panics::catch(|| accepts(&mut scout)) else { return false };
            let (_, trail) = scout.finish();
            if matches!(trail.end, End::Cut(_)) || is_accepted && trail.end == End::Leaf {
                return false;
            }
            path = next_path(&trail.forks, &trail.values, 0);
        }
        true
    }

    /// Ends a walk at a refused value, and says whether it has so ended. The case still gets its
    /// values, since the user's code may have begun, and must not be unwound.
    pub(super) fn prune(&mut self) -> bool {
        if self.walker.as_ref().is_some_and(|walker| walker.may_prune) {
            self.end_walk(End::Pruned);
        }
        self.walk_end() == End::Pruned
    }
}
