//! Keeps flaky tests from killing mutants. The grader runs every test through the
//! [`FlakeDetector`].
//!
//! A failure counts as a kill only if it repeats, and if the test still passes with no mutant on. A
//! test that has both passed and failed on the same code is trusted less from then on.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::baseline::{Baseline, BaselineTest, TimeLimit};
use super::runner::{Outcome, RunOptions, TestRunner};
use crate::testing::listing::Test;
use crate::testing::outcome::FailureKind;
use crate::testing::switch::Mode;
use crate::util::parallel;

/// A failure on a mutant is put down to chance once the test has passed this many times on that
/// mutant.
const PASSES_TO_DISMISS: usize = 3;
/// A suspect test is run with no mutant on at least this many times for each inconsistent result.
const CLEAN_RUNS_PER_INCONSISTENCY: usize = 3;
/// A quick suspect test goes on being run with no mutant on for this long.
const CLEAN_RUNS_TIME: Duration = Duration::from_millis(500);
/// One check of a suspect test makes at most this many runs with no mutant on.
const MAX_CLEAN_RUNS: usize = 60;

/// Runs tests, and tracks which of them may be flaky, so that a chance failure does not count as a kill.
pub struct FlakeDetector<'a> {
    pub runner: &'a TestRunner<'a>,
    /// The state of each test, by its number.
    states: Vec<Mutex<TestState>>,
    /// For each test, a lock that its runs hold: exclusively to keep other runs of that test out.
    test_locks: Vec<RwLock<()>>,
    /// The lock that all runs hold: exclusively to run alone.
    global_lock: RwLock<()>,
}

/// What is known about the consistency of one test.
#[derive(Clone, Copy, Default)]
struct TestState {
    trust: Trust,
    has_killed: bool,
    /// How often the test has given a result that contradicts an earlier one.
    inconsistencies: usize,
    /// Whether the test has killed a mutant, or been inconsistent, since it last ran with no mutant
    /// on.
    needs_recheck: bool,
}

impl TestState {
    /// How many times the test must fail on a mutant to kill it.
    fn failures_needed(&self) -> usize {
        match self.trust {
            Trust::Reliable if self.has_killed => 2,
            Trust::Reliable => 4,
            Trust::Suspect | Trust::Flaky => 6,
        }
    }
}

/// How far a test's failures are believed. A test only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    #[default]
    Reliable,
    /// The test has both failed and passed on the same code. A mutant or another test may be the
    /// cause.
    Suspect,
    /// The test has failed while it ran alone with no mutant on.
    Flaky,
}

/// What may run at the same time as a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exclusivity {
    /// Any test may, even the same one on another mutant.
    Shared,
    /// Only other tests may, as under `cargo test`, where a test never competes with itself for a
    /// file or a port.
    NotWithItself,
    Alone,
}

/// A test to run, and the mutant to switch on for it, if any.
#[derive(Clone, Copy)]
pub struct TestRun<'a> {
    /// The test's baseline run, which gives its number and its limits.
    pub baseline: &'a BaselineTest<'a>,
    /// The test to start: the baseline's own, or the test of the same name in another build.
    pub test: &'a Test,
    pub mode: Mode,
}

impl<'a> TestRun<'a> {
    /// A run of the same build of the test that `baseline` ran.
    pub fn new(baseline: &'a BaselineTest<'a>, mode: Mode) -> Self {
        Self { baseline, test: baseline.test, mode }
    }
}

impl<'a> FlakeDetector<'a> {
    pub fn new(runner: &'a TestRunner<'a>, test_count: usize) -> Self {
        let states = (0..test_count).map(|_| Mutex::default()).collect();
        let test_locks = (0..test_count).map(|_| RwLock::default()).collect();
        Self { runner, states, test_locks, global_lock: RwLock::default() }
    }

    pub fn is_flaky(&self, test: usize) -> bool {
        self.state(test).trust == Trust::Flaky
    }

    pub fn is_reliable(&self, test: usize) -> bool {
        self.state(test).trust == Trust::Reliable
    }

    /// The current trust in each test, by its number.
    pub fn trust_levels(&self) -> Vec<Trust> {
        (0..self.states.len()).map(|test| self.state(test).trust).collect()
    }

    /// Records that a test has killed a mutant, so that the test is run again with no mutant on.
    pub fn note_kill(&self, test: usize) {
        let mut state = self.state(test);
        state.has_killed = true;
        state.needs_recheck = true;
    }

    /// Runs a test as often as it takes to believe the result, and returns that result. A test that
    /// exceeds a limit is run again alone with longer limits, and one that fails is repeated.
    pub fn confirmed_run(&self, job: usize, run: TestRun) -> Result<Outcome> {
        let is_reliable = self.is_reliable(run.baseline.number);
        let exclusivity = if is_reliable { Exclusivity::Shared } else { Exclusivity::Alone };
        let mut outcome = self.run_within(job, run, exclusivity, TimeLimit::Short)?;
        if outcome.failure.is_some_and(|kind| kind != FailureKind::Failed) {
            outcome = self.run_within(job, run, Exclusivity::Alone, TimeLimit::Long)?;
        }
        if outcome.failure == Some(FailureKind::Failed) {
            outcome = self.repeat_failure(job, run)?.unwrap_or(outcome);
        }
        if outcome.failure.is_some() {
            self.note_kill(run.baseline.number);
        }
        Ok(outcome)
    }

