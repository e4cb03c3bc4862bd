//! Lists the single tests in the programs of a build, and knows how to start each one. Every
//! command gets its tests from a [`Listing`].

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::{fmt, thread};

use anyhow::{Result, ensure};
use forall_protocol::libtest;
use forall_protocol::variables::{OBSERVE, PERSIST, REPLAY, SHARD, TIME, VERBOSE, internal};

use super::outcome::{FailureKind, TestName};
use super::process::{Ending, Supervisor};
use super::programs::{Harness, Program};
use super::runner_shim::Invocation;
use crate::cli::Tests;
use crate::util::text::abridged;

/// The user's variables that are hidden from a test, because they would make it run other cases
/// than the tool asks for, or do extra work.
pub const OVERRIDING_VARIABLES: [&str; 5] =
    [OBSERVE.name, REPLAY.name, SHARD.name, TIME.name, VERBOSE.name];
/// The variable that keeps proptest from saving failures, and from replaying those that it has.
pub const PROPTEST_DISABLE_PERSISTENCE: &str = "PROPTEST_DISABLE_FAILURE_PERSISTENCE";
/// An error message shows at most this many lines of a failing test's output.
pub const SHOWN_LINES: usize = 60;

/// The tests that `cargo test` would run with the user's arguments.
pub struct Listing {
    /// The tests to run, in the order of their names.
    pub tests: Vec<Test>,
    /// The doctests that already failed when they were compiled.
    pub broken: Vec<Failure>,
    /// The tests that `--skip-test` leaves out.
    pub left_out: Vec<TestName>,
}

/// One test, which can be run in a process of its own.
#[derive(Clone)]
pub struct Test {
    pub name: TestName,
    pub invocation: Arc<Invocation>,
    /// If the test is a whole program, such as a doctest, the arguments of that program. It is
    /// `None` for a test that libtest picks by name.
    program_arguments: Option<Vec<String>>,
    /// Whether the test is a doctest that passes by failing.
    should_panic: bool,
    /// Whether the user has asked for ignored tests, so that this may be one.
    may_be_ignored: bool,
}

/// A test that failed with no mutant on, and what it printed.
pub struct Failure {
    pub name: TestName,
    pub kind: FailureKind,
    pub output: String,
    /// Whether a property of the test failed on a case, which the output shows.
    pub has_counterexample: bool,
}

/// The empty headings that libtest prints under `--show-output` if no test has passed.
const NO_SUCCESSES: &str = "\nsuccesses:\n\nsuccesses:\n";

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.kind == FailureKind::OutOfMemory { " needs more --memory" } else { "" };
        let output = self.output.replace(NO_SUCCESSES, "");
        writeln!(f, "--- {}{cause}\n{}", self.name, abridged(&output, SHOWN_LINES))
    }
}

