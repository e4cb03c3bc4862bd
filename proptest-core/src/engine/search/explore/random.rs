//! The explorer that spends a run's budget. Its cases are random, unless the run has something better
//! to edit: examples and samples, cases with a `target!` score, or valid cases where those are rare.

use std::collections::HashSet;

use super::climb::HillClimb;
use super::neighbours::Neighbours;
use super::valid::{CaseCounts, RejectionWatch, ValidSearch};
use super::{Explorer, Next};
use crate::choice::{Node, fingerprint};
use crate::engine::case::{Repeats, Status};
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::generate::{CaseSeed, Rng};
use crate::report::{Origin, SearchMethod};
use crate::source::{Cause, Guide, Input, Keep};

/// The set of cases that have passed is emptied at this size, so that a long run's memory is bounded.
const MAX_REMEMBERED: usize = 1 << 16;
/// Most holes in an edit are filled as in this many first cases of a run, whose values are small.
const SMALL_CASES: usize = 16;

/// Generates random cases, and mixes in the edits that suit the run.
#[derive(Default)]
pub(super) struct RandomCases {
    /// True while every case is random, so that a passing case costs one test of this field.
    is_plain: bool,
    running: Maker,
    /// The generator of all edits, or `None` before the first case.
    rng: Option<Rng>,
    climb: HillClimb,
    neighbours: Option<Neighbours>,
    watch: RejectionWatch,
    valid_search: Option<ValidSearch>,
    /// The fingerprints of the examples, the samples and the edits that have passed.
    passed: HashSet<u64>,
}

/// What has made the running case.
#[derive(Clone, Copy, Default, PartialEq)]
enum Maker {
    #[default]
    Chance,
    Climb,
    Neighbours,
    ValidSearch,
}

impl Explorer for RandomCases {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        Ok(if self.is_plain { Next::Random } else { self.choose(run) })
    }

    fn stays_random(&self) -> bool {
        self.is_plain
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        self.is_plain = false;
        if matches!(self.running, Maker::Neighbours | Maker::ValidSearch) {
            self.discount(execution);
        }
        match (self.running, &mut self.valid_search, &mut self.rng) {
            (Maker::ValidSearch, Some(search), Some(rng)) => search.learn_edited(execution, rng),
            (Maker::Chance, Some(search), _) => search.learn_random(execution),
            (Maker::Chance, None, _) => {
                let counts =
                    CaseCounts { valid: run.report.cases, rejected: run.report.rejected() };
                self.valid_search = self.watch.learn(execution, counts)
            }
            _ => {}
        }
        let is_refused = matches!(&execution.status, Status::Rejected(reject) if reject.cause() == Cause::Invalid);
        if let (Maker::Chance, Some(neighbours)) = (self.running, &mut self.neighbours) {
            let random_passes = run.report.cases - run.report.classes.non_random_cases;
            neighbours.learn_random(is_refused, random_passes);
        }
        // A filter's refusals of random values are not counted as rejected cases either.
        if is_refused && matches!(self.running, Maker::Neighbours | Maker::ValidSearch) {
            execution.status = Status::Skipped;
        }
        Ok(())
    }
}

impl RandomCases {
    #[inline(never)]
    fn choose(&mut self, run: &mut Run) -> Next {
        let rng = self.rng.get_or_insert_with(|| {
            let mut rng = Rng::new(!run.plan.seed, u64::MAX - run.plan.shard.first);
            self.passed.extend(run.starts.cases.iter().map(|case| fingerprint(case)));
            self.neighbours = Neighbours::new(run, rng.bits());
            rng
        });
        if let Some(nodes) =
            self.neighbours.as_mut().and_then(|neighbours| neighbours.next(&run.starts))
        {
            self.running = Maker::Neighbours;
            return edited(nodes, rng, run).into();
        }
        if !run.high_scores.0.is_empty() {
            self.running = Maker::Climb;
            return self.climb.next(run).into();
        }
        if let Some(nodes) = self.valid_search.as_mut().and_then(|search| search.next(rng)) {
            self.running = Maker::ValidSearch;
            return edited(nodes, rng, run).into();
        }
        self.running = Maker::Chance;
        if self.valid_search.is_some() || self.watch.is_measuring() {
            return Next::RecordedRandom;
        }
        self.is_plain = self.neighbours.is_none();
        Next::Random
    }

    /// Keeps an edit from counting if it has given a case that had passed before.
    fn discount(&mut self, execution: &mut Execution) {
        if self.passed.len() >= MAX_REMEMBERED {
            self.passed.clear();
        }
        if matches!(execution.status, Status::Passed)
            && !self.passed.insert(fingerprint(&execution.recording))
        {
            execution.status = Status::Skipped;
        }
    }
}

/// The request for an edited case. Its holes are mostly filled with small values.
fn edited(nodes: Vec<Node>, rng: &mut Rng, run: &Run) -> Request {
    let cases = if rng.below(4) == 0 { run.plan.cases as usize } else { SMALL_CASES };
    let seed = run.plan.case(rng.below(cases) as u64);
    let seed = CaseSeed { run: rng.bits(), schedule_stats: run.schedule_stats, ..seed };
    let purpose = Purpose::Search(Origin::Generated(SearchMethod::Edited));
    let request = Request::new(Input { guide: Guide::Tree(nodes), seed }, Keep::Tree, purpose);
    Request { repeats: Repeats::Skip, ..request }
}
