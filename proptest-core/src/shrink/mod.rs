//! The one shrinker. It edits a recording, asks an oracle to run the result, and keeps what still
//! fails and is strictly simpler. It knows recordings, never strategies or properties.

mod delete;
mod descend;
mod float;
mod layout;
mod loose;
mod lower;
mod numbers;
mod reorder;
mod retime;
mod scan;
mod spans;
#[cfg(test)]
mod tests;
mod twins;

use std::collections::HashMap;
use std::rc::Rc;

use forall_protocol::wire;

use crate::choice::draft::Draft;
use crate::choice::{Node, Recording, fingerprint};

/// How many candidates are tried by default.
pub(crate) const BUDGET: u64 = 100_000;
/// A candidate counts once more for each so many of its nodes, so that huge ones end in time too.
const NODES_PER_TRY: usize = 2000;

/// Tries some edits at one node of the best recording.
type Pass = fn(&mut Shrinker<'_>, usize);

/// A tier runs only when those before it are stuck, except that the first two take turns: alone,
/// the first could lower two related numbers in endless small steps.
const TIERS: [&[Pass]; 3] = [
    &[
        spans::leave_arm,
        delete::truncate,
        spans::hoist,
        spans::reset,
        delete::thin,
        spans::reset_runs,
        lower::equal_values,
        lower::one_value,
    ],
    &[
        spans::switch_alternative,
        reorder::sort,
        numbers::shift,
        numbers::transfer,
        reorder::move_elements,
        loose::delete_run,
    ],
    &[
        retime::retime,
        reorder::swap,
        reorder::rename,
        delete::reindex,
        numbers::absorb,
        spans::hoist_deep,
        twins::simplify,
        loose::lower_and_delete,
        loose::delete_two_runs,
        loose::delete_and_pad,
        loose::exchange_runs,
        numbers::trade,
        scan::scan,
    ],
];

/// Edited choices for the oracle to run.
pub(crate) struct Candidate {
    pub nodes: Vec<Node>,
    pub bound: ShrinkBound,
}

/// What the choices that a candidate really consumes must beat. An oracle that knows them before
/// the property's body runs can spare that run.
#[derive(Clone)]
pub(crate) struct ShrinkBound {
    pub best: Rc<Recording>,
    pub goal: Goal,
}

wire! { struct ShrinkBound { best, goal } }

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// An edit that was meant to remove choices is of no interest if it did not.
    Lighter,
    Simpler,
    /// Only to learn whether the case fails.
    Probe,
}

wire! { enum Goal { Lighter, Simpler, Probe } }

impl ShrinkBound {
    pub fn admits(&self, recording: &Recording) -> bool {
        match self.goal {
            Goal::Lighter => recording.weight < self.best.weight,
            Goal::Simpler => recording.is_simpler_than(&self.best),
            Goal::Probe => true,
        }
    }
}

/// An oracle's answer.
pub(crate) enum CandidateResult {
    /// The case fails as the best one does, having consumed these choices.
    Fails(Rc<Recording>),
    Passes,
    /// The case was rejected, which says nothing of its neighbours.
    Invalid,
}

pub(crate) struct Shrunk {
    pub recording: Rc<Recording>,
    pub steps: u64,
    pub budget_left: u64,
    /// Whether the budget ran out, so that a simpler failure may exist.
    pub was_cut_short: bool,
}

pub(crate) fn shrink(
    start: Rc<Recording>,
    budget: u64,
    oracle: &mut dyn FnMut(Candidate) -> CandidateResult,
) -> Shrunk {
    let mut shrinker = Shrinker::new(start, budget, oracle);
    let [cheap, pairwise, last_resort] = TIERS;
    while shrinker.run(cheap) | shrinker.run(pairwise)
        || last_resort.iter().any(|&pass| shrinker.run(&[pass]))
    {}
    Shrunk {
        recording: shrinker.best,
        steps: shrinker.steps,
        budget_left: if shrinker.was_cut_short { 0 } else { shrinker.budget },
        was_cut_short: shrinker.was_cut_short,
    }
}

/// The candidates that [`shrink`] would try if none of them failed, made one step at a time.
pub(crate) fn candidates(start: Rc<Recording>) -> impl Iterator<Item = Candidate> {
    let len = start.len();
    let steps =
        TIERS.into_iter().flatten().flat_map(move |pass| (0..len).map(move |at| (pass, at)));
    steps.flat_map(move |(pass, at)| {
        let mut candidates = Vec::new();
        let mut oracle = |candidate| {
            candidates.push(candidate);
            CandidateResult::Passes
        };
        // A step's candidates are all in memory at once.
        let budget = (1 << 20) / start.len() as u64 + 32 * cost(start.len());
        pass(&mut Shrinker::new(Rc::clone(&start), budget, &mut oracle), at);
        candidates
    })
}

fn cost(nodes: usize) -> u64 {
    1 + (nodes / NODES_PER_TRY) as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accepted,
    Refused,
    Invalid,
}

struct Shrinker<'a> {
    best: Rc<Recording>,
    oracle: &'a mut dyn FnMut(Candidate) -> CandidateResult,
    tried: HashMap<(u64, Goal), Answer>,
    steps: u64,
    budget: u64,
    was_cut_short: bool,
}

impl<'a> Shrinker<'a> {
    fn new(
        best: Rc<Recording>,
        budget: u64,
        oracle: &'a mut dyn FnMut(Candidate) -> CandidateResult,
    ) -> Self {
        Self { best, oracle, tried: HashMap::new(), steps: 0, budget, was_cut_short: false }
    }

    /// Runs each pass at each node, and says whether any got further.
    fn run(&mut self, passes: &[Pass]) -> bool {
        let steps = self.steps;
        for pass in passes {
            let mut at = 0;
            while at < self.best.len() && !self.was_cut_short {
                pass(self, at);
                at += 1;
            }
        }
        self.steps > steps
    }

    /// The best recording as it is now, to make drafts from while it changes.
    #[inline(always)]
    fn snapshot(&self) -> Rc<Recording> {
        Rc::clone(&self.best)
    }

    fn accepts(&mut self, draft: Draft) -> bool {
        self.ask(draft, Goal::Simpler) == Answer::Accepted
    }

    fn accepts_lighter(&mut self, draft: Draft) -> bool {
        self.ask(draft, Goal::Lighter) == Answer::Accepted
    }

    fn ask(&mut self, Draft(nodes): Draft, goal: Goal) -> Answer {
        let key = (fingerprint(&nodes), goal);
        // Making a draft is work even if it is known, when it is huge.
        let known = self.tried.get(&key).copied();
        match self.budget.checked_sub(cost(nodes.len()) - u64::from(known.is_some())) {
            Some(rest) if !self.was_cut_short => self.budget = rest,
            _ => {
                self.was_cut_short = true;
                return Answer::Refused;
            }
        }
        if let Some(answer) = known {
            return answer;
        }
        let best = self.snapshot();
        let bound = ShrinkBound { best, goal };
        let answer = match (self.oracle)(Candidate { nodes, bound }) {
            CandidateResult::Fails(recording) if recording.is_simpler_than(&self.best) => {
                self.best = recording;
                self.steps += 1;
                return Answer::Accepted;
            }
            CandidateResult::Fails(_) if goal == Goal::Probe => Answer::Accepted,
            CandidateResult::Invalid => Answer::Invalid,
            _ => Answer::Refused,
        };
        self.tried.insert(key, answer);
        answer
    }
}
