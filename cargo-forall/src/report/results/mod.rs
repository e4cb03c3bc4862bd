//! The results of a mutation run, from which all its reports are made. `mutate` produces them, and
//! a shard saves them as JSON for `merge`.

pub mod accepted;
mod diff;
mod fingerprints;
mod shards;
mod tally;
mod verdict;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use forall_protocol::shard::Shard;
use serde::{Deserialize, Serialize};

pub use diff::Diff;
pub use fingerprints::Fingerprints;
pub use shards::{merge, shard_file_name};
pub use tally::{Ratio, Tally, TestTally, Ungraded};
pub use verdict::{Counterexample, Diagnosis, Kill, Retry, Status, Verdict};

use crate::cli::mutator::Mutator;
use crate::discover::Skip;
use crate::testing::outcome::TestName;
use crate::util::text::{Position, Text};

/// Everything that a mutation run found out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Results {
    pub title: String,
    pub scope: Scope,
    /// The files, options and variables on which the shards of one run must agree. It is empty for
    /// a whole run, and for a shard that has no mutants and so has built nothing.
    pub inputs: Fingerprints,
    /// The shard that the results cover, or `None` if they are those of a whole run.
    #[serde(with = "shards::as_text")]
    pub shard: Option<Shard>,
    /// All tests, in the order of their names. A test's number is its index here.
    pub tests: Vec<Test>,
    pub files: Vec<File>,
    /// The number of verdicts that came from the verdict cache.
    pub reused: usize,
    /// The reports of the properties that failed on the real code during a hunt.
    pub failures: Vec<String>,
    /// Whether Ctrl-C cut short the second try of the survivors, with `--more-cases` or `--hunt`.
    pub is_cut_short: bool,
}

/// The options and totals that all shards of one run must share.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// The version of this program.
    pub version: String,
    pub mutators: Vec<Mutator>,
    /// The number of mutants in all shards together.
    pub mutants: usize,
    pub has_matrix: bool,
    pub more_cases: Option<NonZeroU32>,
    /// The `min-score` of the settings, which `merge` applies unless it is given another.
    pub min_score: Option<f64>,
}

/// One of the tests that were run against the mutants.
#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub name: TestName,
    pub is_property: bool,
    /// Whether the test sometimes fails with no mutant on, in which case it kills none.
    pub is_flaky: bool,
}

/// A source file, with its line coverage and its mutants.
#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    /// The file's path from the root of the workspace.
    pub name: String,
    pub text: Text,
    /// For each line on which a statement starts, by its number, whether a test ran it.
    pub lines: BTreeMap<usize, bool>,
    /// The first line of each piece of code that could not be parsed, and so has no mutants.
    pub unparsed: Vec<usize>,
    /// The file's mutants, in the order of the text.
    pub mutants: Vec<Mutant>,
    /// The mutants that a filter or a shard has left out, if they share a description with one of
    /// `mutants`. They count in the names of survivors, which must be those of a whole run.
    pub left_out: Vec<Change>,
}

/// What a mutant changes, and where. The fields are those of [`Mutant`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub id: usize,
    pub start: Position,
    pub function_line: usize,
    pub description: String,
}

/// A mutant and its verdict.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mutant {
    /// The number of the mutant's hook, which is the same in all shards of one run.
    pub id: usize,
    pub mutator: Mutator,
    pub start: Position,
    pub end: Position,
    /// The line on which the function or constant around the mutant starts.
    pub function_line: usize,
    pub replacement: String,
    pub description: String,
    pub verdict: Verdict,
    /// The numbers of the tests that run the mutated code, in ascending order.
    pub reached_by: Vec<usize>,
    /// The numbers of the tests that kill the mutant, in ascending order. Without `--matrix`, only
    /// the first to fail is known.
    pub killed_by: Vec<usize>,
}

impl Results {
    /// Whether Ctrl-C kept the run from doing all of its work.
    pub fn is_partial(&self) -> bool {
        self.is_cut_short || self.untried() > 0
    }

    /// The number of mutants that were not tried because of Ctrl-C.
    pub fn untried(&self) -> usize {
        self.mutants()
            .filter(|(_, mutant)| matches!(mutant.verdict, Verdict::Skipped(Skip::Interrupted)))
            .count()
    }

    /// The mutants that survived, each with its file.
    pub fn survivors(&self) -> impl Iterator<Item = (&File, &Mutant)> {
        self.mutants().filter(|(_, mutant)| mutant.status().is_survivor())
    }

    /// All mutants, each with its file.
    pub fn mutants(&self) -> impl Iterator<Item = (&File, &Mutant)> {
        self.files.iter().flat_map(|file| file.mutants.iter().map(move |mutant| (file, mutant)))
    }
}

impl Mutant {
    pub fn change(&self) -> Change {
        let Self { id, start, function_line, ref description, .. } = *self;
        Change { id, start, function_line, description: description.clone() }
    }

    pub fn status(&self) -> Status {
        self.verdict.status()
    }
}
