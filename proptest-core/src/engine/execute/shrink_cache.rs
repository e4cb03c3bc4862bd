//! Skips the body for shrink candidates whose result is known, or could not be accepted anyway.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::choice::{hash_combine, hash_values};
use crate::engine::case::{PreBodyCheck, Status};
use crate::shrink::ShrinkBound;
use crate::source::{Reject, Source};

/// The results of the shrink candidates that did not fail, by a hash of the choices that each made.
#[derive(Default)]
pub(super) struct ShrinkCache(Rc<RefCell<HashMap<u64, CachedResult>>>);

#[derive(Clone, Copy)]
enum CachedResult {
    Passed,
    Rejected,
}

impl ShrinkCache {
    /// Makes the pre-body check for a shrink candidate. It stops the candidate if its arguments are
    /// already too complex for `bound`, or are those of a candidate in the cache.
    pub fn check(&self, bound: ShrinkBound, example: Option<usize>) -> PreBodyCheck {
        let results = Rc::clone(&self.0);
        Box::new(move |source| {
            if source.recording().is_some_and(|recording| !bound.admits(recording)) {
                return Some(Status::Skipped);
            }
            results.borrow().get(&key(source, example)).map(|result| match result {
                CachedResult::Rejected => Status::Rejected(Reject::new("rejected before")),
                CachedResult::Passed => Status::Skipped,
            })
        })
    }

    /// Caches the result of the candidate that has just run, if it passed or was rejected.
    pub fn insert(&self, source: &Source, example: Option<usize>, status: &Status) {
        let result = match status {
            Status::Passed => CachedResult::Passed,
            Status::Rejected(_) => CachedResult::Rejected,
            Status::Failed(_) | Status::Skipped => return,
        };
        self.0.borrow_mut().insert(key(source, example), result);
    }
}

fn key(source: &Source, example: Option<usize>) -> u64 {
    let example = example.map_or(-1, |index| index as i128);
    hash_combine(hash_values(source.values()), example)
}
