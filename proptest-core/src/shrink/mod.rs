//! The shrinker, which makes a failing case as simple as it can. `engine::triage` calls it for each
//! failure, and `Strategy::tree` for shrink trees.
//!
//! It knows only recordings, and never strategies or properties. It edits the best recording so
//! far, and asks an *oracle* to run the result. The oracle replays the edit through the real
//! strategies, and answers with the choices that they actually made.
//!
//! # Invariants
//!
//! - **The best recording always fails,** and is always one that the oracle returned. An edit
//!   itself is never kept, so an edit may be as wrong as it likes: at worst it wastes a run.
//! - **The best recording only gets strictly simpler,** by [`Recording::simplicity`]. That order
//!   has no endless descent, so shrinking ends. [`Shrinker::ask_past_allowance`], which every edit goes
//!   through, enforces both rules, and no pass can break them.
//! - **Shrinking is deterministic.** No pass uses randomness or the order of a hash map.
//! - **Every candidate is charged to a budget.** Once it is spent, all edits are refused without
//!   being run. On a large recording, [`patience`] also refuses the edits of a pass that has used
//!   up its allowance.
//!
//! # Adding a pass
//!
//! 1. Write `pub(super) fn my_pass(shrinker: &mut Shrinker<'_>, at: usize)` in the module where it
//!    fits, or in a new one that you declare below. It is called for each node index `at` of the
//!    best recording, so return at once unless that node is of interest. A pass that works on the
//!    whole recording returns unless `at` is 0.
//! 2. In it, take `let base = shrinker.snapshot()`, build a [`Draft`] from `base`, and offer it
//!    with [`Shrinker::accepts`], or with [`Shrinker::accepts_lighter`] if the edit is meant to
//!    remove choices. `base[at]` is a [`Node`], whose `kind()` tells a number from a sequence or an
//!    alternative. Once a draft is accepted, indices into `base` no longer apply to the best
//!    recording, so return or take a new snapshot. A loop that does not end by itself must check
//!    `shrinker.should_stop()`. `reorder::sort` is a short example.
//! 3. Add its path to [`CHEAP`], [`PAIRWISE`] or [`LAST_RESORT`], by how many candidates it makes.
//!    That path is also the name that `FORALL_VERBOSE=1` prints with each of its candidates.
//! 4. Add a test to `tests.rs` that runs the pass with `alone`, on a case that needs it. Write that
//!    case in the notation of saved cases, such as `[3 1 2]`, which `docs/failures.md` describes
//!    under "The format".
//! 5. Run `cargo test -p proptest-core --lib shrink`, and then `cargo test -p forall-problems`,
//!    which checks that every benchmark problem still reaches its minimum within its limit of
//!    evaluations.

mod columns;
mod delete;
mod equal_spans;
mod flat_draws;
mod float;
mod layout;
mod lower;
mod numbers;
mod patience;
mod reorder;
mod roles;
mod scan;
mod schedule;
mod search;
mod spans;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::rc::Rc;

use forall_protocol::wire;

use crate::choice::draft::Draft;
use crate::choice::{Node, Recording, fingerprint};
use patience::{Patience, Reach};

/// The number of candidates that shrinking may try, unless the user sets `max_shrink_iters`.
pub(crate) const BUDGET: u64 = 100_000;
/// A candidate costs one unit of the budget, plus one for every `NODES_PER_TRY` of its nodes, so
/// that shrinking a huge case also ends in reasonable time.
const NODES_PER_TRY: usize = 2000;

/// One way to simplify a recording.
#[derive(Clone, Copy)]
struct Pass {
    /// The path of the function `run`, for verbose output.
    name: &'static str,
    run: PassFn,
}

