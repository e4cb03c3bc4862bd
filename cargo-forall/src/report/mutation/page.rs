//! `index.html`. Links, check boxes and style rules do the work, so it can be read where scripts are off.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::slice;

use askama::Template;

use super::matrix::{Cell, Matrix};
use super::words;
use crate::cli::mutator::Mutator;
use crate::report::results::{Diff, File, Mutant, Ratio, Results, Status, Tally, TestTally};
use crate::util::text::count;

/// How many of the tests that reach a survivor are named beside it.
const NAMED_TESTS: usize = 5;

#[derive(Template)]
#[template(path = "mutation.html")]
struct Page<'a> {
    results: &'a Results,
    tally: Tally,
    files: Vec<Listing<'a>>,
    tests: Vec<TestTally<'a>>,
    /// The survivors before and after each survivor, by their ids.
    neighbours: HashMap<usize, Vec<(&'static str, usize)>>,
}

struct Listing<'a> {
    file: &'a File,
    tally: Tally,
    lines: Vec<Line<'a>>,
    matrix: Option<Matrix<'a>>,
}

struct Line<'a> {
    text: &'a str,
    /// None if no statement starts on it.
    ran: Option<bool>,
    mutants: &'a [Mutant],
}

pub fn render(results: &Results) -> askama::Result<String> {
    let has_code = |file: &&File| !file.mutants.is_empty() || !file.lines.is_empty();
    let files = results.files.iter().filter(has_code).map(|file| Listing::new(results, file));
    let tally = Tally::of(&results.files);
    let tests = TestTally::of_each(results);
    Page { results, tally, files: files.collect(), tests, neighbours: neighbours(results) }.render()
}

fn neighbours(results: &Results) -> HashMap<usize, Vec<(&'static str, usize)>> {
    let survivors = results.mutants().filter(|it| it.1.status().is_survivor());
    let mut all = HashMap::<_, Vec<_>>::new();
    for pair in Vec::from_iter(survivors.map(|it| it.1.id)).windows(2) {
        all.entry(pair[0]).or_default().push(("Next", pair[1]));
        all.entry(pair[1]).or_default().push(("Previous", pair[0]));
    }
    all
}

impl Page<'_> {
    /// With their numbers. The weakest has the most survivors.
    fn weakest_first(&self) -> Vec<(usize, &Listing<'_>)> {
        let mut files = Vec::from_iter((1..).zip(&self.files));
        files.sort_by_key(|(_, it)| Reverse(it.tally.score.whole - it.tally.score.part));
        files
    }

    fn score_of(&self, mutator: &Mutator) -> Ratio {
        let own = self.results.mutants().filter(|(_, mutant)| mutant.mutator == *mutator);
        own.map(|(_, it)| it.status()).filter(|it| it.is_graded()).map(Status::is_kill).collect()
    }
}

impl<'a> Listing<'a> {
    fn new(results: &Results, file: &'a File) -> Self {
        let mut rest = &file.mutants[..];
        let line = |(number, text)| {
            let mutants;
            (mutants, rest) = rest.split_at(rest.partition_point(|it| it.start.line <= number));
            Line { text, ran: file.lines.get(&number).copied(), mutants }
        };
        let files = slice::from_ref(file);
        let matrix = results.scope.has_matrix.then(|| Matrix::of(files));
        Self {
            file,
            tally: Tally::of(files),
            lines: (1..).zip(file.text.lines()).map(line).collect(),
            matrix: matrix.filter(|matrix| !matrix.rows.is_empty()),
        }
    }

    fn first(&self, status: &Status) -> Option<&Mutant> {
        self.file.mutants.iter().find(|it| it.status() == *status)
    }

    fn first_survivor(&self) -> Option<&Mutant> {
        self.file.mutants.iter().find(|it| it.status().is_survivor())
    }
}

impl Line<'_> {
    fn class(&self) -> &'static str {
        match self.ran {
            Some(true) => "ran",
            Some(false) => "missed",
            None => "plain",
        }
    }
}

impl Status {
    fn class(self) -> String {
        self.to_string().replace(' ', "-")
    }
}
