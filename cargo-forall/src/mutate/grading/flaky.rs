//! Which failures are believed. One has to repeat, and its test has to pass without the mutant.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::baseline::{BaselineTest, Patience};
use super::runner::{Conditions, Outcome};
use super::{Baseline, Memory, MutantResult, TestRunner};
use crate::testing::listing::Test;
use crate::testing::outcome::FailureKind;
use crate::testing::switch::Mode;
use crate::util::progress;

/// After so many passes, a failure under the same mutant is put down to chance.
const PASSES: usize = 3;
/// How often a suspect is run with no mutant: this many times for each doubt, and on while it is quick.
const CLEAN_RUNS_FOR_DOUBT: usize = 3;
const QUICK: Duration = Duration::from_millis(500);
const MOST_CLEAN_RUNS: usize = 60;

pub struct Grader<'a> {
    pub runner: &'a TestRunner<'a>,
    pub memory: Memory,
    /// By the numbers of the tests.
    witnesses: Vec<Witness>,
    room: RwLock<()>,
}

#[derive(Default)]
struct Witness {
    standing: Mutex<Standing>,
    turn: RwLock<()>,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    trust: Trust,
    has_killed: bool,
    /// How often it has given cause for doubt.
    doubts: usize,
    /// Whether it has killed, or given such cause, since it last ran with no mutant.
    is_due: bool,
}

impl Standing {
    fn take_due(&mut self, trust: Trust) -> bool {
        self.trust == trust && mem::take(&mut self.is_due)
    }

    /// How many of its failures make a kill.
    fn burden(&self) -> usize {
        match self.trust {
            Trust::Usual if self.has_killed => 2,
            Trust::Usual => 4,
            Trust::Suspect | Trust::Flaky => 6,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    #[default]
    Usual,
    /// It has both failed and passed on the same code. That may be the doing of a mutant or of another test.
    Suspect,
    /// It has done so alone, and with no mutant.
    Flaky,
}

/// What may run at the same time as a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Any,
    /// As under `cargo test`, where a test never fights with itself over a file or a port.
    OtherTests,
    None,
}

/// A test that is to run against a mutant.
#[derive(Clone, Copy)]
pub struct Summons<'a> {
    pub record: &'a BaselineTest<'a>,
    /// That of the record, or its namesake in another build.
    pub test: &'a Test,
    pub mode: Mode,
}

impl<'a> Grader<'a> {
    pub fn new(runner: &'a TestRunner<'a>, memory: Memory) -> Self {
        let witnesses = memory.code.tests.iter().map(|_| Witness::default()).collect();
        Self { runner, memory, witnesses, room: RwLock::default() }
    }

    pub fn is_flaky(&self, test: usize) -> bool {
        self.standing(test).trust == Trust::Flaky
    }

    /// Whether it has given no cause for doubt.
    pub fn is_reliable(&self, test: usize) -> bool {
        self.standing(test).trust == Trust::Usual
    }

    /// So it is to run again with no mutant on.
    pub(super) fn note_kill(&self, test: usize) {
        let mut standing = self.standing(test);
        (standing.has_killed, standing.is_due) = (true, true);
    }

    /// Has `try_all` try the mutants, and again those whose killers have lost trust meanwhile.
    pub fn settle(
        &self,
        baseline: &Baseline,
        mutants: &[usize],
        mut try_all: impl FnMut(&[usize]) -> Result<Vec<(usize, MutantResult)>>,
    ) -> Result<BTreeMap<usize, MutantResult>> {
        let waverers = baseline.records.iter().filter(|record| record.has_wavered);
        waverers.for_each(|record| self.doubt(record.number, Trust::Suspect));
        self.vet(baseline)?;
        let mut trials = BTreeMap::new();
        let mut pending = mutants.to_vec();
        while !pending.is_empty() {
            let trust = |test| self.standing(test).trust;
            let before: Vec<_> = (0..self.witnesses.len()).map(trust).collect();
            trials.extend(try_all(&pending)?);
            self.vet(baseline)?;
            let is_void =
                |it: &MutantResult| it.killed_by.iter().any(|&test| trust(test) != before[test]);
            pending = trials.iter().filter(|(_, it)| is_void(it)).map(|(&id, _)| id).collect();
        }
        Ok(trials)
    }

