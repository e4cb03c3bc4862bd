//! Which test kills which mutant.

use std::collections::BTreeSet;

use crate::report::results::{File, Mutant};

/// The graded mutants of some files, against the tests that reach any of them.
pub struct Matrix<'a> {
    pub tests: Vec<usize>,
    pub rows: Vec<(&'a File, &'a Mutant)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Kills,
    Reaches,
    Misses,
}

impl<'a> Matrix<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let all = files.iter().flat_map(|file| file.mutants.iter().map(move |it| (file, it)));
        let rows: Vec<_> = all.filter(|(_, mutant)| mutant.status().is_graded()).collect();
        let tests: BTreeSet<_> = rows.iter().flat_map(|(_, it)| &it.reached_by).copied().collect();
        Self { tests: tests.into_iter().collect(), rows }
    }

    pub fn cells(&self, mutant: &Mutant) -> impl Iterator<Item = Cell> {
        self.tests.iter().map(|test| {
            match [&mutant.killed_by, &mutant.reached_by].map(|it| it.binary_search(test).is_ok()) {
                [true, _] => Cell::Kills,
                [_, true] => Cell::Reaches,
                _ => Cell::Misses,
            }
        })
    }
}
