//! The single tests in the programs of a build, as the options choose them, and how each is started.

use std::fmt;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Result, ensure};
use forall_protocol::variables::{OBSERVE, PERSIST, REPLAY, SHARD, TIME, VERBOSE, internal};

use super::outcome::{FailureKind, TestName};
use super::process::{Ending, Supervisor};
use super::programs::{Harness, Program};
use super::runner_shim::Invocation;
use crate::cli::Tests;
use crate::util::text::abridged;

/// These would have a test run other cases than we ask for, or do more than we ask.
pub const OVERRIDING_VARIABLES: [&str; 5] =
    [OBSERVE.name, REPLAY.name, SHARD.name, TIME.name, VERBOSE.name];
/// How much of a failing test's output is shown.
pub const SHOWN_LINES: usize = 60;

/// The tests that `cargo test` would run and the options leave.
pub struct Listing {
    /// In the order of their names.
    pub tests: Vec<Test>,
    /// The doctests that fail without being run.
    pub broken: Vec<Failure>,
    /// Those that the options leave out.
    pub left_out: Vec<TestName>,
}

#[derive(Clone)]
pub struct Test {
    pub name: TestName,
    pub invocation: Arc<Invocation>,
    /// If it is all that its program does: the arguments of that.
    whole: Option<Vec<String>>,
    should_panic: bool,
}

pub struct Failure {
    pub name: TestName,
    pub kind: FailureKind,
    pub output: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.kind == FailureKind::OutOfMemory { " needs more --memory" } else { "" };
        writeln!(f, "--- {}{cause}\n{}", self.name, abridged(&self.output, SHOWN_LINES))
    }
}

impl Listing {
    pub fn of(programs: Vec<Program>, options: &Tests, supervisor: &Supervisor) -> Result<Self> {
        let mut tests = Vec::new();
        let mut broken = Vec::new();
        let arguments = options.arguments();
        for Program { file, harness } in programs {
            let named = |name| TestName { file: file.clone(), name };
            match harness {
                Harness::Broken { name, output } => {
                    broken.push(Failure { name: named(name), kind: FailureKind::Failed, output })
                }
                Harness::Whole { name, invocation, should_panic } => {
                    let name = named(name);
                    let invocation = Arc::new(invocation);
                    let whole =
                        Some(if name.is_doctest() { Vec::new() } else { arguments.clone() });
                    tests.push(Test { name, invocation, whole, should_panic });
                }
                Harness::Libtest(invocation) => {
                    let invocation = Arc::new(invocation);
                    for name in invocation.tests(&arguments, supervisor)? {
                        let name = named(name);
                        let invocation = invocation.clone();
                        tests.push(Test { name, invocation, whole: None, should_panic: false });
                    }
                }
            }
        }
        let is_chosen =
            |test: &TestName| !options.skip_test.iter().any(|text| test.to_string().contains(text));
        // Rustdoc shows nothing of these, so one may have got the name of another.
        let nameless = || tests.iter().filter(|it| it.should_panic).map(|it| is_chosen(&it.name));
        ensure!(
            nameless().all(|it| it) || !nameless().any(|it| it),
            "doctests with `should_panic` cannot be told apart by that text. Give --skip-test one word \
             of a name, or a file"
        );
        let all = tests.iter().map(|it| &it.name).chain(broken.iter().map(|it| &it.name));
        let left_out = all.filter(|name| !is_chosen(name)).cloned().collect();
        broken.retain(|failure| is_chosen(&failure.name));
        tests.retain(|test| is_chosen(&test.name));
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { tests, broken, left_out })
    }

    /// Fails unless it has a test, and says whether the `options` are to blame.
    pub fn ensure_any(&self, options: &Tests) -> Result<()> {
        let is_any = self.tests.len() + self.broken.len() > 0;
        ensure!(
            is_any || self.left_out.len() + options.skip_test.len() + options.arguments().len() > 0,
            "there are no tests. Write one, or turn on the features that your tests need"
        );
        ensure!(is_any, "TESTNAME, --skip-test and the arguments leave no tests to run");
        Ok(())
    }
}

impl Test {
    /// Its name, if it is one among others of libtest's.
    pub fn libtest_name(&self) -> Option<&str> {
        self.whole.is_none().then_some(&self.name.name)
    }

    /// Runs it, with `more` arguments if libtest is to read them.
    pub fn command(&self, more: &[&str]) -> Command {
        let mut command = self.invocation.command();
        match &self.whole {
            Some(arguments) => command.args(arguments),
            None => command.args(["--exact", &self.name.name, "--include-ignored"]).args(more),
        };
        command
    }

    pub fn passes_with(&self, ending: Ending) -> bool {
        matches!(ending, Ending::Exited(status) if status.success() != self.should_panic)
    }
}

/// The variables with which a test saves no new failure, but still replays its saved cases unless the
/// user has turned persistence off.
pub fn replay_only_variables(
    invocation: &Invocation,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    const PROPTEST_DISABLE: &str = "PROPTEST_DISABLE_FAILURE_PERSISTENCE";
    let persists = PERSIST.parse(invocation.variable(PERSIST.name).unwrap_or_default());
    let is_off = persists == Ok(Some(false)) || invocation.variable(PROPTEST_DISABLE).is_some();
    let replays = (!is_off).then_some((internal::REPLAYS, "1"));
    [(PERSIST.name, "0"), (PROPTEST_DISABLE, "1")].into_iter().chain(replays)
}
