//! The choices of a collection: a length, and then each element.

use super::feed::Fallback;
use super::refusal::ATTEMPTS;
use super::{Checkpoint, HasSource, Obstacle, Reject, Source};
use crate::choice::{Domain, Lengths};
use crate::generate::{Random, Room};

/// How often a set that is large enough draws again after a duplicate, before it stays smaller.
const SPARE_ATTEMPTS: usize = 8;

/// A sequence under way.
pub(super) struct Filling {
    min: usize,
    pub wanted: usize,
    pub len: usize,
    /// How many duplicates came in a row, and at which length.
    misses: (usize, usize),
    logged_at: usize,
    outer_room: Room,
    outer_fallback: Fallback,
}

impl Source {
    /// Fills the collection that `new` makes for an expected length. `add` draws exactly one
    /// element, and says whether the collection grew, which a set does not on a duplicate.
    #[inline(always)]
    pub(crate) fn sequence<C>(
        &mut self,
        lengths: Lengths,
        new: impl FnOnce(usize) -> C,
        add: impl FnMut(&mut Self, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        Self::sequence_in(self, lengths, new, add)
    }

    #[inline]
    pub(crate) fn sequence_in<H: HasSource, C>(
        holder: &mut H,
        lengths: Lengths,
        new: impl FnOnce(usize) -> C,
        add: impl FnMut(&mut H, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        let position = holder.source().log.len;
        let filling =
            holder.source().begin_sequence(lengths, |random| random.length(lengths, position));
        Self::fill_sequence(holder, filling, new, add)
    }

    #[inline(always)]
    fn fill_sequence<H: HasSource, C>(
        holder: &mut H,
        mut filling: Filling,
        new: impl FnOnce(usize) -> C,
        mut add: impl FnMut(&mut H, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        let mut collection = new(filling.wanted);
        while filling.len < filling.wanted {
            let mark = holder.source().mark();
            let reject = match add(holder, &mut collection) {
                Ok(true) => {
                    filling.len += 1;
                    continue;
                }
                Ok(false) => holder.source().after_duplicate(&mut filling, &mark),
                Err(reject) => holder.source().after_reject(&mut filling, &mark, reject),
            };
            if let Some(reject) = reject {
                holder.source().end_sequence(&filling);
                return Err(reject);
            }
        }
        holder.source().finish_sequence(&filling);
        Ok(collection)
    }

    /// Like [`sequence`](Self::sequence), for one that is mostly as long as it may be.
    pub(crate) fn full_sequence<T>(
        &mut self,
        lengths: Lengths,
        add: impl FnMut(&mut Self, &mut Vec<T>) -> Result<bool, Reject>,
    ) -> Result<Vec<T>, Reject> {
        let is_full = self.random.below(8) > 0;
        let roll =
            |random: &mut Random| if is_full { lengths.max } else { random.length(lengths, 0) };
        let filling = self.begin_sequence(lengths, roll);
        Self::fill_sequence(self, filling, Vec::with_capacity, add)
    }

    /// A sequence of single choices, as [`sequence`](Self::sequence) would log it, but made in one go.
    /// That is possible while choices are random and nothing is recorded, or a script has all of them.
    #[inline(always)]
    pub(crate) fn list(&mut self, lengths: Lengths, domain: &Domain) -> Option<&[i128]> {
        if !self.plain && (self.recorder.is_some() || !self.feed.is_random()) {
            return self.scripted_list(lengths, domain);
        }
        let position = self.log.len;
        let quote =
            if self.random.is_quoting { self.random.quote_list(domain, lengths) } else { None };
        let len = self.open(&lengths.domain(), |random| match quote {
            Some(quote) => random.length_around(quote.len(), lengths, position),
            None => random.length(lengths, position),
        } as i128);
        Some(self.fill(len, domain, quote))
    }

    fn scripted_list(&mut self, lengths: Lengths, domain: &Domain) -> Option<&[i128]> {
        let (script, recorder) = self.feed.script().zip(self.recorder.as_mut())?;
        let list = script.take_list(&lengths.domain(), domain)?;
        recorder.push_list(list);
        let start = self.log.len;
        self.log.reserve(list.len());
        self.log.len += list.len();
        self.log.buffer[start..].iter_mut().zip(list).for_each(|(value, node)| *value = node.value);
        Some(&self.log.values()[start + 1..])
    }

    /// Like [`list`](Self::list), for the elements of an array, whose length is no choice.
    pub(crate) fn array(&mut self, len: usize, domain: &Domain) -> Option<&[i128]> {
        if !self.plain {
            return None;
        }
        let quote = self.random.quote_list(domain, Lengths { min: len, max: len });
        Some(self.fill(len, domain, quote))
    }

    #[inline(always)]
    fn fill(&mut self, len: usize, domain: &Domain, quote: Option<&[i128]>) -> &[i128] {
        let start = self.log.len;
        while !self.plain
            && self.log.len < start + len
            && let Some(value) = self.random.planned(domain)
        {
            self.push(value);
        }
        let rest = start + len - self.log.len;
        self.random.fill(domain, &mut self.log, rest);
        if let Some(quote) = quote {
            self.random.embed(quote, &mut self.log.buffer[start..start + len]);
        }
        if !self.plain && self.walker.is_some() {
            (start..start + len).for_each(|position| self.fork(position, domain));
        }
        &self.log.buffer[start..start + len]
    }

    pub(super) fn begin_sequence(
        &mut self,
        lengths: Lengths,
        roll: impl Fn(&mut Random) -> usize,
    ) -> Filling {
        let logged_at = self.log.len;
        let wanted = self.open(&lengths.domain(), |random| roll(random) as i128);
        Filling {
            min: lengths.min,
            wanted,
            len: 0,
            misses: (0, 0),
            logged_at,
            outer_room: self.random.share_room(lengths, wanted, logged_at),
            outer_fallback: self.fallback,
        }
    }

    #[inline(always)]
    pub(super) fn finish_sequence(&mut self, filling: &Filling) {
        self.log.buffer[filling.logged_at] = filling.len as i128;
        self.end_sequence(filling);
    }

    fn end_sequence(&mut self, filling: &Filling) {
        self.random.room = filling.outer_room;
        self.fallback = filling.outer_fallback;
        self.close();
    }

    /// Ends the sequence early, if that lets a recursive value end.
    fn after_reject(
        &mut self,
        filling: &mut Filling,
        mark: &Checkpoint,
        reject: Reject,
    ) -> Option<Reject> {
        if !reject.is_endless() || filling.len < filling.min {
            return Some(reject);
        }
        self.rewind(mark);
        filling.wanted = filling.len;
        None
    }

    fn after_duplicate(&mut self, filling: &mut Filling, mark: &Checkpoint) -> Option<Reject> {
        if self.walk_past(mark) {
            return None;
        }
        let Filling { min, len, .. } = *filling;
        let misses = match filling.misses {
            (misses, at) if at == len => misses + 1,
            _ => 1,
        };
        filling.misses = (misses, len);
        self.rewind(mark);
        if self.feed.moves_on() && filling.wanted > min {
            filling.wanted -= 1;
        } else if self.feed.is_random() && misses == 1 {
            self.random.vary();
        } else if self.feed.is_random() && misses > SPARE_ATTEMPTS && len >= min {
            filling.wanted = len;
        } else if misses >= ATTEMPTS || !self.retry(mark) {
            self.cut(Obstacle::Refusals);
            return Some(Reject::new(format!(
                "a set or map needs {min} distinct keys, but its strategy kept repeating them"
            )));
        }
        None
    }
}
