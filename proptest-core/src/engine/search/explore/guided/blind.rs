//! Chooses the *blind* cases of a guided search, which are not guided by coverage. They are the
//! cases of an ordinary run: random ones and, where a precondition rejects most of those, the edits
//! that make large valid ones.

use crate::choice::Node;
use crate::engine::case::Status;
use crate::engine::execute::Execution;
use crate::engine::search::explore::valid::{CaseCounts, RejectionWatch, ValidSearch};
use crate::generate::Rng;

/// After this many cases, the search for valid cases forgets what it has learnt. Many short searches
/// give more varied cases than one long one, which keeps to the rules that it guessed first.
const CASES_PER_ROUND: u64 = 4000;

/// Chooses the blind cases of a guided search.
#[derive(Default)]
pub(super) struct BlindSearch {
    watch: RejectionWatch,
    valid_search: Option<ValidSearch>,
    /// The cases of the present round.
    counts: CaseCounts,
    /// True if the running case is an edit by `valid_search`.
    is_editing: bool,
}

/// A blind case to run.
pub(super) enum BlindCase {
    Random,
    /// A random case whose recording is needed.
    RecordedRandom,
    Edit(Vec<Node>),
}

impl BlindSearch {
    /// Whether a precondition rejects so much that valid cases have to be searched for.
    pub fn has_precondition(&self) -> bool {
        self.valid_search.is_some()
    }

    pub fn next(&mut self, rng: &mut Rng) -> BlindCase {
        if self.counts.valid + self.counts.rejected >= CASES_PER_ROUND {
            *self = Self::default();
        }
        let edit = self.valid_search.as_mut().and_then(|search| search.next(rng));
        self.is_editing = edit.is_some();
        match edit {
            Some(nodes) => BlindCase::Edit(nodes),
            None if self.has_precondition() || self.watch.is_measuring() => {
                BlindCase::RecordedRandom
            }
            None => BlindCase::Random,
        }
    }

    /// Takes the result of the case that [`Self::next`] gave last.
    pub fn learn(&mut self, execution: &Execution, rng: &mut Rng) {
        match &mut self.valid_search {
            Some(search) if self.is_editing => search.learn_edited(execution, rng),
            Some(search) => search.learn_random(execution),
            None => self.valid_search = self.watch.learn(execution, self.counts),
        }
        match execution.status {
            Status::Rejected(_) => self.counts.rejected += 1,
            _ => self.counts.valid += 1,
        }
    }
}
