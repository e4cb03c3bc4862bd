//! Counts, and the scores that follow from them.

use std::fmt;

use super::{File, Mutant, Results, Status, Test};

#[derive(Clone, Copy, Default)]
pub struct Ratio {
    pub part: usize,
    pub whole: usize,
}

impl Ratio {
    pub fn percent(self) -> Option<f64> {
        (self.whole > 0).then(|| 100.0 * self.part as f64 / self.whole as f64)
    }
}

impl FromIterator<bool> for Ratio {
    fn from_iter<T: IntoIterator<Item = bool>>(items: T) -> Self {
        let add = |Self { part, whole }, counts| Self {
            part: part + usize::from(counts),
            whole: whole + 1,
        };
        items.into_iter().fold(Self::default(), add)
    }
}

/// Rounds down, so that 100% means all.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (1000 * self.part).checked_div(self.whole) {
            Some(permille) => f.pad(&format!("{}%", permille as f64 / 10.0)),
            None => f.pad("n/a"),
        }
    }
}

/// The figures of some files.
pub struct Tally {
    pub lines: Ratio,
    pub score: Ratio,
    pub statuses: [(Status, usize); Status::ALL.len()],
}

impl Tally {
    pub fn of(files: &[File]) -> Self {
        let statuses = || files.iter().flat_map(|file| &file.mutants).map(Mutant::status);
        Self {
            lines: files.iter().flat_map(|file| file.lines.values().copied()).collect(),
            score: statuses().filter(|it| it.is_graded()).map(Status::is_kill).collect(),
            statuses: Status::ALL.map(|it| (it, statuses().filter(|&other| other == it).count())),
        }
    }
}

/// How many mutants one test deals with.
pub struct TestTally<'a> {
    pub test: &'a Test,
    pub reaches: usize,
    pub kills: usize,
    /// Those that no other test kills.
    pub kills_alone: usize,
}

impl<'a> TestTally<'a> {
    pub fn of_each(results: &'a Results) -> Vec<Self> {
        let blank = |test| Self { test, reaches: 0, kills: 0, kills_alone: 0 };
        let mut tallies: Vec<_> = results.tests.iter().map(blank).collect();
        for (_, mutant) in results.mutants() {
            mutant.reached_by.iter().for_each(|&test| tallies[test].reaches += 1);
            mutant.killed_by.iter().for_each(|&test| tallies[test].kills += 1);
            if let [test] = mutant.killed_by[..] {
                tallies[test].kills_alone += 1;
            }
        }
        tallies
    }
}
