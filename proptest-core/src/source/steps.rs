//! The choices of a state machine: a sequence of steps, each of which is an alternative among the
//! rules. The user's code runs between the steps, so the sequence is driven from outside.
//!
//! A step holds its rule's index among all rules, and not among those whose preconditions hold. It
//! thus keeps its meaning when an earlier step is deleted. A step whose rule may not run is
//! dropped.

use super::Source;
use super::sequence::OpenSequence;
use super::spans::{Checkpoint, Group};
use crate::choice::{Domain, Kind, Lengths};
use crate::generate::RuleBias;

/// The sequence of steps of a state machine that is running.
pub(crate) struct Steps {
    sequence: OpenSequence,
    bias: RuleBias,
    /// The start and the span of the step that is running, or `None` between steps.
    open: Option<(Checkpoint, Group)>,
}

impl Steps {
    /// The number of steps that have been taken.
    pub fn len(&self) -> usize {
        self.sequence.len
    }
}

impl Source {
    /// Opens a sequence of at most `max` steps, for a state machine that has this number of
    /// `rules`.
    pub(crate) fn begin_steps(&mut self, max: usize, rules: usize) -> Steps {
        let sequence = self.begin_sequence(Lengths { min: 0, max }, |random| random.steps(max));
        Steps { sequence, bias: self.random.rule_bias(rules), open: None }
    }

    /// Opens the next step, and returns the index of its rule, whose weight is not 0. Returns
    /// `None`, and closes the sequence, if no step is left or no rule may run.
    pub(crate) fn next_step(&mut self, steps: &mut Steps, weights: &[u32]) -> Option<usize> {
        while steps.sequence.len < steps.sequence.wanted {
            if weights.iter().all(|&weight| weight == 0) {
                self.prune();
                break;
            }
            let checkpoint = self.checkpoint();
            steps.open = Some((checkpoint, self.open_group("a step")));
            let domain = Domain::up_to(Kind::Pick, weights.len() - 1);
            let rule = self.open(&domain, |random| random.rule(weights, &steps.bias) as i128);
            if weights[rule] > 0 {
                Self::look_ahead(self, &checkpoint, &mut |source| {
                    weights[source.index(weights.len())] > 0
                });
                steps.bias.last = Some(rule);
                return Some(rule);
            }
            self.close_step(steps, false);
        }
        self.finish_sequence(&steps.sequence);
        None
    }

    /// Closes the step that is open. If it was not taken, its choices are rewound and the sequence
    /// gets shorter.
    pub(crate) fn close_step(&mut self, steps: &mut Steps, was_taken: bool) {
        let Some((checkpoint, group)) = steps.open.take() else { return };
        self.close();
        self.close_group(group);
        let sequence = &mut steps.sequence;
        if was_taken {
            sequence.len += 1;
        } else if !self.take_next_path(&checkpoint) {
            sequence.wanted = if self.prune() { sequence.len } else { sequence.wanted - 1 };
            self.rewind(&checkpoint);
        }
    }
}
