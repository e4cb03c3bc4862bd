//! What a property does for `cargo forall mutate`, which names a file of results in a variable.
//!
//! Each property adds a line to it, with tabs between the fields. The first is the version, 1. Then comes
//! `ran`, or else `falsified`, when that was, and a field for each line of the counterexample.

use std::cell::Cell;
use std::env;
use std::fs::File;
use std::io::Write;

use crate::report::{FailureKind, Report};

const VARIABLE: &str = "__FORALL_RESULTS";

/// The seed of a `Runner` that has none. Runs with and without a mutant have to try the same cases.
pub(super) fn seed() -> Option<u64> {
    thread_local!(static RUNS: Cell<u64> = const { Cell::new(0) });
    env::var_os(VARIABLE).map(|_| RUNS.replace(RUNS.get() + 1) + 1)
}

/// Whether saved cases are to run, though none is to be saved.
pub(super) fn replays() -> bool {
    env::var_os("__FORALL_REPLAYS").is_some()
}

/// A counterexample that `is_expected` kills no mutant.
pub(super) fn record(report: &Report, is_expected: bool) {
    let Some(path) = env::var_os(VARIABLE) else { return };
    let failure = report.failures().iter().find(|it| it.kind() == FailureKind::Falsified);
    let line = match failure.filter(|_| !is_expected) {
        Some(failure) => {
            let values = failure.values().replace('\t', " ");
            let lines = values.lines().map(|line| line.strip_prefix("    ").unwrap_or(line));
            format!("1\tfalsified\t{}\t{}\n", failure.when(), Vec::from_iter(lines).join("\t"))
        }
        None => "1\tran\n".to_owned(),
    };
    let file = File::options().create(true).append(true).open(path);
    let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
}