/// The function of a pass, which tries some edits at the given node index of the best recording.
type PassFn = fn(&mut Shrinker<'_>, usize);

/// Makes a slice of passes from the paths of their functions.
macro_rules! passes {
    ($($run:path),* $(,)?) => { &[$(Pass { name: stringify!($run), run: $run }),*] };
}

/// The passes that make few candidates for each node, and do most of the work. They alternate with
/// [`PAIRWISE`], since alone they could lower two related numbers in endless small steps.
const CHEAP: &[Pass] = passes![
    spans::earlier_alternative,
    flat_draws::lower_count,
    delete::truncate,
    spans::hoist,
    spans::reset,
    delete::chunks,
    columns::simplify,
    spans::reset_runs,
    lower::equal_values,
    lower::one_value,
];

/// The passes that change a node together with a few others. They alternate with [`CHEAP`].
const PAIRWISE: &[Pass] = passes![
    spans::switch_alternative,
    reorder::sort,
    numbers::shift,
    numbers::transfer,
    reorder::move_elements,
    flat_draws::delete_run,
];

/// The passes that make many candidates or seldom succeed. Each runs only when all before it are
/// stuck.
const LAST_RESORT: &[Pass] = passes![
    lower::cap_values,
    schedule::move_switches,
    reorder::swap,
    reorder::rename,
    delete::zipped_chunks,
    delete::reindex,
    numbers::merge_elements,
    spans::hoist_deep,
    equal_spans::simplify,
    flat_draws::lower_and_delete,
    flat_draws::delete_two_runs,
    flat_draws::delete_and_pad,
    flat_draws::exchange_runs,
    numbers::trade,
    scan::scan,
    lower::remaining_values,
];

/// An edited recording that the shrinker asks the oracle to run.
pub(crate) struct Candidate {
    pub nodes: Vec<Node>,
    pub bound: ShrinkBound,
    /// The name of the pass that made the edit.
    pub pass: &'static str,
}

/// How simple the choices that a candidate really makes must be for the shrinker to accept it. An
/// oracle can check this once the arguments are drawn, and skip the property's body if they are too
/// complex.
#[derive(Clone)]
pub(crate) struct ShrinkBound {
    /// The simplest failing recording so far.
    pub best: Rc<Recording>,
    pub goal: Goal,
}

wire! { struct ShrinkBound { best, goal } }

/// How a candidate has to compare with the best recording to be worth running.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// The candidate must have a lower weight. An edit that was meant to remove choices is of no
    /// use if it did not.
    Lighter,
    /// The candidate must be simpler, by weight or by the ranks of its values.
    Simpler,
    /// The candidate need not be simpler, since the shrink pass only wants to know whether the case
    /// fails.
    Probe,
}

wire! { enum Goal { Lighter, Simpler, Probe } }

impl ShrinkBound {
    /// Whether `recording` is simple enough to meet the goal.
    pub fn admits(&self, recording: &Recording) -> bool {
        match self.goal {
            Goal::Lighter => recording.weight < self.best.weight,
            Goal::Simpler => recording.is_simpler_than(&self.best),
            Goal::Probe => true,
        }
    }
}

/// What the oracle found when it ran a candidate.
pub(crate) enum CandidateResult {
    /// The case fails in the same way as the best one, and these are the choices that it made.
    Fails(Rc<Recording>),
    /// The case passes, or was not run because it is too complex for its bound.
    Passes,
    /// The case was rejected or failed in another way, which says nothing about similar candidates.
    Invalid,
    /// The case was not run, because the time for shrinking is up. The shrinker stops.
    OutOfTime,
}

/// The outcome of shrinking one failure.
pub(crate) struct Shrunk {
    /// The simplest failing recording that was found.
    pub recording: Rc<Recording>,
    /// The number of candidates that were accepted.
    pub steps: u64,
    pub budget_left: u64,
    /// True if the budget ran out, so that a simpler failing case may exist.
    pub was_cut_short: bool,
}

