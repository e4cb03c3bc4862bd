//! What a run found out. A shard's file is this, as JSON.

pub mod accepted;
mod diff;
mod shards;
mod tally;
mod verdict;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use forall_protocol::shard::Shard;
use serde::{Deserialize, Serialize};

pub use diff::Diff;
pub use shards::{merge, shard_file_name};
pub use tally::{Ratio, Tally, TestTally, Ungraded};
pub use verdict::{Counterexample, Diagnosis, Evidence, Kill, Retry, Status, Verdict};

use crate::cli::mutator::Mutator;
use crate::discover::Skip;
use crate::testing::outcome::TestName;
use crate::util::text::{Position, Text};

#[derive(Clone, Serialize, Deserialize)]
pub struct Results {
    pub title: String,
    pub scope: Scope,
    #[serde(with = "shards::as_text")]
    pub shard: Option<Shard>,
    /// In the order of their names. Elsewhere, a test is given by its place here.
    pub tests: Vec<Test>,
    pub files: Vec<File>,
    /// How many verdicts were taken from the record of an earlier run.
    pub reused: usize,
    /// The reports of the properties that a hunt has made fail on the real code.
    pub failures: Vec<String>,
    /// Whether an interruption has ended the second try of the survivors.
    pub is_cut_short: bool,
}

/// What all shards of one run have in common.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub version: String,
    pub mutators: Vec<Mutator>,
    pub mutants: usize,
    pub has_matrix: bool,
    pub more_cases: Option<NonZeroU32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub name: TestName,
    pub is_property: bool,
    /// It fails now and then with no mutant on, so it kills none.
    pub is_flaky: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: Text,
    /// The lines on which a statement starts, and whether a test ran one.
    pub lines: BTreeMap<usize, bool>,
    /// The lines on which code starts that has no mutants, since we cannot parse it.
    pub unread: Vec<usize>,
    /// In the order of the text.
    pub mutants: Vec<Mutant>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mutant {
    pub id: usize,
    pub mutator: Mutator,
    pub start: Position,
    pub end: Position,
    /// The line on which the function or constant around the mutant starts.
    pub function_line: usize,
    pub replacement: String,
    pub description: String,
    pub verdict: Verdict,
    pub reached_by: Vec<usize>,
    /// Only the first, unless there is a matrix.
    pub killed_by: Vec<usize>,
}

impl Results {
    pub fn is_partial(&self) -> bool {
        self.is_cut_short || self.untried() > 0
    }

    /// How many mutants an interruption has left untried.
    pub fn untried(&self) -> usize {
        self.mutants()
            .filter(|it| matches!(it.1.verdict, Verdict::Skipped(Skip::Interrupted)))
            .count()
    }

    pub fn mutants(&self) -> impl Iterator<Item = (&File, &Mutant)> {
        self.files.iter().flat_map(|file| file.mutants.iter().map(move |mutant| (file, mutant)))
    }
}

impl Mutant {
    pub fn status(&self) -> Status {
        self.verdict.status()
    }
}
