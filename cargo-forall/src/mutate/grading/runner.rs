//! One run of one test, with a mutant on or none, in a process of its own.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::output;
use super::output::Properties;
use crate::cli::{Mutate, TestLimits};
use crate::testing::listing::{OVERRIDING_VARIABLES, Test, unsaved};
use crate::testing::outcome::FailureKind;
use crate::testing::process::{Ending, Limits, Supervisor};
use crate::testing::runner_shim::Invocation;
use crate::testing::switch::{Setting, Trace};
use crate::util::files;

/// How much of a test's output is read.
const LONGEST_OUTPUT: u64 = 1 << 20;

/// These would make runs differ, or have a snapshot tool rewrite what it is to check.
const UNSET: [&str; 8] = [
    "FORALL_MAX_FAILURES",
    "INSTA_FORCE_PASS",
    "INSTA_WORKSPACE_ROOT",
    "SNAPSHOTS",
    "TRYBUILD",
    "TRYCMD",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
];
const SET: [(&str, &str); 3] =
    [("INSTA_UPDATE", "no"), ("RUST_BACKTRACE", "0"), ("RUST_TEST_THREADS", "1")];
/// Unless the user says otherwise. Woven functions have larger frames.
const DEFAULTS: [(&str, &str); 3] =
    [("FORALL_SEED", "1"), ("PROPTEST_RNG_SEED", "1"), ("RUST_MIN_STACK", "16777216")];

pub struct TestRunner<'a> {
    pub supervisor: &'a Supervisor,
    pub jobs: usize,
    pub hooks: usize,
    pub test_limits: TestLimits,
}

/// How a test is to be run.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub setting: Setting,
    pub shrinks: bool,
    /// Multiplies the cases of properties.
    pub scale: u32,
    pub time: Option<Duration>,
}

pub struct Outcome {
    /// None if it passed.
    pub death: Option<FailureKind>,
    pub output: String,
    pub properties: Properties,
    pub trace: Trace,
    pub elapsed: Duration,
}

impl<'a> TestRunner<'a> {
    pub fn new(supervisor: &'a Supervisor, options: &Mutate, hooks: usize) -> Self {
        supervisor.adopt_orphans();
        Self { supervisor, jobs: options.tests.jobs(), hooks, test_limits: options.test_limits }
    }

    /// No two runs at one time may have the same `job`.
    pub fn run(&self, job: usize, test: &Test, conditions: Conditions) -> Result<Outcome> {
        let Conditions { setting, shrinks, scale, time } = conditions;
        let [switch, log, results, temporary] = ["switch", "log", "results", "tmp"]
            .map(|it| self.supervisor.folder().join(format!("{it}{job}")));
        if !temporary.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            files::empty_folder(&temporary)?;
        }
        let mut command = test.command(&["--show-output"]);
        command.env_clear().envs(variables(&test.invocation));
        command.env("TMPDIR", temporary).env(output::VARIABLE, &results);
        if !shrinks {
            command.env("FORALL_MAX_SHRINK_ITERS", "0").env("PROPTEST_MAX_SHRINK_ITERS", "0");
        }
        if scale != 1 {
            let users = env::var("FORALL_SCALE").ok().and_then(|it| it.trim().parse().ok());
            command.env("FORALL_SCALE", (users.unwrap_or(1.0) * f64::from(scale)).to_string());
        }
        setting.apply(&mut command, &switch, self.hooks)?;

        let start = Instant::now();
        let limits = Limits { time, memory: Some(self.test_limits.bytes()) };
        let ending = self.supervisor.run_logged(&mut command, &log, limits)?;
        let elapsed = start.elapsed();
        let trace = Trace::read(&switch)?;
        let output = start_of(&log)?;
        let death = match ending {
            Ending::OutOfTime => Some(FailureKind::OutOfTime),
            Ending::OutOfMemory => Some(FailureKind::OutOfMemory),
            _ if trace.ran_away() => Some(FailureKind::OutOfSteps),
            _ if test.passes_with(ending) => None,
            _ => Some(FailureKind::Failed),
        };
        Ok(Outcome { death, output, properties: Properties::take(&results), trace, elapsed })
    }
}

/// Those of a test. Of two with one name, the later holds.
pub fn variables(invocation: &Invocation) -> Vec<(OsString, OsString)> {
    let own = invocation.variables.iter().filter(|(name, value)| {
        let wants_default = value.is_empty() && DEFAULTS.iter().any(|(default, _)| name == default);
        !wants_default && !UNSET.iter().chain(&OVERRIDING_VARIABLES).any(|unset| name == unset)
    });
    let set = SET.into_iter().chain(unsaved(invocation));
    let owned = |(name, value): (&str, &str)| (name.into(), value.into());
    DEFAULTS.map(owned).into_iter().chain(own.cloned()).chain(set.map(owned)).collect()
}

fn start_of(log: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(log)?.take(LONGEST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
