//! Chooses the tests to run against each mutant, and combines their results into a verdict.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::baseline::{Baseline, BaselineTest};
use super::flaky::{FlakeDetector, TestRun};
use super::result::{MutantResult, Stop};
use super::runner::TestRunner;
use super::tester::{LiveTester, MutantTester, Request, kill_in};
use crate::discover::Skip;
use crate::report::results::{Diagnosis, Kill, Verdict};
use crate::testing::listing::Test;
use crate::testing::switch::{Mode, Reach};
use crate::util::{parallel, progress};

/// Grades mutants. One grader serves a whole run, and so remembers which tests are flaky.
pub struct Grader<'a> {
    pub runner: &'a TestRunner<'a>,
    flakes: FlakeDetector<'a>,
}

impl<'a> Grader<'a> {
    /// `test_count` is the number of tests in the run. Tests are numbered from 0.
    pub fn new(runner: &'a TestRunner<'a>, test_count: usize) -> Self {
        Self { runner, flakes: FlakeDetector::new(runner, test_count) }
    }

    /// Whether the test with this number has failed alone with no mutant on, and so kills nothing.
    pub fn is_flaky(&self, test: usize) -> bool {
        self.flakes.is_flaky(test)
    }

    /// Whether the test with this number has so far never both passed and failed on the same code.
    pub fn is_reliable(&self, test: usize) -> bool {
        self.flakes.is_reliable(test)
    }

    /// The tester that really runs tests, for the verdict cache to wrap.
    pub fn live_tester(&self) -> impl MutantTester {
        LiveTester(&self.flakes)
    }

    /// Grades woven mutants, given by their hooks' numbers, by switching each on in turn.
    ///
    /// `tester` answers for the reliable tests. Any other test is always really run.
    pub fn grade_woven(
        &self,
        tester: &dyn MutantTester,
        baseline: &Baseline,
        mutants: &[usize],
        stop: Stop,
    ) -> Result<BTreeMap<usize, MutantResult>> {
        self.grade_until_stable(baseline, mutants, |mutants| {
            // Neighbouring mutants share their tests and their cost. In a scattered order they wait
            // for each other less often, and the estimate of the time left is fair.
            let mut order: Vec<_> = mutants.iter().copied().enumerate().collect();
            order.sort_by_key(|(index, _)| index.reverse_bits());
            progress::parallel(self.runner.jobs, &order, |job, &(_, mutant)| {
                Ok((mutant, self.grade_one(tester, job, baseline, mutant, stop)?))
            })
        })
    }

    /// Calls `grade` for all `mutants`, and then again for each mutant that was killed by a test
    /// which has since turned out to be unreliable.
    pub fn grade_until_stable(
        &self,
        baseline: &Baseline,
        mutants: &[usize],
        mut grade: impl FnMut(&[usize]) -> Result<Vec<(usize, MutantResult)>>,
    ) -> Result<BTreeMap<usize, MutantResult>> {
        self.flakes.check_baseline(baseline)?;
        let mut results = BTreeMap::new();
        let mut pending = mutants.to_vec();
        while !pending.is_empty() {
            let trust_before = self.flakes.trust_levels();
            results.extend(grade(&pending)?);
            self.flakes.recheck_without_mutant(baseline)?;
            let trust_after = self.flakes.trust_levels();
            let has_lost_trust = |&test: &usize| trust_after[test] != trust_before[test];
            let doubtful =
                results.iter().filter(|(_, result)| result.killed_by.iter().any(has_lost_trust));
            pending = doubtful.map(|(&mutant, _)| mutant).collect();
        }
        Ok(results)
    }

