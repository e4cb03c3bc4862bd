//! Runs the written tests once, each in a process and a sandbox of its own. A trial finds the first
//! failures, and tells which functions the tests really reach. `blame` decides what follows from them.

mod blame;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use anyhow::Result;
use cargo_metadata::Package;
use forall_protocol::trial::{FailedCase, TrialFailure};
use forall_protocol::variables::{CASES, MAX_SHRINK_TIME, PERSIST, SCALE, SEED, internal};
use forall_protocol::wire;

use super::compiler;
use crate::testing::cargo::{Cargo, Version};
use crate::testing::listing::{Listing, OVERRIDING_VARIABLES, Test};
use crate::testing::process::{Ending, Limits};
use crate::testing::programs;
use crate::testing::sandbox::Sandbox;
use crate::util::{files, progress};

const LIMITS: Limits = Limits { time: Some(Duration::from_secs(10)), memory: Some(2 << 30) };
/// The exit code of a test program in which a test has failed.
const FAILED_TEST_CODE: i32 = 101;

/// How one test went.
pub struct Outcome {
    pub verdict: Verdict,
    pub output: String,
    /// The failures that the property has reported. A test that crashed or was stopped has none.
    failures: Vec<TrialFailure>,
    /// Whether a case got all the values that it needs.
    pub has_reached_goal: bool,
    /// The indices of the functions that the test called.
    pub called: BTreeSet<usize>,
    /// The indices of the functions that panicked.
    panicked: BTreeSet<usize>,
}

impl Outcome {
    /// The failing cases that the property has reported, simplest first.
    pub fn failed_cases(&self) -> impl Iterator<Item = &FailedCase> {
        self.failures.iter().filter_map(|failure| match failure {
            TrialFailure::Case(case) => Some(case),
            TrialFailure::NoValue(_) => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    /// The test ended its process, as by a stack overflow.
    Crashed,
    OutOfTime,
    OutOfMemory,
}

/// Builds the test file that the scratch copy has, and runs the tests with these `names`.
pub fn run(
    package: &Package,
    cargo: &Cargo,
    sandbox: &Sandbox,
    names: &BTreeSet<&str>,
) -> Result<BTreeMap<String, Outcome>> {
    // As a woven build has no lints, the hooks of a trial need not follow the package's.
    let mut build = cargo.capture_tests(&[package], Version::Woven)?;
    let log = cargo.run_capture(&mut build, Limits::default())?;
    compiler::ensure_built(&log, "the trial of the written file")?;
    let programs = programs::collect(&log, cargo, Version::Woven)?;
    let mut listing = Listing::of(programs, cargo.tests, cargo.supervisor)?;
    listing.tests.retain(|test| names.contains(test.name.name.as_str()));
    let run = |job, test: &Test| Ok((test.name.name.clone(), run_test(test, job, cargo, sandbox)?));
    Ok(progress::parallel(listing.jobs(cargo.tests), &listing.tests, run)?.into_iter().collect())
}

fn run_test(test: &Test, job: usize, cargo: &Cargo, sandbox: &Sandbox) -> Result<Outcome> {
    let folder = cargo.supervisor.folder().join(format!("trial-{job}"));
    files::empty_folder(&folder)?;
    let mut command = test.command(&[]);
    for name in OVERRIDING_VARIABLES.into_iter().chain([CASES.name, SCALE.name]) {
        command.env_remove(name);
    }
    command.envs([
        (PERSIST.name, "0"),
        (SEED.name, "1"),
        (MAX_SHRINK_TIME.name, "1s"),
        ("RUST_BACKTRACE", "0"),
    ]);
    let failures = folder.join("failures");
    command.env("TMPDIR", &folder).env(internal::TRIAL, &failures);
    let log = folder.join("output");
    let ending =
        sandbox.with([&folder]).run(|| cargo.supervisor.run_logged(&mut command, &log, LIMITS))?;
    let verdict = match ending {
        Ending::Exited(status) if status.success() => Verdict::Passed,
        Ending::Exited(status) if status.code() == Some(FAILED_TEST_CODE) => Verdict::Failed,
        Ending::Exited(_) => Verdict::Crashed,
        Ending::OutOfTime => Verdict::OutOfTime,
        Ending::OutOfMemory => Verdict::OutOfMemory,
    };
    let reached = files::read(&folder.join("reached")).unwrap_or_default();
    let noted = |word: &str| {
        BTreeSet::from_iter(
            reached.lines().filter_map(|line| line.strip_prefix(word)?.parse().ok()),
        )
    };
    Ok(Outcome {
        verdict,
        output: String::from_utf8_lossy(&fs::read(log)?).into_owned(),
        failures: wire::decode(&files::read(&failures).unwrap_or_default()).unwrap_or_default(),
        has_reached_goal: !noted("goal ").is_empty(),
        called: noted("called "),
        panicked: noted("panicked "),
    })
}
