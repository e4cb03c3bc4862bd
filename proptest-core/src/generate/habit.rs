//! How many steps a state machine takes, and of which rules.

use super::Random;

/// How one case leans among the rules.
pub(crate) struct Habit {
    /// A factor of each rule's weight. With some rules off, others get further.
    favour: Vec<u64>,
    rhythm: Rhythm,
    pub last: Option<usize>,
}

#[derive(Clone, Copy)]
enum Rhythm {
    Any,
    /// No rule twice in a row, which for many does nothing.
    Varied,
    /// Long runs of one rule, which fill a thing up and then drain it.
    Bursts,
}

const HABITS: [([u64; 4], Rhythm); 8] = [
    ([1, 1, 1, 1], Rhythm::Any),
    ([1, 1, 1, 1], Rhythm::Any),
    ([1, 1, 1, 1], Rhythm::Varied),
    ([1, 1, 1, 1], Rhythm::Bursts),
    ([0, 1, 1, 1], Rhythm::Varied),
    ([0, 1, 1, 1], Rhythm::Any),
    ([0, 0, 1, 1], Rhythm::Any),
    ([0, 1, 1, 4], Rhythm::Any),
];
/// The mean length of a burst.
const BURST: usize = 12;

impl Random {
    pub fn habit(&mut self, rules: usize) -> Habit {
        let (factors, rhythm) = HABITS[self.below(HABITS.len())];
        Habit { favour: (0..rules).map(|_| factors[self.below(4)]).collect(), rhythm, last: None }
    }

    /// A long run tries all its prefixes too, so only the first cases are short.
    pub fn steps(&mut self, max: usize) -> usize {
        match self.below(4) {
            _ if self.size < 5 => self.below(max.min(10) + 1),
            0 => self.below(max.saturating_add(1)),
            _ => max,
        }
    }

    pub fn rule(&mut self, weights: &[u32], habit: &Habit) -> usize {
        let avoided = match (habit.rhythm, habit.last) {
            (Rhythm::Bursts, Some(last)) if weights[last] > 0 && self.below(BURST) > 0 => {
                return last;
            }
            // Few rules would only take turns.
            (Rhythm::Varied, last) if weights.len() > 3 => last,
            _ => None,
        };
        let favour = |rule| if Some(rule) == avoided { 0 } else { habit.favour[rule] };
        let is_any_on = (0..weights.len()).any(|rule| weights[rule] > 0 && favour(rule) > 0);
        let odds =
            |rule: usize| u64::from(weights[rule]) * if is_any_on { favour(rule) } else { 1 };
        let mut rest = self.below((0..weights.len()).map(odds).sum::<u64>() as usize) as u64;
        let mut rule = 0;
        while rest >= odds(rule) {
            rest -= odds(rule);
            rule += 1;
        }
        rule
    }
}
