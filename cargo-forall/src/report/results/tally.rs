//! Counts, and the scores that follow from them.

use std::collections::BTreeMap;
use std::fmt;

use super::{File, Mutant, Results, Status, Test, Verdict};
use crate::discover::Skip;

#[derive(Clone, Copy, Default)]
pub struct Ratio {
    pub part: usize,
    pub whole: usize,
}

impl Ratio {
    pub fn percent(self) -> Option<f64> {
        (self.whole > 0).then(|| 100.0 * self.part as f64 / self.whole as f64)
    }

    /// As the library shows a share of cases: with enough digits that some look like neither none nor all.
    pub fn rounded(self) -> String {
        let Some(percent) = self.percent() else { return self.to_string() };
        let least = percent.min(100.0 - percent);
        let digits = (1..9).find(|&it| least == 0.0 || least * 10f64.powi(it) > 0.5).unwrap_or(9);
        format!("{percent:.*}%", digits as usize)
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
    pub ungraded: BTreeMap<Ungraded, usize>,
}

/// Why code that could have bugs is not in the score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ungraded {
    NotCompiled,
    Skipped(Skip),
    /// These are places, not mutants.
    Unread,
}

impl Tally {
    pub fn of(files: &[File]) -> Self {
        let statuses = || files.iter().flat_map(|file| &file.mutants).map(Mutant::status);
        let mut ungraded = BTreeMap::new();
        for file in files {
            let mutants = file.mutants.iter().filter_map(|mutant| match mutant.verdict {
                Verdict::NotCompiled => Some(Ungraded::NotCompiled),
                Verdict::Skipped(skip) => Some(Ungraded::Skipped(skip)),
                _ => None,
            });
            let all = mutants.chain(file.unread.iter().map(|_| Ungraded::Unread));
            all.for_each(|reason| *ungraded.entry(reason).or_default() += 1);
        }
        Self {
            ungraded,
            lines: files.iter().flat_map(|file| file.lines.values().copied()).collect(),
            score: statuses().filter(|it| it.is_graded()).map(Status::is_kill).collect(),
            statuses: Status::ALL.map(|it| (it, statuses().filter(|&other| other == it).count())),
        }
    }

    /// Whether nothing was graded, though there is code that the user has not marked to be skipped.
    pub fn is_hollow(&self) -> bool {
        self.score.whole == 0
            && self
                .ungraded
                .keys()
                .any(|it| !matches!(it, Ungraded::Skipped(Skip::Marked | Skip::Accepted)))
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