    /// The outcome that is believed.
    pub(super) fn hear(&self, job: usize, summons: Summons) -> Result<Outcome> {
        let company = match self.standing(summons.record.number).trust {
            Trust::Usual => Company::Any,
            Trust::Suspect | Trust::Flaky => Company::None,
        };
        let mut outcome = self.ask(job, summons, company, Patience::Short)?;
        if outcome.death.is_some_and(|death| death != FailureKind::Failed) {
            outcome = self.ask(job, summons, Company::None, Patience::Long)?;
        }
        if outcome.death == Some(FailureKind::Failed) {
            outcome = self.refutation(job, summons)?.unwrap_or(outcome);
        }
        if outcome.death.is_some() {
            self.note_kill(summons.record.number);
        }
        Ok(outcome)
    }

    /// Repeats a test that has failed. Gives a pass, if there are enough of those before enough failures.
    fn refutation(&self, job: usize, summons: Summons) -> Result<Option<Outcome>> {
        let test = summons.record.number;
        let mut failures = 1;
        let mut passes = 0;
        loop {
            let standing = *self.standing(test);
            if failures >= standing.burden() {
                return Ok(None);
            }
            let company =
                if standing.trust == Trust::Usual { Company::OtherTests } else { Company::None };
            let outcome = self.ask(job, summons, company, Patience::Long)?;
            *if outcome.death.is_some() { &mut failures } else { &mut passes } += 1;
            match (outcome.death, passes) {
                (None, 1) => self.doubt(test, Trust::Suspect),
                (None, PASSES) => return Ok(Some(outcome)),
                _ => {}
            }
        }
    }

    fn ask(
        &self,
        job: usize,
        summons: Summons,
        company: Company,
        patience: Patience,
    ) -> Result<Outcome> {
        let conditions =
            summons.record.conditions(summons.mode, patience, self.runner.test_limits.timeout);
        self.run(job, summons, company, conditions)
    }

    /// Runs the killers side by side with no mutant, and then the suspects alone.
    fn vet(&self, baseline: &Baseline) -> Result<()> {
        if self.runner.supervisor.is_interrupted() {
            return Ok(());
        }
        let take_due = |trust| {
            Vec::from_iter(
                baseline.records.iter().filter(|it| self.standing(it.number).take_due(trust)),
            )
        };
        let passes = |job, record: &BaselineTest, company| {
            let summons = Summons { record, test: record.test, mode: Mode::Idle };
            anyhow::Ok(self.ask(job, summons, company, Patience::Long)?.death.is_none())
        };
        progress::quietly(self.runner.jobs, &take_due(Trust::Usual), |job, record| {
            if !passes(job, record, Company::OtherTests)? {
                self.doubt(record.number, Trust::Suspect);
            }
            Ok(())
        })?;
        for record in take_due(Trust::Suspect) {
            let start = Instant::now();
            let least = CLEAN_RUNS_FOR_DOUBT * self.standing(record.number).doubts;
            for _ in (0..MOST_CLEAN_RUNS).take_while(|&run| run < least || start.elapsed() < QUICK)
            {
                if !passes(0, record, Company::None)? {
                    self.doubt(record.number, Trust::Flaky);
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn run(
        &self,
        job: usize,
        summons: Summons,
        company: Company,
        conditions: Conditions,
    ) -> Result<Outcome> {
        let turn = &self.witnesses[summons.record.number].turn;
        holding(turn, company != Company::Any, || {
            holding(&self.room, company == Company::None, || {
                self.runner.run(job, summons.test, conditions)
            })
        })
    }

    fn doubt(&self, test: usize, trust: Trust) {
        let mut standing = self.standing(test);
        standing.trust = standing.trust.max(trust);
        (standing.doubts, standing.is_due) = (standing.doubts + 1, true);
    }

    fn standing(&self, test: usize) -> MutexGuard<'_, Standing> {
        self.witnesses[test].standing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn holding<T>(lock: &RwLock<()>, is_alone: bool, work: impl FnOnce() -> T) -> T {
    let _guards = (is_alone.then(|| lock.write()), (!is_alone).then(|| lock.read()));
    work()
}
