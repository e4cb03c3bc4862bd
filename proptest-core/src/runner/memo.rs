//! Spares the body of a property those runs that could tell the shrinker nothing.

use std::collections::HashMap;

use super::fault::Stop;
use crate::choice::{Reject, Source, absorb};
use crate::shrink::Bar;

#[derive(Default)]
pub(super) struct Memo {
    /// Whether each case that has run was rejected, by the hash of its choices.
    was_rejected: HashMap<u64, bool>,
    bar: Option<Bar>,
    /// How many choices of the running case have been hashed, and their hash.
    hashed: (usize, u64),
}

impl Memo {
    /// Begins a case.
    pub fn with_bar(self, bar: Bar) -> Self {
        Self { bar: Some(bar), hashed: (0, 0), ..self }
    }

    /// How the running case would end, if its choices so far settle that.
    pub fn recall(&mut self, source: &Source) -> Option<Stop> {
        if let (Some(bar), Some(recording)) = (&self.bar, source.recording())
            && !bar.admits(recording)
        {
            return Some(Stop::Skipped);
        }
        let hash = self.hash(source);
        Some(match self.was_rejected.get(&hash)? {
            true => Stop::Rejected(Reject::new("rejected before")),
            false => Stop::Skipped,
        })
    }

    pub fn remember(&mut self, source: &Source, result: &Result<(), Stop>) {
        self.bar = None;
        let was_rejected = match result {
            Err(Stop::Skipped) => return,
            other => matches!(other, Err(Stop::Rejected(_))),
        };
        // From the start, as a sequence that dropped a step has since changed its length.
        self.hashed = (0, 0);
        let hash = self.hash(source);
        self.was_rejected.insert(hash, was_rejected);
    }

    fn hash(&mut self, source: &Source) -> u64 {
        let values = source.values();
        let (mut len, mut hash) = self.hashed;
        while len < values.len() {
            hash = absorb(hash, values[len]);
            len += 1;
        }
        self.hashed = (len, hash);
        hash
    }
}
