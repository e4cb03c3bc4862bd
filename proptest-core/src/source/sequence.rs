//! The choices of a collection: a length, and then each element.

use super::feed::Gaps;
use super::refusal::ATTEMPTS;
use super::{Mark, Obstacle, Reject, Source};
use crate::random::Random;
use crate::recording::{Domain, Lengths};

/// How often a set that is large enough draws again after a duplicate, before it stays smaller.
const SPARE_ATTEMPTS: usize = 8;

/// A sequence under way.
pub(super) struct Progress {
    min: usize,
    pub wanted: usize,
    pub len: usize,
    /// How many duplicates came in a row, and at which length.
    misses: (usize, usize),
    logged_at: usize,
    outer_room: usize,
    outer_gaps: Gaps,
}

impl Source {
    /// Fills the collection that `new` makes for an expected length. `add` draws exactly one
    /// element, and says whether the collection grew, which a set does not on a duplicate.
    #[inline]
    pub(crate) fn sequence<C>(
        &mut self,
        lengths: Lengths,
        new: impl FnOnce(usize) -> C,
        mut add: impl FnMut(&mut Self, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        let mut progress = self.begin_sequence(lengths, |random| random.length(lengths));
        let mut collection = new(progress.wanted);
        while progress.len < progress.wanted {
            let mark = self.mark();
            let reject = match add(self, &mut collection) {
                Ok(true) => {
                    progress.len += 1;
                    continue;
                }
                Ok(false) => self.after_duplicate(&mut progress, &mark),
                Err(reject) => self.after_reject(&mut progress, &mark, reject),
            };
            if let Some(reject) = reject {
                self.end_sequence(&progress);
                return Err(reject);
            }
        }
        self.finish_sequence(&progress);
        Ok(collection)
    }

    /// A sequence of single choices, as [`sequence`](Self::sequence) would log it, but made in one go.
    /// That is possible only while choices are random and nothing is recorded.
    #[inline(always)]
    pub(crate) fn list(&mut self, lengths: Lengths, domain: &Domain) -> Option<&[i128]> {
        if !self.plain && (self.recorder.is_some() || !self.feed.is_random()) {
            return None;
        }
        let len = self.open(&lengths.domain(), |random| random.length(lengths) as i128);
        let start = self.log.len;
        while !self.plain
            && self.log.len < start + len
            && let Some(value) = self.random.planned(domain)
        {
            self.push(value);
        }
        let rest = start + len - self.log.len;
        self.random.fill(domain, &mut self.log, rest);
        if !self.plain && self.walker.is_some() {
            (start..start + len).for_each(|position| self.fork(position, domain));
        }
        Some(&self.log.buffer[start..start + len])
    }

    pub(super) fn begin_sequence(
        &mut self,
        lengths: Lengths,
        roll: impl Fn(&mut Random) -> usize,
    ) -> Progress {
        let logged_at = self.log.len;
        let wanted = self.open(&lengths.domain(), |random| roll(random) as i128);
        Progress {
            min: lengths.min,
            wanted,
            len: 0,
            misses: (0, 0),
            logged_at,
            outer_room: self.random.share_room(wanted),
            outer_gaps: self.gaps,
        }
    }

    #[inline(always)]
    pub(super) fn finish_sequence(&mut self, progress: &Progress) {
        self.log.buffer[progress.logged_at] = progress.len as i128;
        self.end_sequence(progress);
    }

    fn end_sequence(&mut self, progress: &Progress) {
        self.random.room = progress.outer_room;
        self.gaps = progress.outer_gaps;
        self.close();
    }

    /// Ends the sequence early, if that lets a recursive value end.
    fn after_reject(
        &mut self,
        progress: &mut Progress,
        mark: &Mark,
        reject: Reject,
    ) -> Option<Reject> {
        if !reject.is_endless() || progress.len < progress.min {
            return Some(reject);
        }
        self.rewind(mark);
        progress.wanted = progress.len;
        None
    }

    fn after_duplicate(&mut self, progress: &mut Progress, mark: &Mark) -> Option<Reject> {
        if self.walk_past(mark) {
            return None;
        }
        let Progress { min, len, .. } = *progress;
        let misses = match progress.misses {
            (misses, at) if at == len => misses + 1,
            _ => 1,
        };
        progress.misses = (misses, len);
        self.rewind(mark);
        if self.feed.moves_on() && progress.wanted > min {
            progress.wanted -= 1;
        } else if self.feed.is_random() && misses == 1 {
            self.random.vary();
        } else if self.feed.is_random() && misses > SPARE_ATTEMPTS && len >= min {
            progress.wanted = len;
        } else if misses >= ATTEMPTS || !self.retry(mark) {
            self.cut(Obstacle::Refusals);
            return Some(Reject::new(format!(
                "a set or map needs {min} distinct keys, but its strategy kept repeating them"
            )));
        }
        None
    }
}
