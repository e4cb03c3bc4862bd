//! One round of a hunt's trials: runs the properties' corpora, and more random cases, against the survivors.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use forall_protocol::hunt::Step;
use forall_protocol::regressions::RegressionFile;
use forall_protocol::variables::SEED;

use super::{Hunt, HuntState};
use crate::mutate::grading::{Baseline, BaselineTest, Outcome, TimeLimit};
use crate::testing::listing::{Failure, Test};
use crate::testing::switch::{Mode, Reach, Runaway};
use crate::util::{files, progress};

/// The time limit of each case, when cases are isolated to find the one on which a mutant crashes.
const ISOLATED_CASE_TIMEOUT: Duration = Duration::from_secs(2);

/// A test that has failed with a mutant on. It is not yet known whether one case alone causes that.
pub struct UncheckedKill {
    pub mutant: usize,
    /// The number of the test.
    pub test: usize,
    /// The folder under which the test has saved its failing case, if it could.
    pub findings: PathBuf,
}

/// A survivor, and a test whose cases in this round may trigger it.
struct Trial<'a> {
    mutant: usize,
    /// The test's run in this round with no mutant on, which gives its limits.
    baseline: &'a BaselineTest<'a>,
    /// The same test's run in which the mutant survived.
    original: &'a BaselineTest<'a>,
}

/// The cases of one round, and the kills so far.
struct Round<'a> {
    hunt: &'a Hunt<'a>,
    state: &'a HuntState<'a>,
    number: u32,
    /// The mutants that have failed a test in this round, and so need no more trials.
    killed: Mutex<BTreeSet<usize>>,
}

/// Runs round `number`, in which properties have `scale` times their usual cases. No trial is started
/// after `deadline`.
pub fn run_round(
    hunt: &Hunt,
    state: &mut HuntState,
    number: u32,
    scale: u32,
    deadline: Instant,
) -> Result<Vec<UncheckedKill>> {
    let runner = hunt.grader.runner;
    if runner.supervisor.is_interrupted() {
        return Ok(Vec::new());
    }
    let findings = findings_folder(state, "real-code")?;
    let tests = Vec::from_iter(
        state
            .tests
            .iter()
            .map(|test| round_test(state, test.test, number, Step::Search, &findings)),
    );
    let numbered = Vec::from_iter(state.tests.iter().map(|test| test.number).zip(&tests));
    let baseline = Baseline::run(runner, &numbered, scale)?;
    for failure in &baseline.failures {
        note_real_failure(hunt, state, failure, &findings)?;
    }
    for (&mutant, furthest) in &mut state.survivors {
        *furthest =
            baseline.covering_tests(mutant).map(|(_, reach)| reach).fold(*furthest, Reach::max);
    }

    let trials = plan_trials(hunt, state, &baseline);
    let round = Round { hunt, state, number, killed: Mutex::default() };
    let kills = progress::parallel(runner.jobs, &trials, |job, trial| {
        if Instant::now() >= deadline || runner.supervisor.is_interrupted() {
            return Ok(None);
        }
        round.run_trial(job, trial)
    })?;
    Ok(kills.into_iter().flatten().collect())
}

/// Lists the trials of a round, the most promising first, since the time may not be enough for all.
/// First come mutants that a test triggers now but did not before, and then the cheaper tests.
fn plan_trials<'a>(
    hunt: &Hunt,
    state: &HuntState<'a>,
    baseline: &'a Baseline<'a>,
) -> Vec<Trial<'a>> {
    let mut trials = Vec::new();
    for &mutant in state.survivors.keys() {
        let triggering = baseline.covering_tests(mutant).filter(|(_, reach)| *reach != Reach::Same);
        for (baseline, _) in triggering {
            let original = state.tests.iter().find(|test| test.number == baseline.number);
            trials.extend(original.map(|original| Trial { mutant, baseline, original }));
        }
    }
    trials.sort_by_cached_key(|trial| {
        let was_triggered = hunt
            .baseline
            .covering_tests(trial.mutant)
            .any(|(test, reach)| test.number == trial.original.number && reach != Reach::Same);
        (was_triggered, trial.baseline.elapsed)
    });
    trials
}

