//! The single tests in the programs of a build.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{Lab, Test};
use crate::build::keeper::Invocation;
use crate::build::{Harness, Program};
use crate::cli::Tests;
use crate::results::TestName;
use crate::text::{abridged, count};

/// How many failing tests have their output shown, and how much of it.
const SHOWN: usize = 3;
const SHOWN_LINES: usize = 60;

/// The tests that `cargo test` would run and the options leave, in the order of their names.
pub fn list(programs: Vec<Program>, options: &Tests, lab: &Lab) -> Result<Vec<Test>> {
    let (mut tests, mut broken) = (Vec::new(), Vec::new());
    for Program { file, harness } in programs {
        let named = |name| TestName { file: file.clone(), name };
        match harness {
            Harness::Broken { name, output } => broken.push((named(name), output)),
            Harness::Whole { name, invocation, should_panic } => {
                let (name, invocation) = (named(name), Arc::new(invocation));
                tests.push(Test { name, invocation, arguments: Vec::new(), should_panic });
            }
            Harness::Libtest(invocation) => {
                let invocation = Arc::new(invocation);
                let ignored = names(lab, &invocation, &["--ignored"])?;
                tests.extend(names(lab, &invocation, &[])?.difference(&ignored).map(|name| Test {
                    name: named(name.clone()),
                    invocation: invocation.clone(),
                    arguments: ["--exact", name, "--show-output"].map(String::from).into(),
                    should_panic: false,
                }));
            }
        }
    }
    ensure!(
        tests.len() + broken.len() > 0,
        "there are no tests, so nothing could kill a mutant. Write one, or turn on the features \
         that your tests need"
    );
    let is_chosen = |test: &TestName| {
        let matches = |texts: &[String]| texts.iter().any(|text| test.to_string().contains(text));
        (options.only_test.is_empty() || matches(&options.only_test))
            && !matches(&options.skip_test)
    };
    broken.retain(|(name, _)| is_chosen(name));
    ensure_none_fail(&broken)?;
    tests.retain(|test| is_chosen(&test.name));
    ensure!(!tests.is_empty(), "--only-test and --skip-test leave no tests to run");
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(tests)
}

fn names(lab: &Lab, invocation: &Invocation, more: &[&str]) -> Result<HashSet<String>> {
    let listing = lab.ask(invocation, &[&["--list", "--format=terse"], more].concat())?;
    let name = |line: &str| {
        line.strip_suffix(": test").or(line.strip_suffix(": benchmark")).map(Into::into)
    };
    Ok(listing.lines().filter_map(name).collect())
}

/// `failures` are tests with their output.
pub fn ensure_none_fail(failures: &[(TestName, String)]) -> Result<()> {
    if failures.is_empty() {
        return Ok(());
    }
    let outputs = failures
        .iter()
        .take(SHOWN)
        .map(|(name, it)| format!("\n--- {name}\n{}\n", abridged(it, SHOWN_LINES)));
    let names = failures.iter().map(|(name, _)| format!("    {name}\n"));
    bail!(
        "{} already failing, with no mutant on\n{}\nFailing:\n{}\n\
         Fix that first, or leave a test out with --skip-test. One that passes under `cargo test` \
         may need another test to run before it, the exact text of a source file, or more --memory",
        count(failures.len(), "test") + if failures.len() == 1 { " is" } else { " are" },
        outputs.collect::<String>(),
        names.collect::<String>(),
    )
}
