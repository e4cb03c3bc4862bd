//! How each property is doing, and whose turn it is.

use std::time::Duration;

use super::protocol::{Status, Stint};
use crate::report::fuzzing::{FuzzedProperty, State};

/// The bounds of a property's first turn, and the longest of any. Each turn is a new process, which first
/// runs the corpus, so later ones are longer.
const FIRST_TURN: [Duration; 2] = [Duration::from_millis(10), Duration::from_secs(2)];
const LONGEST_TURN: Duration = Duration::from_secs(60);
/// A property that keeps finding things gets up to so many times the share of one that has stalled.
const FAVOUR: u32 = 8;

pub struct Board {
    pub rows: Vec<Row>,
    /// The time of all jobs together, if it is limited.
    budget: Option<Duration>,
}

#[derive(Default)]
pub struct Row {
    pub searched: FuzzedProperty,
    turns: u64,
    /// The lengths of the turns that are under way.
    pub pending: Duration,
    /// The turn that is looking into a failure.
    pub inquest: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Turn {
    pub row: usize,
    pub stint: Stint,
}

impl Row {
    pub fn is_open(&self) -> bool {
        self.searched.state == State::Passing && self.inquest.is_none()
    }

    /// Adds what a turn has done between two of its statuses, which were so far apart.
    pub fn advance(&mut self, old: Status, new: Status, time: Duration) {
        let it = &mut self.searched;
        (it.cases, it.valid) = (it.cases + new.cases - old.cases, it.valid + new.valid - old.valid);
        (it.time, it.kept) = (it.time + time, new.kept);
        if new.finds > old.finds {
            it.last_find = it.time;
        }
        if new.edges > it.edges() {
            it.growth.push((it.time, new.edges));
        }
    }

    /// The time that it has had in vain, and a little of the rest, lest the others starve.
    fn debt(&self) -> Duration {
        let FuzzedProperty { time, last_find, .. } = self.searched;
        time - last_find + last_find / FAVOUR + self.pending
    }
}

impl Board {
    pub fn new(properties: impl Iterator<Item = FuzzedProperty>, budget: Option<Duration>) -> Self {
        Self {
            rows: properties.map(|searched| Row { searched, ..Row::default() }).collect(),
            budget,
        }
    }

    /// For a job with so much time `left`. Each property has one turn, even if there is none.
    pub fn next_turn(&mut self, left: Duration, worth: impl Fn(usize) -> f64) -> Option<Turn> {
        let open = || self.rows.iter().enumerate().filter(|(_, row)| row.is_open());
        let share = self.budget.unwrap_or(Duration::MAX) / open().count().max(1) as u32;
        let is_due = |(_, row): &(_, &Row)| row.turns == 0 || left >= FIRST_TURN[0];
        let (index, _) = open()
            .filter(is_due)
            .min_by_key(|&(index, row)| (row.turns > 0, row.debt().div_f64(worth(index))))?;
        let row = &mut self.rows[index];
        let first = (share / 4).clamp(FIRST_TURN[0], FIRST_TURN[1]);
        let length = (2 * row.searched.time).min(share).clamp(first, LONGEST_TURN);
        // Another test's slow start is not to take the first turn away.
        let left = if row.turns == 0 { left.max(first) } else { left };
        let [length, longest] = [length, share].map(|it| it.min(left).max(FIRST_TURN[0]));
        let stint = Stint { nth: row.turns, length, longest: longest.max(length) };
        (row.turns, row.pending) = (row.turns + 1, row.pending + length);
        Some(Turn { row: index, stint })
    }

    pub fn end(&mut self, turn: Turn) -> &mut Row {
        let row = &mut self.rows[turn.row];
        row.pending -= turn.stint.length;
        row.inquest.take_if(|nth| *nth == turn.stint.nth);
        row
    }
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    /// The time that each property gets, if those that are `fruitful` find something in every turn.
    fn shares(fruitful: &[bool], budget: Duration, worth: fn(usize) -> f64) -> Vec<Duration> {
        let mut board =
            Board::new(fruitful.iter().map(|_| FuzzedProperty::default()), Some(budget));
        let mut left = budget;
        while let Some(turn) = board.next_turn(left, worth) {
            let status = Status { finds: fruitful[turn.row].into(), ..Status::default() };
            board.end(turn).advance(Status::default(), status, turn.stint.length);
            left = left.saturating_sub(turn.stint.length);
        }
        board.rows.iter().map(|row| row.searched.time).collect()
    }

    #[test]
    fn each_property_has_a_turn_and_the_budget_is_spent() {
        let inputs = (vec(any::<bool>(), 1..40), 1..600_000u64);
        let report = Runner::new().seed(1).check(inputs, |(fruitful, millis)| {
            let budget = Duration::from_millis(millis);
            let shares = shares(&fruitful, budget, |_| 1.0);
            assert!(shares.iter().all(|share| !share.is_zero()));
            shares.iter().sum::<Duration>().abs_diff(budget) <= FIRST_TURN[0] * shares.len() as u32
        });
        report.assert_passed();
    }

    #[test]
    fn time_is_shared_by_worth() {
        let shares = shares(&[false; 2], Duration::from_secs(3600), |row| [1.0, 3.0][row]);
        assert!((2.7..3.3).contains(&shares[1].div_duration_f64(shares[0])), "{shares:?}");
    }

    #[test]
    fn time_goes_to_those_that_make_progress() {
        let shares = shares(&[false, true, false, false], Duration::from_secs(600), |_| 1.0);
        assert!(shares[1] > 4 * shares[0] && shares[0] > Duration::from_secs(10), "{shares:?}");
    }
}
