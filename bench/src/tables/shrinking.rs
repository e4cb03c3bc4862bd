//! The `shrinking` table: how many runs shrink to the minimal counterexample, and how many
//! evaluations of the property they take.

use std::fmt;
use std::iter::Sum;

use forall_problems::shrinking::Row;

use crate::Result;
use crate::options::Options;

pub fn print(options: &Options) -> Result {
    let seeds = options.seeds.unwrap_or(100);
    println!(
        "Runs of {seeds} that end on the minimum (mean evaluations after the first failure).\n"
    );
    let measure = |row: &Row| {
        let score = row.score(seeds);
        Figures(score.minimal(), score.evaluations())
    };
    super::compare(options, "Problem", |library| (library.shrinking)(), |row| row.name, measure)
}

/// One cell of the table: the number of runs that reached the minimum, and the mean number of
/// evaluations.
#[derive(Clone, Copy)]
struct Figures(usize, f64);

impl Sum for Figures {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self(0, 0.0), |a, b| Self(a.0 + b.0, a.1 + b.1))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:.0})", self.0, self.1)
    }
}
