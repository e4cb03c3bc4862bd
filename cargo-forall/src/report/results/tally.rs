//! Counts mutants and lines, and computes the scores that the reports show.

use std::collections::BTreeMap;
use std::fmt;

use super::{File, Mutant, Results, Status, Test, Verdict};
use crate::discover::Skip;

/// A count out of a total, such as killed mutants out of graded ones.
#[derive(Clone, Copy, Default)]
pub struct Ratio {
    pub part: usize,
    pub whole: usize,
}

impl Ratio {
    /// The ratio as a percentage, or `None` if the total is zero.
    pub fn percent(self) -> Option<f64> {
        (self.whole > 0).then(|| 100.0 * self.part as f64 / self.whole as f64)
    }

    /// The percentage rounded to the nearest, as the library shows a share of cases. It has enough
    /// decimals not to read as 0% or 100% unless it is exactly that.
    pub fn rounded(self) -> String {
        let Some(percent) = self.percent() else { return self.to_string() };
        let least = percent.min(100.0 - percent);
        let digits =
            (1..9).find(|&digits| least == 0.0 || least * 10f64.powi(digits) > 0.5).unwrap_or(9);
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

/// Shows the percentage with one decimal, rounded down so that 100% means all.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (1000 * self.part).checked_div(self.whole) {
            Some(permille) => f.pad(&format!("{}%", permille as f64 / 10.0)),
            None => f.pad("n/a"),
        }
    }
}

/// The coverage and the counts of mutants of some files.
pub struct Tally {
    /// The lines that a test ran, out of those on which a statement starts.
    pub lines: Ratio,
    /// The mutation score: killed mutants out of graded ones.
    pub score: Ratio,
    pub statuses: [(Status, usize); Status::ALL.len()],
    pub ungraded: BTreeMap<Ungraded, usize>,
}

/// A reason for which code is left out of the score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ungraded {
    NotCompiled,
    Skipped(Skip),
    /// The code could not be parsed. This counts pieces of code, since it has no mutants to count.
    Unparsed,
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
            let all = mutants.chain(file.unparsed.iter().map(|_| Ungraded::Unparsed));
            for reason in all {
                *ungraded.entry(reason).or_default() += 1;
            }
        }
        Self {
            ungraded,
            lines: files.iter().flat_map(|file| file.lines.values().copied()).collect(),
            score: statuses().filter(|status| status.is_graded()).map(Status::is_kill).collect(),
            statuses: Status::ALL
                .map(|status| (status, statuses().filter(|&other| other == status).count())),
        }
    }

    /// Whether no mutant was graded, although there is code that the user has neither skipped nor
    /// accepted. Such a run meets no `--min-score`.
    pub fn has_only_ungraded_code(&self) -> bool {
        self.score.whole == 0
            && self
                .ungraded
                .keys()
                .any(|reason| !matches!(reason, Ungraded::Skipped(Skip::Marked | Skip::Accepted)))
    }
}

/// The numbers of mutants that one test reaches and kills.
pub struct TestTally<'a> {
    pub test: &'a Test,
    pub reaches: usize,
    pub kills: usize,
    /// The number of mutants that this test kills and no other does.
    pub kills_alone: usize,
}

impl<'a> TestTally<'a> {
    /// The tally of each test, by its number.
    pub fn of_each(results: &'a Results) -> Vec<Self> {
        let blank = |test| Self { test, reaches: 0, kills: 0, kills_alone: 0 };
        let mut tallies: Vec<_> = results.tests.iter().map(blank).collect();
        for (_, mutant) in results.mutants() {
            for &test in &mutant.reached_by {
                tallies[test].reaches += 1;
            }
            for &test in &mutant.killed_by {
                tallies[test].kills += 1;
            }
            if let [test] = mutant.killed_by[..] {
                tallies[test].kills_alone += 1;
            }
        }
        tallies
    }
}
