//! The choices of a state machine: a sequence of alternatives, between which the user's code runs.
//!
//! A step names its rule among all of them, not among those that may run, so that it means the same
//! after an earlier step is deleted. One whose rule may not run is dropped.

use super::sequence::Filling;
use super::{Checkpoint, Group, Source};
use crate::choice::{Domain, Kind, Lengths};
use crate::generate::Habit;

pub(crate) struct Steps {
    filling: Filling,
    habit: Habit,
    open: Option<(Checkpoint, Group)>,
}

impl Steps {
    /// How many have been taken.
    pub fn len(&self) -> usize {
        self.filling.len
    }
}

impl Source {
    pub(crate) fn begin_steps(&mut self, max: usize, rules: usize) -> Steps {
        let filling = self.begin_sequence(Lengths { min: 0, max }, |random| random.steps(max));
        Steps { filling, habit: self.random.habit(rules), open: None }
    }

    /// Opens a step of a rule whose weight is not 0, or else ends the sequence.
    pub(crate) fn next_step(&mut self, steps: &mut Steps, weights: &[u32]) -> Option<usize> {
        while steps.filling.len < steps.filling.wanted {
            if weights.iter().all(|&weight| weight == 0) {
                self.prune();
                break;
            }
            let mark = self.mark();
            steps.open = Some((mark, self.open_group("a step")));
            let domain = Domain::up_to(Kind::Pick, weights.len() - 1);
            let rule = self.open(&domain, |random| random.rule(weights, &steps.habit) as i128);
            if weights[rule] > 0 {
                Self::look_past(self, &mark, &mut |source| {
                    weights[source.index(weights.len())] > 0
                });
                steps.habit.last = Some(rule);
                return Some(rule);
            }
            self.close_step(steps, false);
        }
        self.finish_sequence(&steps.filling);
        None
    }

    pub(crate) fn close_step(&mut self, steps: &mut Steps, was_taken: bool) {
        let Some((mark, group)) = steps.open.take() else { return };
        self.close();
        self.close_group(group);
        let filling = &mut steps.filling;
        if was_taken {
            filling.len += 1;
        } else if !self.walk_past(&mark) {
            filling.wanted = if self.prune() { filling.len } else { filling.wanted - 1 };
            self.rewind(&mark);
        }
    }
}