impl Listing {
    /// Asks each program for its tests, and applies `--skip-test`.
    pub fn of(programs: Vec<Program>, options: &Tests, supervisor: &Supervisor) -> Result<Self> {
        let mut tests = Vec::new();
        let mut broken = Vec::new();
        let arguments = options.arguments();
        let may_be_ignored = libtest::runs_ignored_tests(&arguments);
        for Program { file, harness } in programs {
            let named = |name| TestName { file: file.clone(), name };
            match harness {
                Harness::Broken { name, output } => broken.push(Failure {
                    name: named(name),
                    kind: FailureKind::Failed,
                    output,
                    has_counterexample: false,
                }),
                Harness::Whole { name, invocation, should_panic } => {
                    let name = named(name);
                    let invocation = Arc::new(invocation);
                    let program_arguments =
                        Some(if name.is_doctest() { Vec::new() } else { arguments.clone() });
                    tests.push(Test {
                        name,
                        invocation,
                        program_arguments,
                        should_panic,
                        may_be_ignored,
                    });
                }
                Harness::Libtest(invocation) => {
                    let invocation = Arc::new(invocation);
                    for name in invocation.tests(&arguments, supervisor)? {
                        let name = named(name);
                        let invocation = invocation.clone();
                        tests.push(Test {
                            name,
                            invocation,
                            program_arguments: None,
                            should_panic: false,
                            may_be_ignored,
                        });
                    }
                }
            }
        }
        let is_chosen =
            |test: &TestName| !options.skip_test.iter().any(|text| test.to_string().contains(text));
        // Rustdoc does not show the key of a `should_panic` doctest, so two of them may have
        // swapped names.
        let unnamed = || tests.iter().filter(|test| test.should_panic).map(|test| &test.name);
        ensure!(
            unnamed().all(is_chosen) || !unnamed().any(is_chosen),
            "doctests with `should_panic` cannot be told apart by that text. Give --skip-test one word \
             of a name, or a file"
        );
        let all =
            tests.iter().map(|test| &test.name).chain(broken.iter().map(|failure| &failure.name));
        let left_out = all.filter(|name| !is_chosen(name)).cloned().collect();
        broken.retain(|failure| is_chosen(&failure.name));
        tests.retain(|test| is_chosen(&test.name));
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { tests, broken, left_out })
    }

    /// How many tests may run at once. Unless the `options` say, that is what `RUST_TEST_THREADS`
    /// says in the environment which cargo gives the tests, or else one for each core.
    pub fn jobs(&self, options: &Tests) -> usize {
        let threads =
            |test: &Test| test.invocation.variable("RUST_TEST_THREADS")?.to_str()?.parse().ok();
        let configured = self.tests.iter().filter_map(threads).min();
        options
            .jobs
            .or(configured)
            .or(thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
    }

    /// Fails if there is no test to run. The message says whether the `options` have left all tests
    /// out.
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
    /// The name by which libtest picks this test, or `None` if the test is a whole program.
    pub fn libtest_name(&self) -> Option<&str> {
        self.program_arguments.is_none().then_some(&self.name.name)
    }

    /// The folder to which the build script of the test's package writes, or `None` if it has none.
    /// An `OUT_DIR` outside the `build` folder is the user's own variable, and does not count.
    pub fn out_dir(&self, build: &Path) -> Option<&Path> {
        self.invocation
            .variable("OUT_DIR")
            .map(Path::new)
            .filter(|folder| folder.starts_with(build))
    }

    /// The command that runs only this test. `libtest_arguments` are left out if the test is a
    /// whole program.
    pub fn command(&self, libtest_arguments: &[&str]) -> Command {
        let mut command = self.invocation.command();
        match &self.program_arguments {
            Some(arguments) => command.args(arguments),
            None => command
                .args(["--exact", &self.name.name])
                .args(self.may_be_ignored.then_some("--include-ignored"))
                .args(libtest_arguments),
        };
        command
    }

    /// This test as a whole program, which runs it and the `others` of its test program.
    pub fn followed_by(&self, others: &[&str]) -> Self {
        let command = self.command(others);
        let arguments = command.get_args().skip(self.invocation.runner.len());
        let arguments = arguments.map(|argument| argument.to_string_lossy().into_owned());
        Self { program_arguments: Some(arguments.collect()), ..self.clone() }
    }

    /// Whether a process of this test that ended in this way has passed.
    pub fn passes_with(&self, ending: Ending) -> bool {
        matches!(ending, Ending::Exited(status) if status.success() != self.should_panic)
    }
}

/// The variables with which a test saves no new failure, but still replays its saved cases unless
/// the user has turned persistence off.
pub fn replay_only_variables(
    invocation: &Invocation,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let persists = PERSIST.parse(invocation.variable(PERSIST.name).unwrap_or_default());
    let is_off =
        persists == Ok(Some(false)) || invocation.variable(PROPTEST_DISABLE_PERSISTENCE).is_some();
    let replays = (!is_off).then_some((internal::REPLAYS, "1"));
    [(PERSIST.name, "0"), (PROPTEST_DISABLE_PERSISTENCE, "1")].into_iter().chain(replays)
}
