//! Tries a mutant against the tests that may kill it.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::baseline::Patience;
use super::court::{Company, Summons};
use super::lab::Outcome;
use super::{Baseline, Court, Stop, Test, Trial, property};
use crate::progress;
use crate::results::{Counterexample, Death, Diagnosis, Kill, Verdict};
use crate::switch::{Mode, Reach, Runaway};

impl Court<'_> {
    /// Switches each of the mutants on in turn.
    pub fn try_woven(
        &self,
        baseline: &Baseline,
        mutants: &[usize],
        stop: Stop,
    ) -> Result<BTreeMap<usize, Trial>> {
        self.settle(baseline, mutants, |mutants| {
            // Neighbours share their tests and their cost. Scattered, they meet less often, and the
            // time left is a fair guess.
            let mut order: Vec<_> = mutants.iter().enumerate().collect();
            order.sort_by_key(|(index, _)| index.reverse_bits());
            progress::parallel(self.lab.jobs, &order, |job, &(_, &mutant)| {
                Ok((mutant, self.switch_on(job, baseline, mutant, stop)?))
            })
        })
    }

    fn switch_on(
        &self,
        job: usize,
        baseline: &Baseline,
        mutant: usize,
        stop: Stop,
    ) -> Result<Trial> {
        let reach =
            baseline.reach[mutant].iter().map(|&(at, reach)| (&baseline.records[at], reach));
        let (mut furthest, mut deaths) = (Reach::Never, Vec::new());
        for (record, reach) in reach.clone() {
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
            let outcome = self.hear(job, summons)?;
            if reach == Reach::Unsure {
                furthest = furthest.max(outcome.trace.reach(mutant));
            }
            deaths.extend(outcome.death.map(|_| (summons, outcome)));
            if stop == Stop::AtFirstKill && !deaths.is_empty() {
                break;
            }
        }
        let diagnosis = match furthest {
            Reach::Never => Diagnosis::Unreached,
            Reach::Same | Reach::Unsure => Diagnosis::Untriggered,
            Reach::Unmeasured => Diagnosis::Unmeasured,
            Reach::Different => Diagnosis::Unnoticed,
        };
        let reached_by = sorted(reach.map(|(record, _)| record.number));
        Ok(Trial { reached_by, ..self.conclude(job, deaths, diagnosis)? })
    }

    /// Runs `tests`, which were built with a mutant in their source. `baseline` has their namesakes.
    pub fn try_built(&self, baseline: &Baseline, tests: &[Test], stop: Stop) -> Result<Trial> {
        let tests: HashMap<_, _> = tests.iter().map(|test| (&test.name, test)).collect();
        let records = baseline.records.iter().filter(|record| !self.is_flaky(record.number));
        let summons = records.filter_map(|record| {
            Some(Summons { record, test: tests.get(&record.test.name)?, mode: Mode::Idle })
        });
        let is_over = AtomicBool::new(false);
        let deaths =
            progress::quietly(self.lab.jobs, &Vec::from_iter(summons), |job, &summons| {
                if is_over.load(Relaxed) {
                    return Ok(None);
                }
                let outcome = Some(self.hear(job, summons)?).filter(|it| it.death.is_some());
                is_over.fetch_or(stop == Stop::AtFirstKill && outcome.is_some(), Relaxed);
                Ok(outcome.map(|outcome| (summons, outcome)))
            })?;
        let most = if stop == Stop::AtFirstKill { 1 } else { usize::MAX };
        let deaths = deaths.into_iter().flatten().take(most).collect();
        let trial = self.conclude(0, deaths, Diagnosis::Untraced)?;
        Ok(Trial { reached_by: trial.killed_by.clone(), ..trial })
    }

    /// Of the tests that died, a property tells most.
    fn conclude(
        &self,
        job: usize,
        deaths: Vec<(Summons, Outcome)>,
        diagnosis: Diagnosis,
    ) -> Result<Trial> {
        let killed_by = sorted(deaths.iter().map(|(it, _)| it.record.number));
        let Some((summons, Outcome { death: Some(death), output, .. })) =
            deaths.into_iter().min_by_key(|(it, _)| !it.record.is_property)
        else {
            return Ok(Verdict::Survived(diagnosis, None).into());
        };
        let has_case = matches!(death, Death::Failed | Death::OutOfSteps);
        let counterexample = match summons.record.is_property && has_case {
            true => self.counterexample(job, summons)?,
            false => None,
        };
        let (test, message) = (Some(summons.record.number), property::panic_message(&output));
        let verdict = Verdict::Killed(Kill { test, death, message, counterexample });
        Ok(Trial { killed_by, ..verdict.into() })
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
