//! Shrinks one failure, by running the shrinker's candidates against the property.

use std::rc::Rc;

use super::rerun::{OriginalFailure, Rerunner};
use crate::choice::Recording;
use crate::choice::schedule::switch_lists;
use crate::engine::case::annotations::Annotations;
use crate::engine::case::{Fault, Status};
use crate::engine::execute::{Execution, Purpose};
use crate::generate::{CaseSeed, MAX_SIZE, ScheduleStats};
use crate::platform::Instant;
use crate::report::{Cutoff, FailureMode, Rules};
use crate::shrink::{self, Candidate, CandidateResult, Shrunk};
use crate::source::{Guide, Input};

/// How many times shrinking may start again from another failing case. Two sequences of steps or
/// two schedules may reach the same failure with nothing in common, so that no edit turns the
/// longer into the shorter. A case with fewer preemptions than the best is shrunk even past this
/// limit.
const MAX_RESTARTS: usize = 4;
/// The number of random cases that are tried in search of another failing case to shrink.
const MAX_RESTART_CASES: u64 = 600;
/// A shrunk state-machine trace with at most this many steps is not worth a restart.
const SHORT_TRACE_STEPS: u64 = 3;
/// The number of shrink candidates for a livelock. It is small because each run of one takes
/// seconds.
const LIVELOCK_BUDGET: u64 = 30;

/// The result of shrinking one failure.
pub(super) struct Minimum {
    pub shrunk: Shrunk,
    /// How the shrunk case failed, or `None` if no shrink step was accepted.
    pub fault: Option<Fault>,
    /// The limit that ended shrinking early, if one did.
    pub cut_by: Option<Cutoff>,
    /// The number of steps that the shrunk case's state machines take.
    machine_steps: u64,
    /// The number of tasks and steps in the shrunk case's schedules.
    schedule_stats: ScheduleStats,
    preemptions: u64,
}

impl Minimum {
    /// The result for a failing `case` that is not to be shrunk.
    pub fn unchanged(case: &Execution) -> Self {
        let shrunk = Shrunk {
            recording: Rc::clone(&case.recording),
            steps: 0,
            was_cut_short: false,
            budget_left: 0,
        };
        let Annotations { schedule_stats, preemptions, .. } = case.annotations;
        Self {
            shrunk,
            fault: case.fault().cloned(),
            cut_by: None,
            machine_steps: 0,
            schedule_stats,
            preemptions,
        }
    }

    /// Whether this result is better than `other`: it has fewer preemptions, or as many and simpler
    /// choices.
    fn beats(&self, other: &Self) -> bool {
        let simplicity = || self.shrunk.recording.simplicity(&other.shrunk.recording);
        self.preemptions.cmp(&other.preemptions).then_with(simplicity).is_lt()
    }

    /// The input of the `index`th attempt to find another failing case to shrink: either this case
    /// with new random schedules, or a wholly random one. Returns `None` if this case is too simple
    /// for a restart to help.
    fn alternative_input(&self, original: &OriginalFailure, run: u64, index: u64) -> Option<Input> {
        let seed = CaseSeed { run, index, size: MAX_SIZE, schedule_stats: original.schedule_stats };
        let tree = &self.shrunk.recording;
        let lists = switch_lists(&self.shrunk.recording);
        if self.preemptions == 0 || lists.is_empty() || index % 4 == 3 {
            return (self.machine_steps > SHORT_TRACE_STEPS || self.preemptions > 0)
                .then(|| seed.into());
        }
        let mut nodes = tree.nodes.clone();
        lists.into_iter().filter_map(|list| tree.parent(list)).for_each(|at| nodes[at].make_hole());
        Some(Input {
            guide: Guide::Tree(nodes),
            seed: CaseSeed { schedule_stats: self.schedule_stats, ..seed },
        })
    }
}

/// Shrinks the failing case `start`. For state machines and schedules, it also shrinks a few other
/// failing cases, and returns the best result.
pub(super) fn minimize(
    rerunner: &mut Rerunner<'_>,
    original: &OriginalFailure,
    start: &Execution,
    deadline: Instant,
) -> Minimum {
    let most =
        if original.fault.mode == FailureMode::Livelock { LIVELOCK_BUDGET } else { u64::MAX };
    let budget = rerunner.options.shrink_budget.min(most);
    let mut best = shrink_from(rerunner, original, start, budget, &[], deadline);
    let mut budget = best.shrunk.budget_left;
    let mut minima = vec![Rc::clone(&best.shrunk.recording)];
    let mut restarts = 0;
    let is_cheap_to_rerun =
        matches!(original.fault.mode, FailureMode::Panic | FailureMode::Deadlock)
            && !original.is_race;
    for index in 0..MAX_RESTART_CASES {
        let input =
            best.alternative_input(original, rerunner.report.seed.rotate_left(32) ^ 1, index);
        let should_continue =
            is_cheap_to_rerun && budget > 0 && (restarts < MAX_RESTARTS || best.preemptions > 0);
        let Some(input) = input.filter(|_| should_continue && Instant::now() < deadline) else {
            break;
        };
        budget -= 1;
        let execution = rerunner.run_variant(original, input, Purpose::Vary);
        let is_promising =
            restarts < MAX_RESTARTS || execution.annotations.preemptions < best.preemptions;
        if is_promising && execution.fails_like(&original.fault) {
            let mut other = shrink_from(rerunner, original, &execution, budget, &minima, deadline);
            minima.push(Rc::clone(&other.shrunk.recording));
            budget = other.shrunk.budget_left;
            restarts += 1;
            if other.beats(&best) {
                other.shrunk.steps = best.shrunk.steps + 1;
                best = other;
            }
        }
    }
    best
}

/// Runs the shrinker once from `start`, for at most `budget` candidates, and until `deadline`. It
/// stops early on reaching one of `known_minima`, the results of earlier calls for this failure.
fn shrink_from(
    rerunner: &mut Rerunner<'_>,
    original: &OriginalFailure,
    start: &Execution,
    budget: u64,
    known_minima: &[Rc<Recording>],
    deadline: Instant,
) -> Minimum {
    let mut steps = 0;
    let mut last = None;
    let mut is_late = false;
    let shrunk = shrink::shrink(
        Rc::clone(&start.recording),
        budget,
        known_minima,
        &mut |Candidate { nodes, bound, pass }| {
            is_late = Instant::now() > deadline;
            if is_late {
                return CandidateResult::OutOfTime;
            }
            let purpose = Purpose::Shrink(bound.clone(), steps, pass.to_owned());
            let execution = rerunner.run_variant(original, Guide::Tree(nodes), purpose);
            match execution.status {
                Status::Passed | Status::Skipped => CandidateResult::Passes,
                Status::Failed(_) if !bound.admits(&execution.recording) => CandidateResult::Passes,
                Status::Failed(_) if execution.fails_like(&original.fault) => {
                    steps += 1;
                    CandidateResult::Fails(Rc::clone(&last.insert(execution).recording))
                }
                // A different failure hides whether the original one would have happened.
                Status::Failed(_) | Status::Rejected(_) => CandidateResult::Invalid,
            }
        },
    );
    let mut cut_by = shrunk.was_cut_short.then_some(Cutoff::Candidates);
    if is_late {
        cut_by = Some(Cutoff::Time);
    }
    let Annotations { ref rules, schedule_stats, preemptions, .. } =
        last.as_ref().unwrap_or(start).annotations;
    let machine_steps = rules.iter().map(Rules::steps).sum();
    let fault = last.and_then(|last| last.fault().cloned());
    Minimum { shrunk, fault, cut_by, machine_steps, schedule_stats, preemptions }
}
