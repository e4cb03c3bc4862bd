//! Makes a value an exact or near copy of an earlier one of its type. Bugs often need two equal keys or
//! strings, which independent random choices would almost never give.

use std::ops::Range;

use super::Random;
use crate::choice::Log;

/// The most earlier values that are remembered for copying.
const MAX_REMEMBERED: usize = 16;

/// The values of the running case that later values may copy.
#[derive(Default)]
pub(crate) struct EarlierValues {
    /// True if the running case makes copies. Only one case in eight does, since it takes time to track
    /// where each value begins and ends.
    pub is_copying: bool,
    /// The type name of each remembered value, and the positions of its choices in the log.
    values: Vec<(&'static str, Range<usize>)>,
    /// The number of choices, counted from 1, until the one in which the planned copy differs from its
    /// original. It is 0 for an exact copy.
    differs_in: usize,
}

impl EarlierValues {
    /// Forgets all values, and sets whether the choices from here on make copies.
    #[inline(always)]
    pub(super) fn start(&mut self, is_copying: bool) {
        if self.is_copying {
            self.values.clear();
            self.differs_in = 0;
        }
        self.is_copying = is_copying;
    }

    /// Remembers that the log holds a value of the type `type_name` at the positions `choices`.
    pub fn remember(&mut self, type_name: &'static str, choices: Range<usize>) {
        // Integers, floats and characters have shapes of their own that repeat a single choice.
        if choices.end > choices.start + 1 {
            if self.values.len() == MAX_REMEMBERED {
                self.values.swap_remove(choices.start % MAX_REMEMBERED);
            }
            self.values.push((type_name, choices));
        }
    }

    /// Forgets the values that do not lie within the first `choices` of the log.
    pub(super) fn forget_after(&mut self, choices: usize) {
        self.values.retain(|(_, range)| range.end <= choices);
    }

    /// Counts one choice of a planned copy. Returns true if it is the choice that is to differ.
    pub(super) fn count_copied_choice(&mut self) -> bool {
        let differs = self.differs_in == 1;
        self.differs_in = self.differs_in.saturating_sub(1);
        differs
    }
}

impl Random {
    /// May plan the value that is about to be drawn as a copy of an earlier one with the same `type_name`.
    /// Returns true if the next choices are planned, whether by this call or an earlier one.
    pub fn plan_copy(&mut self, type_name: &'static str, log: &Log) -> bool {
        let remembered = self.earlier_values.values.len();
        if remembered == 0 || self.has_plan() || self.below(3) == 0 {
            return self.has_plan();
        }
        let split = self.below(remembered);
        let (before, after) = self.earlier_values.values.split_at(split);
        if let Some((_, choices)) = after.iter().chain(before).find(|value| value.0 == type_name)
            && log.len + choices.len() < self.length_budget.end
        {
            self.plan.extend_from_slice(&log.buffer[choices.clone()]);
            self.plan.reverse();
            self.earlier_values.differs_in = match self.below(4) {
                0 | 1 => 0,
                2 => 1,
                _ => 1 + self.below(self.plan.len()),
            };
        }
        self.has_plan()
    }
}
