//! Renders `mutation.json`, in Stryker's mutation-testing-report-schema, for other tools to read.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::words;
use crate::discover::Skip;
use crate::report::results::{File, Mutant, Results, Status, Verdict};

pub fn report(results: &Results) -> Value {
    let file = |file: &File| {
        let mutants: Vec<_> = file.mutants.iter().map(|each| mutant(results, file, each)).collect();
        json!({ "language": "rust", "source": file.text, "mutants": mutants })
    };
    let files: BTreeMap<_, _> =
        results.files.iter().map(|source| (&source.name, file(source))).collect();
    let mut tests = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (number, test) in results.tests.iter().enumerate() {
        let list = tests.entry(&test.name.file).or_default().entry("tests").or_default();
        list.push(json!({ "id": test_id(number), "name": test.name.name }));
    }
    json!({
        "schemaVersion": "2",
        "thresholds": { "high": 80, "low": 60 },
        "framework": { "name": env!("CARGO_PKG_NAME"), "version": results.scope.version },
        "config": {
            "mutators": results.scope.mutators,
            "matrix": results.scope.has_matrix,
            "moreCases": results.scope.more_cases,
            "reused": results.reused,
            "partial": results.is_partial(),
            "shard": results.shard.map(|shard| shard.to_string()),
        },
        "files": files,
        "testFiles": tests,
    })
}

fn mutant(results: &Results, file: &File, mutant: &Mutant) -> Value {
    // The readers of this format are written in JavaScript.
    let [start, end] = [mutant.start, mutant.end].map(|position| file.text.in_utf16(position));
    let ids = |tests: &[usize]| tests.iter().copied().map(test_id).collect::<Vec<_>>();
    json!({
        "id": mutant.id.to_string(),
        "mutatorName": mutant.mutator,
        "description": mutant.description,
        "location": { "start": start, "end": end },
        "replacement": mutant.replacement,
        "status": status(&mutant.verdict),
        "statusReason": words::reason(results, mutant),
        "coveredBy": ids(&mutant.reached_by),
        "killedBy": ids(&mutant.killed_by),
    })
}

/// The ID of a test in the report. IDs count from 1, as the columns of the matrix do.
fn test_id(number: usize) -> String {
    (number + 1).to_string()
}

fn status(verdict: &Verdict) -> &'static str {
    match verdict.status() {
        _ if matches!(verdict, Verdict::Skipped(Skip::Interrupted)) => "Pending",
        Status::Unreached => "NoCoverage",
        Status::Untriggered | Status::Unnoticed => "Survived",
        Status::Killed => "Killed",
        Status::TimedOut => "Timeout",
        Status::Unviable => "CompileError",
        Status::NotCompiled | Status::Skipped => "Ignored",
    }
}
