//! Makes a value a copy, or a near copy, of an earlier one of its type: equal keys, equal strings.

use std::ops::Range;

use super::Random;
use crate::choice::Log;

/// How many earlier values are remembered.
const MEMORY: usize = 16;

#[derive(Default)]
pub(crate) struct Echo {
    pub is_on: bool,
    /// The type of each remembered value, and where its choices are in the log.
    values: Vec<(&'static str, Range<usize>)>,
    /// How many choices from now the copy strays from its original, counted from 1; 0 for never.
    strays_in: usize,
}

impl Echo {
    #[inline(always)]
    pub(super) fn start(&mut self, is_on: bool) {
        if self.is_on {
            self.values.clear();
            self.strays_in = 0;
        }
        self.is_on = is_on;
    }

    pub fn remember(&mut self, label: &'static str, choices: Range<usize>) {
        // A single choice is repeated by the shapes of its own kind.
        if choices.end > choices.start + 1 {
            if self.values.len() == MEMORY {
                self.values.swap_remove(choices.start % MEMORY);
            }
            self.values.push((label, choices));
        }
    }

    pub(super) fn forget_after(&mut self, choices: usize) {
        self.values.retain(|(_, range)| range.end <= choices);
    }

    pub(super) fn strays(&mut self) -> bool {
        let strays = self.strays_in == 1;
        self.strays_in = self.strays_in.saturating_sub(1);
        strays
    }
}

impl Random {
    /// May plan the value that starts now as a copy, and says whether there is a plan.
    pub fn plan_echo(&mut self, label: &'static str, log: &Log) -> bool {
        let remembered = self.echo.values.len();
        if remembered == 0 || !self.plan.is_empty() || self.below(3) == 0 {
            return self.has_plan();
        }
        let split = self.below(remembered);
        let (before, after) = self.echo.values.split_at(split);
        if let Some((_, choices)) = after.iter().chain(before).find(|value| value.0 == label)
            && log.len + choices.len() < self.room.end
        {
            self.plan.extend_from_slice(&log.buffer[choices.clone()]);
            self.plan.reverse();
            self.echo.strays_in = match self.below(4) {
                0 | 1 => 0,
                2 => 1,
                _ => 1 + self.below(self.plan.len()),
            };
        }
        self.has_plan()
    }
}
