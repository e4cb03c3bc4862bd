//! The run of each test with no mutant on, which tells what it reaches and what it costs.

use std::time::Duration;

use anyhow::Result;

use super::runner::{Conditions, Outcome, TestRunner};
use crate::testing::listing::{Failure, Test};
use crate::testing::switch::{Mode, Reach, Setting};
use crate::util::progress;

/// A test is named once it has run for this long, since it may never end.
const SLOW: Duration = Duration::from_secs(3);
/// How often a test that fails among others is tried alone.
const RETRIES: usize = 4;

pub struct Baseline<'a> {
    /// The tests that passed, the cheapest first.
    pub records: Vec<BaselineTest<'a>>,
    /// For each hook, the places in `records` of the tests that reach it, and how far.
    pub reach: Vec<Vec<(usize, Reach)>>,
    pub failures: Vec<Failure>,
}

pub struct BaselineTest<'a> {
    /// Its place among all tests.
    pub number: usize,
    pub test: &'a Test,
    pub is_property: bool,
    pub has_wavered: bool,
    pub elapsed: Duration,
    /// Those under which it passed.
    conditions: Conditions,
    steps: u64,
    reached: Vec<(usize, Reach)>,
    /// The entries of the functions that it ran, in order.
    pub(super) entered: Vec<usize>,
}

/// How long a test may go on.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Enough for most mutants. To run out of it is no more than a suspicion.
    Short,
    /// Enough for one that is only much slower.
    Long,
}

impl<'a> Baseline<'a> {
    /// `tests` come with their numbers, and run with `scale` times their cases.
    pub fn run(runner: &TestRunner, tests: &[(usize, &'a Test)], scale: u32) -> Result<Self> {
        let usual = Conditions { setting: Setting::TRACING, shrinks: false, scale, time: None };
        let attempt = |job, (number, test): (_, &'a Test), conditions, has_wavered| {
            let Outcome { death, output, properties, trace, elapsed } =
                runner.run(job, test, conditions)?;
            let steps = trace.steps();
            let reached = trace.reached().collect();
            let is_property = properties.has_run;
            anyhow::Ok(match death {
                None => Ok(BaselineTest {
                    number,
                    test,
                    is_property,
                    has_wavered,
                    elapsed,
                    conditions,
                    steps,
                    reached,
                    entered: trace.entered(),
                }),
                Some(death) => Err(Failure { name: test.name.clone(), death, output }),
            })
        };
        let attempts = progress::parallel(runner.jobs, tests, |job, &it| {
            let hint = format!("{} (--skip-test leaves it out)", it.1.name);
            progress::if_slower(SLOW * scale, &hint, || attempt(job, it, usual, false))
        })?;

        // A test may count comparisons, look at a shrunk case, need a file to itself, or be flaky.
        let setting = Setting { mode: Mode::Tracing { compares: false }, ..usual.setting };
        let plain = Conditions { setting, shrinks: true, ..usual };
        let mut records = Vec::new();
        let mut failures = Vec::new();
        for (&test, mut outcome) in tests.iter().zip(attempts) {
            for _ in 0..if failures.is_empty() { RETRIES } else { 1 } {
                outcome = if outcome.is_ok() { break } else { attempt(0, test, plain, true)? };
            }
            match outcome {
                Ok(record) => records.push(record),
                Err(failure) => failures.push(failure),
            }
        }
        // Steps order the tests the same way in every run. Time only sets apart the slow ones.
        records.sort_by_key(|it| {
            ((it.elapsed.as_millis() / 100).checked_ilog2(), it.steps, it.number)
        });
        let mut reach = vec![Vec::new(); runner.hooks];
        for (index, record) in records.iter_mut().enumerate() {
            for (hook, how_far) in std::mem::take(&mut record.reached) {
                reach[hook].push((index, how_far));
            }
        }
        Ok(Self { records, reach, failures })
    }

    /// That of the properties alone, with `scale` times their cases.
    pub fn of_properties(&self, runner: &TestRunner, scale: u32) -> Result<Self> {
        let properties = self.records.iter().filter(|record| record.is_property);
        let properties: Vec<_> = properties.map(|record| (record.number, record.test)).collect();
        let baseline = Self::run(runner, &properties, scale)?;
        for failure in &baseline.failures {
            eprintln!(
                "warning: with more cases and no mutant, {} fails. That may be a real bug. It is left \
                 out of this step\n{failure}",
                failure.name
            );
        }
        Ok(baseline)
    }
}

impl BaselineTest<'_> {
    pub fn has_entered(&self, function: usize) -> bool {
        self.entered.binary_search(&function).is_ok()
    }

    pub(super) fn scale(&self) -> u32 {
        self.conditions.scale
    }

    pub fn conditions(
        &self,
        mode: Mode,
        patience: Patience,
        timeout: Option<Duration>,
    ) -> Conditions {
        let steps = |more| self.steps.saturating_mul(20).saturating_add(more);
        let long = self.elapsed * 10 + Duration::from_secs(5);
        let (steps, time) = match (patience, timeout) {
            (Patience::Short, _) => (steps(1_000_000), self.elapsed * 5 + Duration::from_secs(1)),
            (Patience::Long, None) => (steps(50_000_000), long),
            (Patience::Long, Some(timeout)) => (u64::MAX, timeout.max(long)),
        };
        let setting = Setting { mode, steps, ..self.conditions.setting };
        Conditions { setting, time: Some(time), ..self.conditions }
    }
}
