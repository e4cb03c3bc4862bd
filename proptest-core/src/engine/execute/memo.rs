//! Spares the body of a property those runs that could tell the shrinker nothing.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::choice::absorb;
use crate::engine::case::{Gate, Verdict};
use crate::shrink::Bar;
use crate::source::{Reject, Source};

/// Whether each candidate that did not fail was rejected, by the hash of its choices.
#[derive(Default)]
pub(super) struct Memo(Rc<RefCell<HashMap<u64, bool>>>);

impl Memo {
    /// Stops a candidate whose arguments alone miss the `bar`, or have run before.
    pub fn gate(&self, bar: Bar, example: Option<usize>) -> Gate {
        let known = Rc::clone(&self.0);
        Box::new(move |source| {
            if source.recording().is_some_and(|recording| !bar.admits(recording)) {
                return Some(Verdict::Skipped);
            }
            known.borrow().get(&hash(source, example)).map(|was_rejected| match was_rejected {
                true => Verdict::Rejected(Reject::new("rejected before")),
                false => Verdict::Skipped,
            })
        })
    }

    pub fn remember(&self, source: &Source, example: Option<usize>, verdict: &Verdict) {
        if let Verdict::Passed | Verdict::Rejected(_) = verdict {
            self.0
                .borrow_mut()
                .insert(hash(source, example), matches!(verdict, Verdict::Rejected(_)));
        }
    }
}

fn hash(source: &Source, example: Option<usize>) -> u64 {
    let values = source.values();
    let mut hash = example.map_or(0, |it| !it as u64);
    let mut at = 0;
    while at < values.len() {
        (hash, at) = (absorb(hash, values[at]), at + 1);
    }
    hash
}
