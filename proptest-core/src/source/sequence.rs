//! The choices of a collection: its length, and then each element.

use super::capture::Capture;
use super::feed::Fallback;
use super::filter::MAX_ATTEMPTS;
use super::spans::Checkpoint;
use super::{HasSource, Obstacle, Reject, Source};
use crate::choice::{Domain, Lengths, Node};
use crate::generate::{LengthBudget, Random};

/// The number of times that a set which already has its minimum size draws again after a duplicate.
/// After that it stays smaller than was chosen.
const SPARE_ATTEMPTS: usize = 8;

/// A sequence whose elements are being drawn.
pub(super) struct OpenSequence {
    min: usize,
    /// The length that was chosen. It falls if elements turn out to be unavailable.
    pub wanted: usize,
    /// The number of elements that have been drawn and kept.
    pub len: usize,
    /// The number of duplicates that were drawn in a row while the length was `duplicates_at`.
    duplicates: usize,
    duplicates_at: usize,
    /// The position in the log of the length, which is corrected when the sequence ends.
    logged_at: usize,
    outer_budget: LengthBudget,
    outer_fallback: Fallback,
}

impl Source {
    /// Draws a collection. `new` makes an empty one for the expected length. `add` draws exactly
    /// one element, and returns false if the collection did not grow because the element was a
    /// duplicate.
    #[inline(always)]
    pub(crate) fn sequence<C>(
        &mut self,
        lengths: Lengths,
        new: impl FnOnce(usize) -> C,
        add: impl FnMut(&mut Self, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        Self::sequence_in(self, lengths, new, add)
    }

    /// Does [`sequence`](Self::sequence) on the source of `owner`, which is passed on to `add`.
    #[inline]
    pub(crate) fn sequence_in<H: HasSource, C>(
        owner: &mut H,
        lengths: Lengths,
        new: impl FnOnce(usize) -> C,
        add: impl FnMut(&mut H, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        let position = owner.source().log.len;
        let sequence =
            owner.source().begin_sequence(lengths, |random| random.length(lengths, position));
        Self::fill_sequence(owner, sequence, new, add)
    }

    /// Like [`sequence`](Self::sequence), but a random length is seldom far above the least, and
    /// never unless `may_be_long`. It is for values with many collections side by side, which share
    /// no budget.
    pub(crate) fn short_sequence(
        &mut self,
        lengths: Lengths,
        may_be_long: bool,
        mut add: impl FnMut(&mut Self) -> Result<(), Reject>,
    ) -> Result<(), Reject> {
        let position = self.log.len;
        let sequence = self.begin_sequence(lengths, |random| {
            let most_extra = match may_be_long {
                true if random.below(6) == 0 => usize::MAX,
                true => 5,
                false => 2,
            };
            let max = lengths.max.min(lengths.min.saturating_add(most_extra));
            random.length(Lengths { max, ..lengths }, position)
        });
        Self::fill_sequence(self, sequence, |_| (), |source, ()| add(source).map(|()| true))
    }

    #[inline(always)]
    fn fill_sequence<H: HasSource, C>(
        owner: &mut H,
        mut sequence: OpenSequence,
        new: impl FnOnce(usize) -> C,
        mut add: impl FnMut(&mut H, &mut C) -> Result<bool, Reject>,
    ) -> Result<C, Reject> {
        let mut collection = new(sequence.wanted);
        while sequence.len < sequence.wanted {
            let checkpoint = owner.source().checkpoint();
            let reject = match add(owner, &mut collection) {
                Ok(true) => {
                    sequence.len += 1;
                    continue;
                }
                Ok(false) => owner.source().after_duplicate(&mut sequence, &checkpoint),
                Err(reject) => owner.source().after_reject(&mut sequence, &checkpoint, reject),
            };
            if let Some(reject) = reject {
                owner.source().end_sequence(&sequence);
                return Err(reject);
            }
        }
        owner.source().finish_sequence(&sequence);
        Ok(collection)
    }

    /// Like [`sequence`](Self::sequence), but a random list usually has the greatest length that is
    /// allowed.
    pub(crate) fn full_sequence<T>(
        &mut self,
        lengths: Lengths,
        add: impl FnMut(&mut Self, &mut Vec<T>) -> Result<bool, Reject>,
    ) -> Result<Vec<T>, Reject> {
        let is_full = self.random.below(8) > 0;
        let distribution =
            |random: &mut Random| if is_full { lengths.max } else { random.length(lengths, 0) };
        let sequence = self.begin_sequence(lengths, distribution);
        Self::fill_sequence(self, sequence, Vec::with_capacity, add)
    }

    /// Draws a whole list of single choices of `domain` at once, which is much faster than
    /// [`sequence`](Self::sequence) and logs the same. It works if the case is random and
    /// unrecorded, or if the case is recorded and replays a log or recording that has exactly such
    /// a list next. Otherwise it returns `None`, having chosen nothing.
    #[inline(always)]
    pub(crate) fn list(&mut self, lengths: Lengths, domain: &Domain) -> Option<&[i128]> {
        if !self.shortcuts.direct_choices && (self.is_recording() || !self.feed.is_random()) {
            return self.replayed_list(lengths, domain);
        }
        let position = self.log.len;
        let entry = if self.random.dictionary.gives_values {
            self.random.dictionary_list(domain, lengths)
        } else {
            None
        };
        let len = self.open(&lengths.domain(), |random| match entry {
            Some(entry) => random.length_around(entry.len(), lengths, position),
            None => random.length(lengths, position),
        } as i128);
        Some(self.fill(len, domain, entry))
    }

    /// Copies the next list of `domain` from the replayed log or recording into this case's log and
    /// recording, and returns its elements. Returns `None`, having chosen nothing, if no such list
    /// is next or this case is not being recorded.
    fn replayed_list(&mut self, lengths: Lengths, domain: &Domain) -> Option<&[i128]> {
        let Capture::Tree(recorder) = &mut self.capture else { return None };
        let Some(elements) = self.feed.list(self.log.len, &lengths.domain(), domain) else {
            let fits = |node: &Node| node.domain.is(domain) && domain.fit(node.value) == node.value;
            return self.recorded_list(lengths, fits);
        };
        recorder.push_values(lengths.domain(), *domain, elements);
        let list = self.log.append(1 + elements.len());
        list[0] = elements.len() as i128;
        list[1..].copy_from_slice(elements);
        Some(&list[1..])
    }

    /// Like [`replayed_list`](Self::replayed_list), but copies only from a replayed recording, and
    /// takes a list whose elements are all single choices that `is_valid` accepts.
    pub(super) fn recorded_list(
        &mut self,
        lengths: Lengths,
        is_valid: impl Fn(&Node) -> bool,
    ) -> Option<&[i128]> {
        let Capture::Tree(recorder) = &mut self.capture else { return None };
        let nodes = self.feed.replay()?.take_list(&lengths.domain(), is_valid)?;
        recorder.push_list(nodes);
        let list = self.log.append(nodes.len());
        // Iterators would take three times as long here in an unoptimised build.
        let mut at = 0;
        while at < nodes.len() {
            list[at] = nodes[at].value;
            at += 1;
        }
        Some(&list[1..])
    }

    /// Like [`list`](Self::list), for the elements of an array, whose length is not a choice.
    pub(crate) fn array(&mut self, len: usize, domain: &Domain) -> Option<&[i128]> {
        if !self.shortcuts.direct_choices {
            return None;
        }
        let entry = self.random.dictionary_list(domain, Lengths { min: len, max: len });
        Some(self.fill(len, domain, entry))
    }

    /// Logs `len` random values of `domain` and returns them. A dictionary `entry`, if given, is
    /// written among them.
    #[inline(always)]
    fn fill(&mut self, len: usize, domain: &Domain, entry: Option<&[i128]>) -> &[i128] {
        let start = self.log.len;
        while !self.shortcuts.direct_choices
            && self.log.len < start + len
            && let Some(value) = self.random.planned(domain)
        {
            self.push(value);
        }
        let rest = start + len - self.log.len;
        self.random.fill(domain, &mut self.log, rest);
        if let Some(entry) = entry {
            self.random.embed(entry, &mut self.log.buffer[start..start + len]);
        }
        if self.is_on_path() {
            for position in start..start + len {
                self.add_fork(position, domain);
            }
        }
        &self.log.buffer[start..start + len]
    }

    /// Opens a sequence and chooses its length, which comes from `distribution` when it is random.
    pub(super) fn begin_sequence(
        &mut self,
        lengths: Lengths,
        distribution: impl Fn(&mut Random) -> usize,
    ) -> OpenSequence {
        let logged_at = self.log.len;
        let wanted = self.open(&lengths.domain(), |random| distribution(random) as i128);
        OpenSequence {
            min: lengths.min,
            wanted,
            len: 0,
            duplicates: 0,
            duplicates_at: 0,
            logged_at,
            outer_budget: self.random.share_length_budget(lengths, wanted, logged_at),
            outer_fallback: self.fallback,
        }
    }

    /// Closes a complete sequence, and logs the length that it really has.
    #[inline(always)]
    pub(super) fn finish_sequence(&mut self, sequence: &OpenSequence) {
        self.log.buffer[sequence.logged_at] = sequence.len as i128;
        self.end_sequence(sequence);
    }

    fn end_sequence(&mut self, sequence: &OpenSequence) {
        self.random.length_budget = sequence.outer_budget;
        self.fallback = sequence.outer_fallback;
        self.close();
    }

    /// Handles an element that was rejected. If that only signals the end of a recursive value and
    /// the sequence is long enough, it ends there and `None` is returned. Otherwise the rejection
    /// is returned, to be passed on.
    fn after_reject(
        &mut self,
        sequence: &mut OpenSequence,
        checkpoint: &Checkpoint,
        reject: Reject,
    ) -> Option<Reject> {
        if !reject.is_endless() || sequence.len < sequence.min {
            return Some(reject);
        }
        self.rewind(checkpoint);
        sequence.wanted = sequence.len;
        None
    }

    /// Handles an element that a set or map already had, by drawing again or settling for a smaller
    /// collection. Returns a rejection if the minimum size cannot be reached, and otherwise `None`.
    fn after_duplicate(
        &mut self,
        sequence: &mut OpenSequence,
        checkpoint: &Checkpoint,
    ) -> Option<Reject> {
        if self.take_next_path(checkpoint) {
            return None;
        }
        let OpenSequence { min, len, .. } = *sequence;
        let misses = if sequence.duplicates_at == len { sequence.duplicates + 1 } else { 1 };
        sequence.duplicates = misses;
        sequence.duplicates_at = len;
        self.rewind(checkpoint);
        if self.feed.skips_refused_elements() && sequence.wanted > min {
            sequence.wanted -= 1;
        } else if self.feed.is_random() && misses == 1 {
            self.random.avoid_repeats();
        } else if self.feed.is_random() && misses > SPARE_ATTEMPTS && len >= min {
            sequence.wanted = len;
        } else if misses >= MAX_ATTEMPTS || !self.retry(checkpoint) {
            self.cut(Obstacle::Refusals);
            return Some(Reject::new(format!(
                "a set or map needs {min} distinct keys, but its strategy kept repeating them"
            )));
        }
        None
    }
}