    /// Tries the covering tests of one woven mutant: known killers first, and then the cheapest.
    fn grade_one(
        &self,
        tester: &dyn MutantTester,
        job: usize,
        baseline: &Baseline,
        mutant: usize,
        stop: Stop,
    ) -> Result<MutantResult> {
        let live: &dyn MutantTester = &LiveTester(&self.flakes);
        let tester_for =
            |test: &BaselineTest| if self.is_reliable(test.number) { tester } else { live };
        let mut covering_tests = Vec::from_iter(baseline.covering_tests(mutant));
        covering_tests
            .sort_by_cached_key(|(test, _)| !tester_for(test).is_known_killer(test, mutant));

        let mut furthest = Reach::Never;
        let mut kills: Vec<(&BaselineTest, Kill)> = Vec::new();
        let mut reuses = Vec::new();
        for &(test, reach) in &covering_tests {
            furthest = furthest.max(reach);
            // Where the mutant gave the same value every time, the test would run just as it did.
            if reach == Reach::Same {
                continue;
            }
            if self.is_flaky(test.number) {
                furthest = furthest.max(Reach::Unmeasured);
                continue;
            }
            let wants_counterexample =
                test.is_property && !kills.iter().any(|(killer, _)| killer.is_property);
            let request = Request { test, mutant, wants_counterexample };
            let Some(result) = tester_for(test).test(job, request)? else {
                return Ok(Verdict::Skipped(Skip::Interrupted).into());
            };
            if reach == Reach::Unsure && result.differed {
                furthest = Reach::Different;
            }
            reuses.push(result.is_reused);
            kills.extend(result.kill.map(|kill| (test, kill)));
            if stop == Stop::AtFirstKill && !kills.is_empty() {
                break;
            }
        }
        Ok(MutantResult {
            reached_by: sorted(covering_tests.iter().map(|(test, _)| test.number)),
            is_reused: !reuses.is_empty() && !reuses.contains(&false),
            ..self.combine(kills, diagnose(furthest))
        })
    }

    /// Grades a mutant that was built into `tests` as a real edit. `baseline` has the tests of the
    /// same names from a build without the edit.
    pub fn grade_rebuilt(
        &self,
        baseline: &Baseline,
        tests: &[Test],
        stop: Stop,
    ) -> Result<MutantResult> {
        let tests: HashMap<_, _> = tests.iter().map(|test| (&test.name, test)).collect();
        let steady = baseline.passed.iter().filter(|test| !self.is_flaky(test.number));
        let runs = Vec::from_iter(steady.filter_map(|baseline| {
            Some(TestRun { baseline, test: tests.get(&baseline.test.name)?, mode: Mode::Idle })
        }));
        let is_done = AtomicBool::new(false);
        let kills = parallel::map(self.runner.jobs, &runs, |job, &run| {
            if is_done.load(Relaxed) {
                return Ok(None);
            }
            let kill = kill_in(&self.flakes.confirmed_run(job, run)?);
            is_done.fetch_or(stop == Stop::AtFirstKill && kill.is_some(), Relaxed);
            Ok(kill.map(|kill| (run, kill)))
        })?;
        let mut kills = Vec::from_iter(kills.into_iter().flatten());
        if stop == Stop::AtFirstKill {
            kills.truncate(1);
        }
        if let Some((run, kill)) = kills.iter_mut().find(|(run, _)| run.baseline.is_property) {
            LiveTester(&self.flakes).add_counterexample(0, *run, kill)?;
        }
        let kills = kills.into_iter().map(|(run, kill)| (run.baseline, kill)).collect();
        let result = self.combine(kills, Diagnosis::Untraced);
        Ok(MutantResult { reached_by: result.killed_by.clone(), ..result })
    }

    /// Runs `test` in this `mode`, as job 0, with the limits that follow from its `baseline` run.
    /// Returns how it failed, or `None` if it passed.
    pub fn try_test(
        &self,
        baseline: &BaselineTest,
        test: &Test,
        mode: Mode,
    ) -> Result<Option<Kill>> {
        let run = TestRun { baseline, test, mode };
        let Some(mut kill) = kill_in(&self.flakes.confirmed_run(0, run)?) else { return Ok(None) };
        LiveTester(&self.flakes).add_counterexample(0, run, &mut kill)?;
        Ok(Some(Kill { test: Some(baseline.number), ..kill }))
    }

    /// The result of a mutant with these `kills`, or with this `diagnosis` if there are none. The
    /// verdict names the first property among the killers, since that has a counterexample to show.
    fn combine(&self, kills: Vec<(&BaselineTest, Kill)>, diagnosis: Diagnosis) -> MutantResult {
        let killed_by = sorted(kills.iter().map(|(test, _)| test.number));
        for &test in &killed_by {
            self.flakes.note_kill(test);
        }
        let verdict = match kills.into_iter().min_by_key(|(test, _)| !test.is_property) {
            Some((test, kill)) => Verdict::Killed(Kill { test: Some(test.number), ..kill }),
            None => Verdict::Survived(diagnosis, None),
        };
        MutantResult { killed_by, ..verdict.into() }
    }
}

/// Why a mutant survived, given the most that any test did at its hook.
pub fn diagnose(furthest: Reach) -> Diagnosis {
    match furthest {
        Reach::Never => Diagnosis::Unreached,
        Reach::Same | Reach::Unsure => Diagnosis::Untriggered,
        Reach::Unmeasured => Diagnosis::Unmeasured,
        Reach::Different | Reach::Entered => Diagnosis::Unnoticed,
    }
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
