//! Answers the shrinker's questions by running the property.

use std::rc::Rc;
use std::time::Instant;

use super::lab::{Lab, Suspect};
use crate::choice::schedule::switch_lists;
use crate::engine::case::marks::Marks;
use crate::engine::case::{Fault, Verdict};
use crate::engine::execute::{Execution, Purpose};
use crate::generate::{CaseSeed, MAX_SIZE, Pace};
use crate::report::{Cutoff, Manner, Rules};
use crate::shrink::{self, Candidate, Shrunk, Trial};
use crate::source::{Guide, Input};

/// Two traces of a state machine may reach one failure by ways that have nothing in common, and no
/// edit turns the longer into the shorter. So up to so many more are sought, in so many cases, and
/// shrunk too, unless the best has only so many steps. The same goes for schedules, and any with fewer
/// preemptions is shrunk besides.
const MORE_TRACES: usize = 4;
const MORE_CASES: u64 = 600;
const FEW_STEPS: u64 = 3;
/// Each run of a livelock takes seconds.
const LIVELOCK_BUDGET: u64 = 30;

pub(super) struct Minimum {
    pub shrunk: Shrunk,
    /// How it failed, unless it is where shrinking began.
    pub fault: Option<Fault>,
    pub cut_by: Option<Cutoff>,
    /// How many steps its state machines take.
    trace: u64,
    /// Of its schedules.
    pace: Pace,
    preemptions: u64,
}

impl Minimum {
    fn beats(&self, other: &Self) -> bool {
        let simplicity = || self.shrunk.recording.simplicity(&other.shrunk.recording);
        self.preemptions.cmp(&other.preemptions).then_with(simplicity).is_lt()
    }

    /// A case that may fail alike in another way, if there may be a much simpler one.
    fn another(&self, suspect: &Suspect, run: u64, index: u64) -> Option<Input> {
        let seed = CaseSeed { run, index, size: MAX_SIZE, pace: suspect.pace };
        let tree = &self.shrunk.recording;
        let lists = switch_lists(&self.shrunk.recording);
        if self.preemptions == 0 || lists.is_empty() || index % 4 == 3 {
            return (self.trace > FEW_STEPS || self.preemptions > 0).then(|| seed.into());
        }
        let mut nodes = tree.nodes.clone();
        lists.into_iter().filter_map(|list| tree.parent(list)).for_each(|at| nodes[at].make_hole());
        Some(Input { guide: Guide::Tree(nodes), seed: CaseSeed { pace: self.pace, ..seed } })
    }
}

pub(super) fn minimize(lab: &mut Lab<'_>, suspect: &Suspect, start: &Execution) -> Minimum {
    let most = if suspect.fault.manner == Manner::Livelock { LIVELOCK_BUDGET } else { u64::MAX };
    let mut best = descend(lab, suspect, start, lab.policy.shrink_budget.min(most));
    let mut budget = best.shrunk.budget_left;
    let mut traces = 0;
    let is_cheap =
        matches!(suspect.fault.manner, Manner::Panic | Manner::Deadlock) && !suspect.is_race;
    for index in 0..MORE_CASES {
        let input = best.another(suspect, lab.report.seed.rotate_left(32) ^ 1, index);
        let goes_on = is_cheap && budget > 0 && (traces < MORE_TRACES || best.preemptions > 0);
        let Some(input) = input.filter(|_| goes_on) else { break };
        budget -= 1;
        let execution = lab.try_near(suspect, input, Purpose::Vary);
        let is_promising = traces < MORE_TRACES || execution.marks.preemptions < best.preemptions;
        if is_promising && execution.fails_like(&suspect.fault) {
            let mut other = descend(lab, suspect, &execution, budget);
            (budget, traces) = (other.shrunk.budget_left, traces + 1);
            if other.beats(&best) {
                other.shrunk.steps = best.shrunk.steps + 1;
                best = other;
            }
        }
    }
    best
}

fn descend(lab: &mut Lab<'_>, suspect: &Suspect, start: &Execution, budget: u64) -> Minimum {
    let mut steps = 0;
    let mut last = None;
    let began = Instant::now();
    let time = lab.policy.shrink_time;
    let is_late = || time.is_some_and(|time| began.elapsed() > time);
    let mut shrunk =
        shrink::shrink(Rc::clone(&start.recording), budget, &mut |Candidate { nodes, bar }| {
            if is_late() {
                return Trial::Invalid;
            }
            let purpose = Purpose::Shrink(bar.clone(), steps);
            let execution = lab.try_near(suspect, Guide::Tree(nodes), purpose);
            match execution.verdict {
                Verdict::Passed | Verdict::Skipped => Trial::Passes,
                Verdict::Failed(_) if !bar.admits(&execution.recording) => Trial::Passes,
                Verdict::Failed(_) if execution.fails_like(&suspect.fault) => {
                    steps += 1;
                    Trial::Fails(Rc::clone(&last.insert(execution).recording))
                }
                // Another failure hides whether this one would have happened.
                Verdict::Failed(_) | Verdict::Rejected(_) => Trial::Invalid,
            }
        });
    let mut cut_by = shrunk.was_cut_short.then_some(Cutoff::Candidates);
    if is_late() {
        (shrunk.budget_left, cut_by) = (0, Some(Cutoff::Time));
    }
    let Marks { ref rules, pace, preemptions, .. } = last.as_ref().unwrap_or(start).marks;
    let trace = rules.iter().map(Rules::steps).sum();
    let fault = last.and_then(|last| last.fault().cloned());
    Minimum { shrunk, fault, cut_by, trace, pace, preemptions }
}
