//! The choices of a state machine: a sequence of alternatives, between which the user's code runs.
//!
//! A step names its rule among all of them, not among those that may run, so that it means the same
//! after an earlier step is deleted. One whose rule may not run is dropped.

use super::random::Random;
use super::sequence::Progress;
use super::source::{Group, Mark};
use super::{Domain, Kind, Lengths, Source};

pub(crate) struct Steps {
    progress: Progress,
    /// A factor of each rule's weight in this case. With some rules off, others get further.
    favour: Vec<u64>,
    open: Option<(Mark, Group)>,
}

impl Steps {
    /// How many have been taken.
    pub fn len(&self) -> usize {
        self.progress.len
    }
}

impl Source {
    pub(crate) fn begin_steps(&mut self, max: usize, rules: usize) -> Steps {
        let progress = self.begin_sequence(Lengths { min: 0, max }, |random| random.steps(max));
        let factors =
            [[1; 4], [1; 4], [0, 1, 1, 1], [0, 0, 1, 1], [0, 1, 1, 4]][self.random.below(5)];
        let favour = (0..rules).map(|_| factors[self.random.below(4)]).collect();
        Steps { progress, favour, open: None }
    }

    /// Opens a step of a rule whose weight is not 0, or else ends the sequence.
    pub(crate) fn next_step(&mut self, steps: &mut Steps, weights: &[u32]) -> Option<usize> {
        while steps.progress.len < steps.progress.wanted {
            if weights.iter().all(|&weight| weight == 0) {
                self.prunes();
                break;
            }
            steps.open = Some((self.mark(), self.open_group("a step")));
            let domain = Domain::up_to(Kind::Pick, weights.len() - 1);
            let rule = self.open(&domain, |random| random.rule(weights, &steps.favour) as i128);
            if weights[rule] > 0 {
                return Some(rule);
            }
            self.close_step(steps, false);
        }
        self.finish_sequence(&steps.progress);
        None
    }

    pub(crate) fn close_step(&mut self, steps: &mut Steps, was_taken: bool) {
        let Some((mark, group)) = steps.open.take() else { return };
        self.close();
        self.close_group(group);
        let progress = &mut steps.progress;
        if was_taken {
            progress.len += 1;
        } else {
            progress.wanted = if self.prunes() { progress.len } else { progress.wanted - 1 };
            self.rewind(&mark);
        }
    }
}

impl Random {
    /// A long run tries all its prefixes too, so only the first cases are short.
    fn steps(&mut self, max: usize) -> usize {
        match self.below(4) {
            _ if self.size < 5 => self.below(max.min(10) + 1),
            0 => self.below(max.saturating_add(1)),
            _ => max,
        }
    }

    fn rule(&mut self, weights: &[u32], favour: &[u64]) -> usize {
        let is_any_on =
            weights.iter().zip(favour).any(|(&weight, &favour)| weight > 0 && favour > 0);
        let odds =
            |rule: usize| u64::from(weights[rule]) * if is_any_on { favour[rule] } else { 1 };
        let mut rest = self.below((0..weights.len()).map(odds).sum::<u64>() as usize) as u64;
        let mut rule = 0;
        while rest >= odds(rule) {
            rest -= odds(rule);
            rule += 1;
        }
        rule
    }
}
