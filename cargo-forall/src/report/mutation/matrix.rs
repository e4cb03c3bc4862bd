//! The table of which test kills which mutant, which the terminal and the HTML page show for
//! `--matrix`.

use std::collections::BTreeSet;

use crate::report::results::{File, Mutant};

/// A table with a row for each graded mutant of some files, and a column for each test that reaches
/// one of them.
pub struct Matrix<'a> {
    /// The number of the test in each column.
    pub tests: Vec<usize>,
    pub rows: Vec<(&'a File, &'a Mutant)>,
}

/// What one test does with one mutant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Kills,
    /// The test runs the mutated code, and passes.
    Reaches,
    /// The test does not run the mutated code.
    Misses,
}

impl<'a> Matrix<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let all =
            files.iter().flat_map(|file| file.mutants.iter().map(move |mutant| (file, mutant)));
        let rows: Vec<_> = all.filter(|(_, mutant)| mutant.status().is_graded()).collect();
        let tests: BTreeSet<_> =
            rows.iter().flat_map(|(_, mutant)| &mutant.reached_by).copied().collect();
        Self { tests: tests.into_iter().collect(), rows }
    }

    /// The cells of a mutant's row, one for each column.
    pub fn cells(&self, mutant: &Mutant) -> impl Iterator<Item = Cell> {
        self.tests.iter().map(|test| {
            match [&mutant.killed_by, &mutant.reached_by]
                .map(|tests| tests.binary_search(test).is_ok())
            {
                [true, _] => Cell::Kills,
                [_, true] => Cell::Reaches,
                _ => Cell::Misses,
            }
        })
    }
}