/// Shrinks the failing recording `start` until no pass makes progress or `budget` candidates are
/// used up. It also stops on reaching one of the `known_minima`. Those are the results of shrinking
/// other cases of the same failure, so the passes have already failed to simplify them.
pub(crate) fn shrink(
    start: Rc<Recording>,
    budget: u64,
    known_minima: &[Rc<Recording>],
    oracle: &mut dyn FnMut(Candidate) -> CandidateResult,
) -> Shrunk {
    let is_at_known_minimum = known_minima.contains(&start);
    let mut shrinker =
        Shrinker { known_minima, is_at_known_minimum, ..Shrinker::new(start, budget, oracle) };
    // If `budget` is 0, the passes run only to set `was_cut_short`, which their first candidate
    // does. A huge case is assumed to have a candidate, so the passes are skipped.
    shrinker.was_cut_short = budget == 0 && cost(shrinker.best.len()) > 1;
    if !shrinker.was_cut_short {
        shrinker.patience.reach = Reach::RareRoles;
        shrinker.patience.set_best(&shrinker.best);
    }
    // A large recording first gets one round that edits long lists but skips their elements.
    if shrinker.patience.is_large() {
        shrinker.run(CHEAP);
    }
    shrinker.patience.reach = Reach::AllRoles;
    loop {
        shrinker.patience.refill_if_due();
        let cheap_helped = shrinker.run(CHEAP);
        let pairwise_helped = shrinker.run(PAIRWISE);
        if !cheap_helped && !pairwise_helped && !shrinker.run_until_progress(LAST_RESORT) {
            break;
        }
    }
    Shrunk {
        recording: shrinker.best,
        steps: shrinker.steps,
        budget_left: if shrinker.was_cut_short { 0 } else { shrinker.budget },
        was_cut_short: shrinker.was_cut_short,
    }
}

/// The candidates that [`shrink`] would try if none of them failed. They are made lazily, for one
/// pass at one node at a time.
pub(crate) fn candidates(start: Rc<Recording>) -> impl Iterator<Item = Candidate> {
    let len = start.len();
    let passes = CHEAP.iter().chain(PAIRWISE).chain(LAST_RESORT);
    passes.flat_map(move |&pass| (0..len).map(move |at| (pass, at))).flat_map(move |(pass, at)| {
        let mut candidates = Vec::new();
        let mut oracle = |candidate| {
            candidates.push(candidate);
            CandidateResult::Passes
        };
        // The budget limits memory, since all candidates for this node are held at once.
        let budget = (1 << 20) / len as u64 + 32 * cost(len);
        Shrinker::new(Rc::clone(&start), budget, &mut oracle).run_at(pass, at);
        candidates
    })
}

/// The amount of budget that a candidate with this number of `nodes` uses.
fn cost(nodes: usize) -> u64 {
    1 + (nodes / NODES_PER_TRY) as u64
}

/// What the shrinker tells a pass about a draft that it offered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    /// The draft fails and has become the best recording. For [`Goal::Probe`], it only means that
    /// it fails.
    Accepted,
    /// The draft passes or is not simple enough, or it was not run: the budget, the time or the
    /// pass's allowance is used up, or the best recording is a known minimum.
    Refused,
    /// The draft is no valid case, so a search should try a neighbouring value instead.
    Invalid,
}

/// The state of shrinking one failure, through which passes read the best recording and offer
/// edits.
struct Shrinker<'a> {
    /// The simplest failing recording so far.
    best: Rc<Recording>,
    oracle: &'a mut dyn FnMut(Candidate) -> CandidateResult,
    /// Recordings that earlier shrinking ended on. Once `best` is one, all drafts are refused.
    known_minima: &'a [Rc<Recording>],
    /// Whether `best` is one of `known_minima`.
    is_at_known_minimum: bool,
    /// The answers for drafts that did not become the best, by fingerprint, so that none is run
    /// twice.
    tried: HashMap<(u64, Goal), Answer>,
    /// The name of the pass that is running.
    pass: &'static str,
    /// The names of the passes that have run. A pass's position here is its number for `patience`.
    known_passes: Vec<&'static str>,
    /// The position of the running pass in `known_passes`.
    pass_number: usize,
    patience: Patience,
    /// The number of times that `best` has been replaced.
    steps: u64,
    /// The number of candidates that may still be tried.
    budget: u64,
    /// True once a draft has been refused for lack of budget.
    was_cut_short: bool,
}

impl<'a> Shrinker<'a> {
    fn new(
        best: Rc<Recording>,
        budget: u64,
        oracle: &'a mut dyn FnMut(Candidate) -> CandidateResult,
    ) -> Self {
        Self {
            best,
            oracle,
            known_minima: &[],
            is_at_known_minimum: false,
            tried: HashMap::new(),
            pass: "",
            known_passes: Vec::new(),
            pass_number: 0,
            patience: Patience::default(),
            steps: 0,
            budget,
            was_cut_short: false,
        }
    }

