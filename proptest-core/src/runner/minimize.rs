//! Answers the shrinker's questions by running the property.

use std::rc::Rc;

use super::fault::{Fault, Manner, Stop};
use super::job::{Detail, Job, Run};
use super::search::Search;
use super::watch::print_uncaptured;
use crate::choice::{CaseSeed, Input, MAX_SIZE};
use crate::report::Rules;
use crate::shrink::{self, Shrunk, Trial};

/// Two traces of a state machine may reach one failure by ways that have nothing in common, and no
/// edit turns the longer into the shorter. So up to so many more are sought, in so many cases, and
/// shrunk too, unless the best has only so many steps.
const MORE_TRACES: usize = 4;
const MORE_CASES: u64 = 600;
const FEW_STEPS: u64 = 3;

pub(super) struct Minimum {
    pub shrunk: Shrunk,
    /// The run in which it failed, unless it is where shrinking began.
    pub run: Option<Run>,
}

impl Search<'_> {
    pub(super) fn minimize(
        &mut self,
        start: &Run,
        fault: &Fault,
        example: Option<usize>,
    ) -> Minimum {
        let mut best = self.descend(start, fault, example, self.plan.shrink_budget);
        let (mut budget, mut traces) = (best.shrunk.budget_left, 0);
        for index in 0..MORE_CASES {
            let steps: u64 =
                best.run.as_ref().unwrap_or(start).marks.rules.iter().map(Rules::steps).sum();
            let is_worth_it =
                steps > FEW_STEPS && fault.manner == Manner::Body && !start.marks.is_race;
            if !is_worth_it || traces == MORE_TRACES || budget == 0 {
                break;
            }
            budget -= 1;
            let seed = CaseSeed { run: self.plan.seed.rotate_left(32) ^ 1, index, size: MAX_SIZE };
            let job = Job { example, ..Job::new(Input::Random(seed), Detail::Recording) };
            let run = self.subject.run(&"looking for another trace", job);
            if run.fault().is_some_and(|other| other.is_like(fault)) {
                let other = self.descend(&run, fault, example, budget);
                (budget, traces) = (other.shrunk.budget_left, traces + 1);
                if other.shrunk.recording.is_simpler_than(&best.shrunk.recording) {
                    let steps = best.shrunk.steps + 1;
                    best = Minimum {
                        shrunk: Shrunk { steps, ..other.shrunk },
                        run: other.run.or(Some(run)),
                    };
                }
            }
        }
        best
    }

    fn descend(
        &mut self,
        start: &Run,
        fault: &Fault,
        example: Option<usize>,
        budget: u64,
    ) -> Minimum {
        let (mut steps, mut tries, mut last) = (0, 0, None);
        let shrunk = shrink::shrink(Rc::clone(&start.recording), budget, &mut |candidate| {
            tries += 1;
            if let Some(progress) = &mut self.progress {
                progress.show(format_args!("shrinking, {steps} steps in {tries} tries"));
            }
            let (input, bar) = (Input::Script(candidate.nodes), candidate.bar);
            let job = Job { example, bar: Some(bar.clone()), ..Job::new(input, Detail::Recording) };
            let run = self.subject.run(&"shrinking", job);
            match &run.result {
                Err(Stop::Failed(other)) if other.is_like(fault) && bar.admits(&run.recording) => {
                    steps += 1;
                    if let Some(name) = &self.subject.verbose {
                        print_uncaptured(&format!(
                            "{name}: shrink step {steps}: that case fails too\n"
                        ));
                    }
                    Trial::Fails(Rc::clone(&last.insert(run).recording))
                }
                // Another failure hides whether this one would have happened.
                Err(Stop::Failed(_) | Stop::Rejected(_)) => Trial::Invalid,
                Ok(()) | Err(Stop::Skipped) => Trial::Passes,
            }
        });
        Minimum { shrunk, run: last }
    }
}