    /// Repeats a run that has failed once. Returns `None` if the test goes on to fail often enough
    /// for a kill, and a passing outcome if it passes [`PASSES_TO_DISMISS`] times first.
    fn repeat_failure(&self, job: usize, run: TestRun) -> Result<Option<Outcome>> {
        let test = run.baseline.number;
        let mut failures = 1;
        let mut passes = 0;
        while failures < self.state(test).failures_needed() {
            let exclusivity = if self.is_reliable(test) {
                Exclusivity::NotWithItself
            } else {
                Exclusivity::Alone
            };
            let outcome = self.run_within(job, run, exclusivity, TimeLimit::Long)?;
            if outcome.failure.is_some() {
                failures += 1;
                continue;
            }
            passes += 1;
            if passes == 1 {
                self.note_inconsistency(test, Trust::Suspect);
            } else if passes == PASSES_TO_DISMISS {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// Marks the tests that needed a retry in the baseline run as suspect, and checks them at once.
    pub fn check_baseline(&self, baseline: &Baseline) -> Result<()> {
        for test in baseline.passed.iter().filter(|test| test.needed_retry) {
            self.note_inconsistency(test.number, Trust::Suspect);
        }
        self.recheck_without_mutant(baseline)
    }

    /// Runs each test that has killed or been inconsistent since its last check, with no mutant on.
    /// A reliable test that fails becomes suspect. A suspect one is run alone, and is flaky if it
    /// fails.
    pub fn recheck_without_mutant(&self, baseline: &Baseline) -> Result<()> {
        if self.runner.supervisor.is_interrupted() {
            return Ok(());
        }
        let passes = |job, test: &BaselineTest, exclusivity| {
            let run = TestRun::new(test, Mode::Idle);
            anyhow::Ok(self.run_within(job, run, exclusivity, TimeLimit::Long)?.failure.is_none())
        };
        parallel::map(
            self.runner.jobs,
            &self.take_rechecks(baseline, Trust::Reliable),
            |job, test| {
                if !passes(job, test, Exclusivity::NotWithItself)? {
                    self.note_inconsistency(test.number, Trust::Suspect);
                }
                Ok(())
            },
        )?;
        for test in self.take_rechecks(baseline, Trust::Suspect) {
            let start = Instant::now();
            let min_runs = CLEAN_RUNS_PER_INCONSISTENCY * self.state(test.number).inconsistencies;
            for _ in (0..MAX_CLEAN_RUNS)
                .take_while(|&run| run < min_runs || start.elapsed() < CLEAN_RUNS_TIME)
            {
                if !passes(0, test, Exclusivity::Alone)? {
                    self.note_inconsistency(test.number, Trust::Flaky);
                    break;
                }
            }
        }
        Ok(())
    }

    /// The tests with this level of `trust` that need a recheck. Their need is cleared.
    fn take_rechecks<'b>(&self, baseline: &'b Baseline, trust: Trust) -> Vec<&'b BaselineTest<'b>> {
        let mut tests = Vec::new();
        for test in &baseline.passed {
            let mut state = self.state(test.number);
            if state.trust == trust && mem::take(&mut state.needs_recheck) {
                tests.push(test);
            }
        }
        tests
    }

    fn run_within(
        &self,
        job: usize,
        run: TestRun,
        exclusivity: Exclusivity,
        limit: TimeLimit,
    ) -> Result<Outcome> {
        let options = run.baseline.options(run.mode, limit, self.runner.test_limits.timeout);
        self.run_once(job, run, exclusivity, options)
    }

    /// Runs a test once, after waiting for the runs that `exclusivity` rules out to end. The
    /// outcome does not affect the trust in the test.
    pub fn run_once(
        &self,
        job: usize,
        run: TestRun,
        exclusivity: Exclusivity,
        options: RunOptions,
    ) -> Result<Outcome> {
        let test_lock = &self.test_locks[run.baseline.number];
        with_lock(test_lock, exclusivity != Exclusivity::Shared, || {
            with_lock(&self.global_lock, exclusivity == Exclusivity::Alone, || {
                self.runner.run(job, run.test, options)
            })
        })
    }

    /// Records that a test has contradicted itself, and lowers the trust in it to `trust`.
    fn note_inconsistency(&self, test: usize, trust: Trust) {
        let mut state = self.state(test);
        state.trust = state.trust.max(trust);
        state.inconsistencies += 1;
        state.needs_recheck = true;
    }

    fn state(&self, test: usize) -> MutexGuard<'_, TestState> {
        self.states[test].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn with_lock<T>(lock: &RwLock<()>, is_exclusive: bool, work: impl FnOnce() -> T) -> T {
    if is_exclusive {
        let _guard = lock.write();
        work()
    } else {
        let _guard = lock.read();
        work()
    }
}
