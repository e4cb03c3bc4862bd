//! The single tests in the programs of a build.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;

use super::{Lab, Test};
use crate::build::{Harness, Program};
use crate::cli::Tests;
use crate::results::{Death, TestName};
use crate::text::abridged;

/// How much of a failing test's output is shown.
const SHOWN_LINES: usize = 60;

/// The tests that `cargo test` would run and the options leave.
pub struct Listing {
    /// In the order of their names.
    pub tests: Vec<Test>,
    /// The doctests that fail without being run.
    pub broken: Vec<Failure>,
    /// Those that the options leave out.
    pub left_out: Vec<TestName>,
}

pub struct Failure {
    pub name: TestName,
    pub death: Death,
    pub output: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.death == Death::OutOfMemory { " needs more --memory" } else { "" };
        writeln!(f, "--- {}{cause}\n{}", self.name, abridged(&self.output, SHOWN_LINES))
    }
}

impl Listing {
    pub fn of(programs: Vec<Program>, options: &Tests, lab: &Lab) -> Result<Self> {
        let (mut tests, mut broken) = (Vec::new(), Vec::new());
        for Program { file, harness } in programs {
            let named = |name| TestName { file: file.clone(), name };
            match harness {
                Harness::Broken { name, output } => {
                    broken.push(Failure { name: named(name), death: Death::Failed, output })
                }
                Harness::Whole { name, invocation, should_panic } => {
                    let (name, invocation) = (named(name), Arc::new(invocation));
                    let arguments =
                        if name.is_doctest() { Vec::new() } else { options.test_args.clone() };
                    tests.push(Test { name, invocation, arguments, should_panic });
                }
                Harness::Libtest(invocation) => {
                    let invocation = Arc::new(invocation);
                    tests.extend(invocation.tests(&options.test_args, lab.supervisor)?.iter().map(
                        |name| {
                            Test {
                                name: named(name.clone()),
                                invocation: invocation.clone(),
                                arguments: ["--exact", name, "--show-output", "--include-ignored"]
                                    .map(String::from)
                                    .into(),
                                should_panic: false,
                            }
                        },
                    ));
                }
            }
        }
        let is_chosen = |test: &TestName| {
            let matches =
                |texts: &[String]| texts.iter().any(|text| test.to_string().contains(text));
            (options.only_test.is_empty() || matches(&options.only_test))
                && !matches(&options.skip_test)
        };
        let all = tests.iter().map(|it| &it.name).chain(broken.iter().map(|it| &it.name));
        let left_out = all.filter(|name| !is_chosen(name)).cloned().collect();
        broken.retain(|failure| is_chosen(&failure.name));
        tests.retain(|test| is_chosen(&test.name));
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { tests, broken, left_out })
    }
}
