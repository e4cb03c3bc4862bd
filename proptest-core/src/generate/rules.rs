//! The random choices of a state machine: how many steps it takes, and which rule each step runs.

use super::Random;
use super::bits::weighted_index;

/// How one case favours some rules of a state machine over others.
pub(crate) struct RuleBias {
    /// The factor by which each rule's weight is multiplied. A factor of 0 turns a rule off, which lets
    /// the others get further: a queue grows long only while nothing pops it.
    factors: Vec<u32>,
    repetition: Repetition,
    /// The rule of the previous step, or `None` before the first step.
    pub last: Option<usize>,
}

/// How the rule of a step depends on the rule of the step before it.
#[derive(Clone, Copy)]
enum Repetition {
    Independent,
    /// No rule runs twice in a row, since for many rules the second run does nothing.
    Avoided,
    /// One rule runs many times in a row, so that a structure is filled up and then drained.
    Bursts,
}

/// The equally likely kinds of bias: four factors, of which each rule gets one at random, and a repetition.
const BIASES: [([u32; 4], Repetition); 8] = [
    ([1, 1, 1, 1], Repetition::Independent),
    ([1, 1, 1, 1], Repetition::Independent),
    ([1, 1, 1, 1], Repetition::Avoided),
    ([1, 1, 1, 1], Repetition::Bursts),
    ([0, 1, 1, 1], Repetition::Avoided),
    ([0, 1, 1, 1], Repetition::Independent),
    ([0, 0, 1, 1], Repetition::Independent),
    ([0, 1, 1, 4], Repetition::Independent),
];

/// The mean number of times in a row that a rule runs, in a case with [`Repetition::Bursts`].
const MEAN_BURST: usize = 12;

impl Random {
    /// Draws the bias of a case for a state machine that has this number of `rules`.
    pub fn rule_bias(&mut self, rules: usize) -> RuleBias {
        let (factors, repetition) = BIASES[self.below(BIASES.len())];
        let factors = (0..rules).map(|_| factors[self.below(4)]).collect();
        RuleBias { factors, repetition, last: None }
    }

    /// Draws the number of steps that a state machine takes, up to `max`. A long sequence of steps also
    /// tests all of its prefixes, so most cases take `max`, and only the first cases of a run are short.
    pub fn steps(&mut self, max: usize) -> usize {
        match self.below(4) {
            _ if self.seed.size < 5 => self.below(max.min(10) + 1),
            0 => self.below(max.saturating_add(1)),
            _ => max,
        }
    }

    /// Draws the index of the next step's rule. A rule of weight 0 is never drawn, and at least one of
    /// `weights` must be positive.
    pub fn rule(&mut self, weights: &[u32], bias: &RuleBias) -> usize {
        let avoided = match (bias.repetition, bias.last) {
            (Repetition::Bursts, Some(last)) if weights[last] > 0 && self.below(MEAN_BURST) > 0 => {
                return last;
            }
            // With only a few rules, avoiding repeats would leave too few orders.
            (Repetition::Avoided, last) if weights.len() > 3 => last,
            _ => None,
        };
        let factor = |rule| if Some(rule) == avoided { 0 } else { bias.factors[rule] };
        let weight = |rule: usize| weights[rule].saturating_mul(factor(rule));
        let biased = Vec::from_iter((0..weights.len()).map(weight));
        let is_any_on = biased.iter().any(|&weight| weight > 0);
        weighted_index(self.rng.bits(), if is_any_on { &biased } else { weights })
    }
}
