//! Tries a mutant against the tests that reach it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{PoisonError, RwLock};

use anyhow::Result;

use super::lab::{Conditions, Outcome};
use super::{Baseline, Lab, property};
use crate::progress;
use crate::results::{Counterexample, Death, Diagnosis, Kill};
use crate::switch::{Reach, Runaway};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AtFirstKill,
    AfterAllTests,
}

/// What the tests made of one mutant. Tests are given by their numbers.
pub struct Trial {
    pub result: Result<Kill, Diagnosis>,
    pub reached_by: Vec<usize>,
    pub killed_by: Vec<usize>,
}

/// Notices when two jobs run the same test at once, which `cargo test` never does.
#[derive(Default)]
struct Turn {
    lock: RwLock<()>,
    started: AtomicUsize,
    ended: AtomicUsize,
}

struct Court<'a> {
    lab: &'a Lab<'a>,
    baseline: &'a Baseline<'a>,
    turns: Vec<Turn>,
    stop: Stop,
}

impl Baseline<'_> {
    pub fn try_all(
        &self,
        lab: &Lab,
        mutants: &[usize],
        stop: Stop,
    ) -> Result<BTreeMap<usize, Trial>> {
        let turns = self.records.iter().map(|_| Turn::default()).collect();
        let court = Court { lab, baseline: self, turns, stop };
        // Neighbours share their tests and their cost. Scattered, they meet less often, and the
        // time left is a fair guess.
        let mut order: Vec<_> = mutants.iter().enumerate().collect();
        order.sort_by_key(|(index, _)| index.reverse_bits());
        let try_one = |job, &(_, &mutant): &_| Ok((mutant, court.try_one(job, mutant)?));
        Ok(progress::parallel(lab.jobs, &order, try_one)?.into_iter().collect())
    }
}

impl Court<'_> {
    fn try_one(&self, job: usize, mutant: usize) -> Result<Trial> {
        let (records, reach) = (&self.baseline.records, &self.baseline.reach[mutant]);
        let mut furthest = reach.iter().map(|(_, reach)| *reach).max().unwrap_or(Reach::Never);
        let mut deaths = Vec::new();
        // Where the mutant gave the same value every time, the test would run just as it did.
        for &(index, _) in reach.iter().filter(|(_, reach)| *reach > Reach::Same) {
            let outcome = self.run(job, index, mutant)?;
            furthest = furthest.max(outcome.trace.reach(mutant));
            if let Some(death) = outcome.death {
                deaths.push((index, death, property::panic_message(&outcome.output)));
                if self.stop == Stop::AtFirstKill {
                    break;
                }
            }
        }
        let killed_by = sorted(deaths.iter().map(|&(index, ..)| records[index].number));
        let reached_by = sorted(reach.iter().map(|&(index, _)| records[index].number));
        let result = match deaths.into_iter().min_by_key(|&(index, ..)| !records[index].is_property)
        {
            Some((index, death, message)) => {
                let has_case = matches!(death, Death::Failed | Death::OutOfSteps);
                let counterexample = match records[index].is_property && has_case {
                    true => self.counterexample(job, index, mutant)?,
                    false => None,
                };
                Ok(Kill { test: records[index].number, death, message, counterexample })
            }
            None => Err(match furthest {
                Reach::Never => Diagnosis::Unreached,
                Reach::Same | Reach::Unsure => Diagnosis::Untriggered,
                Reach::Different => Diagnosis::Unnoticed,
            }),
        };
        Ok(Trial { result, reached_by, killed_by })
    }

    /// Two runs of a test may fight over a file or a port, so a failure in company is not believed.
    fn run(&self, job: usize, index: usize, mutant: usize) -> Result<Outcome> {
        let (record, turn) = (&self.baseline.records[index], &self.turns[index]);
        let run = || self.lab.run(job, record.test, record.against(mutant));
        let (outcome, was_alone) = turn.shared(run);
        if was_alone || outcome.as_ref().is_ok_and(|it| it.death != Some(Death::Failed)) {
            return outcome;
        }
        let _alone = turn.lock.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }

    /// Runs a property again, to shrink its case. If that crashes or takes too long, the first case
    /// that failed will do.
    fn counterexample(
        &self,
        job: usize,
        index: usize,
        mutant: usize,
    ) -> Result<Option<Counterexample>> {
        let record = &self.baseline.records[index];
        for shrinks in [true, false] {
            let conditions =
                Conditions { shrinks, runaway: Runaway::Panics, ..record.against(mutant) };
            let (outcome, _) =
                self.turns[index].shared(|| self.lab.run(job, record.test, conditions));
            if let Some(found) = property::counterexample(&outcome?.output) {
                return Ok(Some(Counterexample { is_shrunk: shrinks, ..found }));
            }
        }
        Ok(None)
    }
}

impl Turn {
    /// Also tells whether no other run overlapped this one.
    fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        let ended = self.ended.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = run();
        let was_alone = self.started.load(SeqCst) == ended + 1;
        self.ended.fetch_add(1, SeqCst);
        (result, was_alone)
    }
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