impl Round<'_> {
    fn run_trial(&self, job: usize, trial: &Trial) -> Result<Option<UncheckedKill>> {
        let killed = || self.killed.lock().unwrap_or_else(PoisonError::into_inner);
        if killed().contains(&trial.mutant) {
            return Ok(None);
        }
        let options = trial.baseline.options(Mode::Mutant(trial.mutant), TimeLimit::Short, None);
        let findings = findings_folder(self.state, &format!("job{job}"))?;
        let test =
            round_test(self.state, trial.original.test, self.number, Step::Search, &findings);
        let outcome = self.hunt.grader.runner.run(job, &test, options)?;
        if outcome.failure.is_none() || !killed().insert(trial.mutant) {
            return Ok(None);
        }
        // The run is repeated to shrink and save its case. A mutant that crashes the process leaves
        // no case behind, unless the cases run in a child.
        let findings = findings_folder(self.state, &format!("mutant{}", trial.mutant))?;
        for step in [Step::Search, Step::SearchIsolated(ISOLATED_CASE_TIMEOUT)] {
            if self.run_and_shrink(job, trial, step, &findings)?.failure.is_none() {
                killed().remove(&trial.mutant);
                return Ok(None);
            }
            if !RegressionFile::all_in(&findings).is_empty() {
                break;
            }
        }
        Ok(Some(UncheckedKill { mutant: trial.mutant, test: trial.original.number, findings }))
    }

    fn run_and_shrink(
        &self,
        job: usize,
        trial: &Trial,
        step: Step,
        findings: &Path,
    ) -> Result<Outcome> {
        let mode = Mode::Mutant(trial.mutant);
        let mut options = trial.baseline.options(mode, TimeLimit::Long, None);
        options.shrinks = true;
        options.setting.runaway = Runaway::Panics;
        options.setting.steps = trial.baseline.options(mode, TimeLimit::Short, None).setting.steps;
        let test = round_test(self.state, trial.original.test, self.number, step, findings);
        self.hunt.grader.runner.run(job, &test, options)
    }
}

/// Takes a test that has failed with no mutant on out of the hunt. If it fails on a case that it has
/// saved under `findings`, that is a bug in the real code.
fn note_real_failure(
    hunt: &Hunt,
    state: &mut HuntState,
    failure: &Failure,
    findings: &Path,
) -> Result<()> {
    let Some(index) = state.tests.iter().position(|test| test.test.name == failure.name) else {
        return Ok(());
    };
    let baseline = state.tests.remove(index);
    let test = state.test_for(baseline.test, Step::Verify, findings);
    match hunt.grader.try_test(baseline, &test, Mode::Idle)?.and_then(|kill| kill.counterexample) {
        Some(case) => state.add_real_failure(baseline, case),
        None => eprintln!(
            "warning: in the hunt and with no mutant, {} fails. That may be a real bug. It is left out of the \
             rest of the hunt\n{failure}",
            failure.name
        ),
    }
    Ok(())
}

/// A copy of `test` that takes `step` with the seed of round `number`, so that each round has new cases.
fn round_test(state: &HuntState, test: &Test, number: u32, step: Step, findings: &Path) -> Test {
    let users_seed = test.invocation.variable(SEED.name).and_then(|seed| SEED.parse(seed).ok()?);
    let seed = users_seed.unwrap_or(1).wrapping_add(number.into());
    let mut test = state.test_for(test, step, findings);
    Arc::make_mut(&mut test.invocation).variables.push((SEED.name.into(), seed.to_string().into()));
    test
}

/// Makes an empty folder with this `name` for tests to save their failing cases under.
fn findings_folder(state: &HuntState, name: &str) -> Result<PathBuf> {
    let folder = state.workers.supervisor.folder().join("findings").join(name);
    files::empty_folder(&folder)?;
    Ok(folder)
}
