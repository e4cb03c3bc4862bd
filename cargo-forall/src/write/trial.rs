//! Runs the written tests once, each in a process and a sandbox of its own, and learns from how they
//! end. A trial finds the first failures, and tells which functions the tests really reach.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use anyhow::Result;
use cargo_metadata::Package;
use forall_protocol::variables::{CASES, MAX_SHRINK_TIME, PERSIST, SCALE, SEED};

use super::api::Api;
use super::compiler;
use super::decisions::{Decisions, Guard, Refusal};
use super::plan::{self, Item, Kind, TestKind};
use crate::testing::cargo::{Cargo, Version};
use crate::testing::listing::{Listing, OVERRIDING_VARIABLES, Test};
use crate::testing::process::{Ending, Limits};
use crate::testing::programs;
use crate::testing::sandbox::Sandbox;
use crate::util::{files, progress};

const LIMITS: Limits = Limits { time: Some(Duration::from_secs(10)), memory: Some(2 << 30) };
/// The exit code of a test program in which a test has failed.
const FAILED_TEST_CODE: i32 = 101;
/// A collection that differs from its model within this many steps is taken to be of another kind,
/// unless its name says otherwise.
const WRONG_MODEL_STEPS: usize = 3;

/// How one test went.
pub struct Outcome {
    pub verdict: Verdict,
    pub output: String,
    /// Whether a case got all the values that it needs.
    pub has_reached_goal: bool,
    /// The indices of the functions that the test called.
    pub called: BTreeSet<usize>,
    /// The indices of the functions that panicked.
    panicked: BTreeSet<usize>,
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
    command.env("TMPDIR", &folder);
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
        has_reached_goal: !noted("goal ").is_empty(),
        called: noted("called "),
        panicked: noted("panicked "),
    })
}

impl Outcome {
    /// Adds to `decisions` what this outcome of `test` shows. Returns whether the test must be tried
    /// again, or is to go. `known` has the functions that were known to assert before this trial, whose
    /// panics the test has caught.
    pub fn update_decisions(
        &self,
        test: &Item,
        api: &Api,
        known: &BTreeSet<usize>,
        decisions: &mut Decisions,
    ) -> bool {
        let guard = match self.verdict {
            Verdict::Passed => return false,
            Verdict::Failed => return self.explain_failure(test, api, known, decisions),
            Verdict::Crashed => Guard::Isolate,
            Verdict::OutOfTime => Guard::Timeout,
            Verdict::OutOfMemory => Guard::Ignore,
        };
        let is_new = !decisions.guards.contains_key(&test.name);
        decisions.guards.entry(test.name.clone()).or_insert(guard);
        is_new && guard != Guard::Ignore
    }

    /// Decides whether a failure is the test's fault and not the library's. Returns true if it is.
    fn explain_failure(
        &self,
        test: &Item,
        api: &Api,
        known: &BTreeSet<usize>,
        decisions: &mut Decisions,
    ) -> bool {
        if ["gave up", "cannot run"]
            .iter()
            .any(|ending| self.output.contains(&format!("`{}` {ending}", test.name)))
        {
            let strategy = self
                .output
                .split_once("` builds a value")
                .and_then(|(before, _)| before.rsplit('`').next());
            decisions.refused.insert(strategy.unwrap_or(&test.name).to_owned(), Refusal::NoValue);
            return true;
        }
        let steps = self.first_steps();
        match test.kind {
            Kind::Test(TestKind::Model { is_named: false })
                if steps <= WRONG_MODEL_STEPS && self.panicked.is_empty() =>
            {
                decisions.refused.insert(test.name.clone(), Refusal::WrongModel);
                true
            }
            Kind::Test(TestKind::Model { .. }) => false,
            _ => {
                // A function may return an iterator that checks the arguments later, outside the call.
                let subject = match test.kind {
                    Kind::Test(TestKind::NoPanic(Some(index))) => Some((index, true)),
                    _ => None,
                };
                let suspects =
                    self.panicked.difference(known).map(|&index| (index, steps > 1)).chain(subject);
                let refusals = suspects.filter_map(|(index, is_indirect)| {
                    let messages = plan::refusal_messages(api, index, is_indirect);
                    let is_reported =
                        |message: &String| self.reports().any(|report| report.contains(message));
                    Some((index, messages.into_iter().find(is_reported)?))
                });
                let mut refusals = Vec::from_iter(refusals);
                // Leaving out a parser for one check of its arguments would lose its other failures.
                let is_refusal = |report: &str| {
                    refusals.iter().any(|(index, _)| {
                        plan::refusal_messages(api, *index, false)
                            .iter()
                            .any(|message| report.contains(message))
                    })
                };
                if let Some((index, _)) = subject
                    && plan::takes_input(api, index)
                    && !self.reports().all(is_refusal)
                {
                    decisions.failing.insert(index);
                    decisions.asserting.remove(&index);
                }
                refusals.retain(|(index, _)| !decisions.failing.contains(index));
                let is_explained = !refusals.is_empty();
                decisions.asserting.extend(refusals);
                is_explained
            }
        }
    }

    /// The number of steps of a state machine in the first counterexample.
    fn first_steps(&self) -> usize {
        let is_step = |line: &&str| {
            line.trim_start()
                .split_once(". ")
                .is_some_and(|(number, _)| number.parse::<u32>().is_ok())
        };
        self.reports().next().map_or(0, |report| report.lines().filter(is_step).count())
    }

    /// The text of each failure that the test has reported, from its counterexample to its place.
    pub fn reports(&self) -> impl Iterator<Item = &str> {
        let failures = self
            .output
            .split("Property `")
            .skip(1)
            .filter_map(|text| Some(text.split_once('\n')?.1));
        let reports = failures.filter(|text| !text.trim_start().starts_with("== Failure"));
        reports.map(|text| {
            let endings = [
                "\n\n== Failure",
                "\nFirst found as",
                "\nShrinking met",
                "\nReplay",
                "\nRepeat the run",
                "\nwarning: ",
                "\nnote: ",
                "\nfailures:",
            ];
            text[..endings
                .iter()
                .filter_map(|ending| text.find(ending))
                .min()
                .unwrap_or(text.len())]
                .trim()
        })
    }
}
