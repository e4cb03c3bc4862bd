//! Tries a mutant against the tests that may kill it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::baseline::Patience;
use super::flaky::{Company, Summons};
use super::runner::Outcome;
use super::{Baseline, BaselineTest, Grader, Hearing, MutantResult, Stop, output};
use crate::discover::Skip;
use crate::report::results::{Counterexample, Diagnosis, Kill, Verdict};
use crate::testing::listing::{REPLAYS, Test};
use crate::testing::outcome::FailureKind;
use crate::testing::switch::{Mode, Reach, Runaway};
use crate::util::progress;

/// Enough for a failure that shows half of the time.
const RERUNS: usize = 8;

impl Grader<'_> {
    /// Switches each of the mutants on in turn.
    pub fn try_woven(
        &self,
        baseline: &Baseline,
        mutants: &[usize],
        stop: Stop,
    ) -> Result<BTreeMap<usize, MutantResult>> {
        let prints = Vec::from_iter(baseline.records.iter().map(|it| self.memory.code.print(it)));
        self.settle(baseline, mutants, |mutants| {
            // Neighbours share their tests and their cost. Scattered, they meet less often, and the
            // time left is a fair guess.
            let mut order: Vec<_> = mutants.iter().enumerate().collect();
            order.sort_by_key(|(index, _)| index.reverse_bits());
            progress::parallel(self.runner.jobs, &order, |job, &(_, &mutant)| {
                Ok((mutant, self.switch_on(job, (baseline, &prints), mutant, stop)?))
            })
        })
    }

    /// `prints` are those of the records of `baseline`.
    fn switch_on(
        &self,
        job: usize,
        (baseline, prints): (&Baseline, &[u64]),
        mutant: usize,
        stop: Stop,
    ) -> Result<MutantResult> {
        let memory = self.memory.of(mutant);
        let mut reach = baseline.reach[mutant].clone();
        let recall = |at: usize| {
            memory.get(&prints[at]).filter(|_| self.is_reliable(baseline.records[at].number))
        };
        reach.sort_by_key(|&(at, _)| recall(at).is_none_or(|it| it.kill.is_none()));
        let mut furthest = Reach::Never;
        let mut hearings = Vec::new();
        let mut is_reused = None;
        for &(at, reach) in &reach {
            let record = &baseline.records[at];
            furthest = furthest.max(reach);
            // Where the mutant gave the same value every time, the test would run just as it did.
            if reach == Reach::Same {
                continue;
            }
            if self.is_flaky(record.number) {
                furthest = furthest.max(Reach::Unmeasured);
                continue;
            }
            let summons = Summons { record, test: record.test, mode: Mode::Mutant(mutant) };
            is_reused = Some(is_reused.unwrap_or(true) && recall(at).is_some());
            let hearing = match recall(at) {
                Some(&hearing) => hearing.clone(),
                None if self.runner.supervisor.is_interrupted() => {
                    return Ok(Verdict::Skipped(Skip::Interrupted).into());
                }
                None => self.hearing(summons, prints[at], &self.hear(job, summons)?),
            };
            if reach == Reach::Unsure && hearing.differed {
                furthest = Reach::Different;
            }
            let is_over = stop == Stop::AtFirstKill && hearing.kill.is_some();
            hearings.push((summons, hearing));
            if is_over {
                break;
            }
        }
        let diagnosis = match furthest {
            Reach::Never => Diagnosis::Unreached,
            Reach::Same | Reach::Unsure => Diagnosis::Untriggered,
            Reach::Unmeasured => Diagnosis::Unmeasured,
            Reach::Different | Reach::Entered => Diagnosis::Unnoticed,
        };
        let is_reused = is_reused.unwrap_or(false);
        let trial = self.conclude(job, &mut hearings, diagnosis, is_reused)?;
        self.memory.keep(
            mutant,
            hearings.into_iter().map(|(it, hearing)| (it.record.number, hearing)).collect(),
        );
        let reached_by = sorted(reach.iter().map(|&(at, _)| baseline.records[at].number));
        Ok(MutantResult { reached_by, ..trial })
    }

    fn hearing(
        &self,
        Summons { record, mode, .. }: Summons,
        test: u64,
        outcome: &Outcome,
    ) -> Hearing {
        let detours = outcome.trace.entered().into_iter().filter(|&it| !record.has_entered(it));
        let message = || output::panic_message(&outcome.output);
        Hearing {
            test,
            detours: detours
                .filter_map(|it| self.memory.code.functions.get(&it).copied())
                .collect(),
            differed: matches!(mode, Mode::Mutant(it) if outcome.trace.reach(it) == Reach::Different),
            kill: outcome.death.map(|death| Kill {
                test: None,
                death,
                message: message(),
                counterexample: None,
            }),
        }
    }

    /// Runs `tests`, which were built with a mutant in their source. `baseline` has their namesakes.
    pub fn try_built(
        &self,
        baseline: &Baseline,
        tests: &[Test],
        stop: Stop,
    ) -> Result<MutantResult> {
        let tests: HashMap<_, _> = tests.iter().map(|test| (&test.name, test)).collect();
        let records = baseline.records.iter().filter(|record| !self.is_flaky(record.number));
        let summons = records.filter_map(|record| {
            Some(Summons { record, test: tests.get(&record.test.name)?, mode: Mode::Idle })
        });
        let is_over = AtomicBool::new(false);
        let hearings =
            progress::quietly(self.runner.jobs, &Vec::from_iter(summons), |job, &summons| {
                if is_over.load(Relaxed) {
                    return Ok(None);
                }
                let hearing = self.hearing(summons, 0, &self.hear(job, summons)?);
                is_over.fetch_or(stop == Stop::AtFirstKill && hearing.kill.is_some(), Relaxed);
                Ok(Some((summons, hearing)))
            })?;
        let mut hearings = Vec::from_iter(hearings.into_iter().flatten());
        if let Some(first) =
            hearings.iter().position(|it| it.1.kill.is_some() && stop == Stop::AtFirstKill)
        {
            hearings = vec![hearings.swap_remove(first)];
        }
        let trial = self.conclude(0, &mut hearings, Diagnosis::Untraced, false)?;
        let detours = hearings.into_iter().flat_map(|it| it.1.detours).collect();
        Ok(MutantResult { reached_by: trial.killed_by.clone(), detours, ..trial })
    }

    /// Whether a test fails in any of a few runs with no mutant on, and with its saved cases whatever the user says.
    pub fn ever_fails(&self, record: &BaselineTest) -> Result<bool> {
        let mut test = record.test.clone();
        Arc::make_mut(&mut test.invocation).variables.push((REPLAYS.into(), "1".into()));
        let conditions =
            record.conditions(Mode::Idle, Patience::Long, self.runner.test_limits.timeout);
        for _ in 0..RERUNS {
            if self.runner.run(0, &test, conditions)?.death.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How one test dies, if it does.
    pub fn try_test(&self, record: &BaselineTest, mode: Mode) -> Result<Option<Kill>> {
        let summons = Summons { record, test: record.test, mode };
        let hearing = self.hearing(summons, 0, &self.hear(0, summons)?);
        let trial = self.conclude(0, &mut [(summons, hearing)], Diagnosis::Untraced, false)?;
        Ok(trial.verdict.kill().cloned())
    }

    /// Of the tests that died, a property tells most. Its hearing gains the case.
    fn conclude(
        &self,
        job: usize,
        hearings: &mut [(Summons, Hearing)],
        diagnosis: Diagnosis,
        is_reused: bool,
    ) -> Result<MutantResult> {
        let deaths = Vec::from_iter(
            hearings.iter_mut().filter_map(|(it, hearing)| Some((*it, hearing.kill.as_mut()?))),
        );
        let killed_by = sorted(deaths.iter().map(|(it, _)| it.record.number));
        killed_by.iter().for_each(|&test| self.note_kill(test));
        let Some((summons, kill)) = deaths.into_iter().min_by_key(|(it, _)| !it.record.is_property)
        else {
            return Ok(MutantResult { is_reused, ..Verdict::Survived(diagnosis, None).into() });
        };
        let has_case = summons.record.is_property
            && matches!(kill.death, FailureKind::Failed | FailureKind::OutOfSteps);
        if has_case && !is_reused {
            kill.counterexample = self.counterexample(job, summons)?;
        }
        let verdict = Verdict::Killed(Kill { test: Some(summons.record.number), ..kill.clone() });
        Ok(MutantResult { killed_by, is_reused, ..verdict.into() })
    }

    /// Runs a property again, to shrink its case. If that crashes or takes too long, the first case
    /// that failed will do.
    fn counterexample(&self, job: usize, summons: Summons) -> Result<Option<Counterexample>> {
        let Summons { record, mode, .. } = summons;
        let mut conditions = record.conditions(mode, Patience::Short, None);
        conditions.time = record.conditions(mode, Patience::Long, None).time;
        conditions.setting.runaway = Runaway::Panics;
        for shrinks in [true, false] {
            conditions.shrinks = shrinks;
            let outcome = self.run(job, summons, Company::Any, conditions)?;
            if let Some(found) = outcome.properties.counterexample {
                return Ok(Some(Counterexample { is_shrunk: shrinks, ..found }));
            }
        }
        Ok(None)
    }
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
