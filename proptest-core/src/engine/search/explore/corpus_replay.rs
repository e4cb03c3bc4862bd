//! The explorer that runs a fuzzer's corpus, and then small edits of it, in a build without coverage.
//!
//! `cargo forall mutate --hunt` uses it to try each surviving mutant on the cases that fuzzing found
//! for the real code.

use super::perturb::{Perturber, moved};
use super::{Explorer, Next};
use crate::choice::draft::is_integer;
use crate::choice::{Node, Recording};
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::generate::Rng;
use crate::report::{Origin, SearchMethod};
use crate::source::{Guide, Input, Keep};

/// In each case of the corpus, at most this many integers are moved up and down by one.
const MAX_MOVED_INTEGERS: usize = 8;

/// Runs each case of a corpus, then neighbours of those cases, and then random edits of them. There
/// are at most as many neighbours, and as many edits, as the plan has cases.
///
/// A neighbour has one integer raised or lowered by one. The compiler often turns `n > c` into `n
/// >= c + 1`, so a case that the fuzzer found on a boundary may lie just beside it.
pub(crate) struct CorpusReplay {
    /// The cases of the corpus that have yet to run, last first.
    stored: Vec<Vec<Node>>,
    /// The recordings of the corpus's cases that have passed. Unlike a stored case, a recording has
    /// the bounds of each choice, which an edit needs.
    passed: Vec<Recording>,
    /// The number of cases in `passed` whose neighbours have been queued.
    expanded: usize,
    neighbours: Vec<Vec<Node>>,
    neighbours_run: u64,
    random_edits: u64,
    is_running_stored: bool,
}

impl CorpusReplay {
    pub fn new(mut stored: Vec<Vec<Node>>) -> Self {
        stored.reverse();
        Self {
            stored,
            passed: Vec::new(),
            expanded: 0,
            neighbours: Vec::new(),
            neighbours_run: 0,
            random_edits: 0,
            is_running_stored: false,
        }
    }

    fn next_edit(&mut self, run: &Run) -> Option<Vec<Node>> {
        while self.neighbours.is_empty() && self.expanded < self.passed.len() {
            self.neighbours = neighbours(&self.passed[self.expanded]);
            self.expanded += 1;
        }
        if self.neighbours_run < run.plan.cases
            && let Some(neighbour) = self.neighbours.pop()
        {
            self.neighbours_run += 1;
            return Some(neighbour);
        }
        if self.passed.is_empty() || self.random_edits == run.plan.cases {
            return None;
        }
        self.random_edits += 1;
        let mut rng = Rng::new(!run.plan.seed, self.random_edits);
        let base = &self.passed[rng.below(self.passed.len())];
        Some(Perturber(rng).perturb(base, None).0)
    }
}

impl Explorer for CorpusReplay {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        self.is_running_stored = !self.stored.is_empty();
        let Some(nodes) = self.stored.pop().or_else(|| self.next_edit(run)) else {
            return Ok(Next::Done);
        };
        let input = Input { guide: Guide::Tree(nodes), seed: run.next_seed() };
        let purpose = Purpose::Search(Origin::Generated(SearchMethod::Guided));
        Ok(Request::new(input, Keep::Tree, purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        if self.is_running_stored && matches!(execution.status, Status::Passed) {
            self.passed.push((*execution.recording).clone());
        }
        Ok(())
    }
}

fn neighbours(case: &Recording) -> Vec<Vec<Node>> {
    let with_moved = |at: usize, by: i128| {
        let mut nodes = case.nodes.clone();
        nodes[at].value = moved(&case[at], by);
        nodes
    };
    (0..case.len())
        .filter(|&at| is_integer(&case[at]))
        .take(MAX_MOVED_INTEGERS)
        .flat_map(|at| [with_moved(at, 1), with_moved(at, -1)])
        .collect()
}
