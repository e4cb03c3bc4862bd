//! The choices of a collection: a length, and then each element.

use super::random::Random;
use super::retry::ATTEMPTS;
use super::source::{Feed, Mark};
use super::{Domain, Kind, Obstacle, Reject, Source};

/// How often a set that is large enough draws again after a duplicate, before it stays smaller.
const SPARE_ATTEMPTS: usize = 8;

/// The lengths from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lengths {
    pub min: usize,
    pub max: usize,
}

impl Lengths {
    #[inline(always)]
    fn domain(self) -> Domain {
        Domain { kind: Kind::Sequence, min: self.min as i128, max: self.max as i128 }
    }
}

/// A sequence under way.
pub(super) struct Progress {
    min: usize,
    pub wanted: usize,
    pub len: usize,
    /// How many duplicates came in a row, and at which length.
    misses: (usize, usize),
    logged_at: usize,
    outer_room: usize,
    was_improvising: bool,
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
        if !self.plain && (self.recorder.is_some() || !matches!(self.feed, Feed::Random)) {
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
            was_improvising: self.improvising,
        }
    }

    #[inline(always)]
    pub(super) fn finish_sequence(&mut self, progress: &Progress) {
        self.log.buffer[progress.logged_at] = progress.len as i128;
        self.end_sequence(progress);
    }

    fn end_sequence(&mut self, progress: &Progress) {
        self.random.room = progress.outer_room;
        self.improvising = progress.was_improvising;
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
        if self.prunes() {
            return Some(Reject::new("a set or map drew a key twice"));
        }
        let Progress { min, len, .. } = *progress;
        let misses = match progress.misses {
            (misses, at) if at == len => misses + 1,
            _ => 1,
        };
        progress.misses = (misses, len);
        self.rewind(mark);
        let goes_on = match self.feed {
            Feed::Script(_) | Feed::Bytes(_) if progress.wanted > min => {
                progress.wanted -= 1;
                true
            }
            Feed::Random if misses == 1 => {
                self.random.vary();
                true
            }
            Feed::Random if misses > SPARE_ATTEMPTS && len >= min => {
                progress.wanted = len;
                true
            }
            _ => misses < ATTEMPTS && self.retry(mark),
        };
        (!goes_on).then(|| {
            self.cut(Obstacle::Refusals);
            Reject::new(format!(
                "a set or map needs {min} distinct keys, but its strategy kept repeating them"
            ))
        })
    }
}
