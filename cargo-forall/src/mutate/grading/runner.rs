//! Runs one test once, in a process of its own, with a mutant on or none. Every test that `mutate`
//! runs goes through [`TestRunner::run`].

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use forall_protocol::results::PropertyResult;
use forall_protocol::variables::{MAX_FAILURES, MAX_SHRINK_ITERS, SCALE, SEED, internal};

use crate::cli::{Mutate, TestLimits};
use crate::report::results::Counterexample;
use crate::testing::listing::{OVERRIDING_VARIABLES, Test, replay_only_variables};
use crate::testing::outcome::FailureKind;
use crate::testing::process::{Ending, Limits, Supervisor};
use crate::testing::runner_shim::Invocation;
use crate::testing::switch::{Setting, Trace};
use crate::util::files;

/// At most this many bytes of a test's output are read.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// Variables that are hidden from tests, because they would make runs differ, or would have a
/// snapshot library rewrite the files that it is meant to check.
const REMOVED_VARIABLES: [&str; 8] = [
    MAX_FAILURES.name,
    "INSTA_FORCE_PASS",
    "INSTA_WORKSPACE_ROOT",
    "SNAPSHOTS",
    "TRYBUILD",
    "TRYCMD",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
];
/// Variables that every test gets, whatever the user has set.
const FORCED_VARIABLES: [(&str, &str); 3] =
    [("INSTA_UPDATE", "no"), ("RUST_BACKTRACE", "0"), ("RUST_TEST_THREADS", "1")];
/// Variables that a test gets unless the user has set them: fixed seeds, so that runs repeat, and a
/// larger stack, because woven functions have larger frames.
const DEFAULT_VARIABLES: [(&str, &str); 3] =
    [(SEED.name, "1"), ("PROPTEST_RNG_SEED", "1"), ("RUST_MIN_STACK", "16777216")];

/// Starts tests under the supervisor, with the user's limits.
pub struct TestRunner<'a> {
    pub supervisor: &'a Supervisor,
    /// How many tests may run at once.
    pub jobs: usize,
    /// The number of hooks in the plan, which sets the size of the switch file.
    pub hooks: usize,
    pub test_limits: TestLimits,
}

/// How to run a test once.
#[derive(Clone, Copy)]
pub struct RunOptions {
    pub setting: Setting,
    /// Whether a failing property shrinks its case.
    pub shrinks: bool,
    /// The factor by which each property's number of cases is multiplied.
    pub scale: u32,
    /// The time after which the test is killed, or `None` for no limit.
    pub time: Option<Duration>,
}

/// What happened in one run of a test.
pub struct Outcome {
    /// How the test failed, or `None` if it passed.
    pub failure: Option<FailureKind>,
    /// The start of what the test printed.
    pub output: String,
    /// Whether the test ran a property of our library.
    pub ran_property: bool,
    /// The case on which a property last failed, if one did.
    pub counterexample: Option<Counterexample>,
    pub trace: Trace,
    pub elapsed: Duration,
}

impl<'a> TestRunner<'a> {
    /// Call this after the first build, as it makes the supervisor adopt orphaned processes.
    pub fn new(supervisor: &'a Supervisor, options: &Mutate, hooks: usize) -> Self {
        supervisor.adopt_orphans();
        Self { supervisor, jobs: options.tests.jobs(), hooks, test_limits: options.test_limits }
    }

    /// Runs `test` to its end. `job` names its temporary files, so runs that overlap need different
    /// ones.
    pub fn run(&self, job: usize, test: &Test, options: RunOptions) -> Result<Outcome> {
        let RunOptions { setting, shrinks, scale, time } = options;
        let job_file = |name: &str| self.supervisor.folder().join(format!("{name}{job}"));
        let temporary = job_file("tmp");
        if !temporary.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            files::empty_folder(&temporary)?;
        }
        let mut command = test.command(&["--show-output"]);
        command.env_clear().envs(variables(&test.invocation));
        command.env("TMPDIR", temporary).env(internal::RESULTS, job_file("results"));
        if !shrinks {
            command.env(MAX_SHRINK_ITERS.name, "0").env("PROPTEST_MAX_SHRINK_ITERS", "0");
        }
        if scale != 1 {
            let users_scale = test.invocation.variable(SCALE.name).unwrap_or_default();
            let users_scale = SCALE.parse(users_scale).map_err(Error::msg)?.unwrap_or(1.0);
            command.env(SCALE.name, (users_scale * f64::from(scale)).to_string());
        }
        setting.apply(&mut command, &job_file("switch"), self.hooks)?;

        let start = Instant::now();
        let limits = Limits { time, memory: Some(self.test_limits.bytes()) };
        let ending = self.supervisor.run_logged(&mut command, &job_file("log"), limits)?;
        let elapsed = start.elapsed();
        let trace = Trace::read(&job_file("switch"))?;
        let failure = match ending {
            Ending::OutOfTime => Some(FailureKind::OutOfTime),
            Ending::OutOfMemory => Some(FailureKind::OutOfMemory),
            _ if trace.exceeded_steps() => Some(FailureKind::OutOfSteps),
            _ if test.passes_with(ending) => None,
            _ => Some(FailureKind::Failed),
        };
        let results = take_results(&job_file("results"));
        Ok(Outcome {
            failure,
            output: read_start(&job_file("log"))?,
            ran_property: !results.is_empty(),
            counterexample: results.into_iter().rev().find_map(counterexample),
            trace,
            elapsed,
        })
    }
}

/// The whole environment of a test under `mutate`. If a name appears twice, the later value counts.
pub fn variables(invocation: &Invocation) -> Vec<(OsString, OsString)> {
    let own = invocation.variables.iter().filter(|(name, value)| {
        let is_blank = value.to_string_lossy().trim().is_empty();
        let wants_default =
            is_blank && DEFAULT_VARIABLES.iter().any(|(default, _)| name == default);
        !wants_default
            && !REMOVED_VARIABLES.iter().chain(&OVERRIDING_VARIABLES).any(|removed| name == removed)
    });
    let forced = FORCED_VARIABLES.into_iter().chain(replay_only_variables(invocation));
    let owned = |(name, value): (&str, &str)| (name.into(), value.into());
    DEFAULT_VARIABLES.map(owned).into_iter().chain(own.cloned()).chain(forced.map(owned)).collect()
}

/// Reads the results that a test's properties wrote to `file`, and deletes it before the next run.
fn take_results(file: &Path) -> Vec<PropertyResult> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let _ = fs::remove_file(file);
    PropertyResult::parse_all(&text).collect()
}

fn counterexample(result: PropertyResult) -> Option<Counterexample> {
    let PropertyResult::Falsified { found, bindings } = result else { return None };
    Some(Counterexample { found, bindings, is_shrunk: true })
}

fn read_start(log: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(log)?.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