    /// Runs each of `passes` at each node. Returns true if the best recording got simpler.
    fn run(&mut self, passes: &[Pass]) -> bool {
        let steps = self.steps;
        for &pass in passes {
            if !self.known_passes.contains(&pass.name) {
                self.known_passes.push(pass.name);
            }
            self.pass_number =
                self.known_passes.iter().take_while(|&&name| name != pass.name).count();
            // The recording gets shorter as the pass goes, so its length is read again each time.
            let mut at = 0;
            while at < self.best.nodes.len() && !self.is_finished() {
                if self.select_node(at) {
                    self.run_at(pass, at);
                }
                at += 1;
            }
        }
        self.steps > steps
    }

    /// Runs `passes` in order, and stops after the first that makes progress. Returns true if one
    /// did.
    fn run_until_progress(&mut self, passes: &[Pass]) -> bool {
        passes.iter().any(|&pass| self.run(&[pass]))
    }

    fn run_at(&mut self, pass: Pass, at: usize) {
        self.pass = pass.name;
        (pass.run)(self, at);
    }

    /// Charges the next candidates to the running pass's allowance for the node `at`. Returns false
    /// if the pass is to skip that node, as [`Patience::select_allowance`] decides. A pass that
    /// works on the whole recording calls this for each node that it edits.
    #[inline(always)]
    fn select_node(&mut self, at: usize) -> bool {
        self.patience.select_allowance(self.pass_number, at)
    }

    /// Whether further edits of the present node would be refused without being run.
    fn should_stop(&self) -> bool {
        self.is_finished() || self.patience.is_spent()
    }

    /// Whether all further edits would be refused without being run.
    fn is_finished(&self) -> bool {
        self.was_cut_short || self.is_at_known_minimum
    }

    /// Returns the best recording as it is now. A pass can keep making drafts from it after the
    /// best changes.
    fn snapshot(&self) -> Rc<Recording> {
        Rc::clone(&self.best)
    }

    /// Runs `draft`. If it fails and is simpler, makes it the best recording and returns true.
    fn accepts(&mut self, draft: Draft) -> bool {
        self.ask(draft, Goal::Simpler) == Answer::Accepted
    }

    /// Like [`accepts`](Self::accepts), but the draft is run only if it has a lower weight than the
    /// best.
    fn accepts_lighter(&mut self, draft: Draft) -> bool {
        self.ask(draft, Goal::Lighter) == Answer::Accepted
    }

    /// Charges a draft to the budget and has the oracle run it, unless it was tried before. If it
    /// fails and is simpler, the choices that it made become the best recording.
    fn ask(&mut self, draft: Draft, goal: Goal) -> Answer {
        if self.patience.is_spent() {
            Answer::Refused
        } else {
            self.ask_past_allowance(draft, goal)
        }
    }

    /// Like [`ask`](Self::ask), but runs the draft even if the pass's allowance is used up. It is
    /// for passes that limit their own candidates, and gain nothing unless they finish.
    fn ask_past_allowance(&mut self, Draft(nodes): Draft, goal: Goal) -> Answer {
        if self.is_at_known_minimum {
            return Answer::Refused;
        }
        let key = (fingerprint(&nodes), goal);
        let known = self.tried.get(&key).copied();
        // A draft that was tried before is free, unless it is so large that making it takes time.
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
        self.patience.charge();
        let bound = ShrinkBound { best: self.snapshot(), goal };
        let answer = match (self.oracle)(Candidate { nodes, bound, pass: self.pass }) {
            CandidateResult::Fails(recording) if recording.is_simpler_than(&self.best) => {
                self.patience.set_best(&recording);
                self.is_at_known_minimum = self.known_minima.contains(&recording);
                self.best = recording;
                self.steps += 1;
                return Answer::Accepted;
            }
            CandidateResult::Fails(_) if goal == Goal::Probe => Answer::Accepted,
            CandidateResult::Invalid => Answer::Invalid,
            CandidateResult::OutOfTime => {
                self.budget = 0;
                Answer::Refused
            }
            _ => Answer::Refused,
        };
        self.tried.insert(key, answer);
        answer
    }
}
