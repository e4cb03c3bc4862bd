//! The run of each test with no mutant on, which tells what it reaches and what it costs.

use std::time::Duration;

use anyhow::Result;

use super::lab::{Conditions, Lab, Outcome};
use super::{Test, listing, property};
use crate::progress;
use crate::results::TestName;
use crate::switch::{Reach, Runaway};

/// A test is named once it has run for this long, since it may never end.
const SLOW: Duration = Duration::from_secs(3);

pub struct Baseline<'a> {
    /// The tests that passed, the cheapest first.
    pub records: Vec<Record<'a>>,
    /// For each hook, the places in `records` of the tests that reach it, and how far.
    pub reach: Vec<Vec<(usize, Reach)>>,
    failures: Vec<(TestName, String)>,
}

pub struct Record<'a> {
    /// Its place among all tests.
    pub number: usize,
    pub test: &'a Test,
    pub is_property: bool,
    /// Those under which it passed.
    conditions: Conditions,
    steps: u64,
    elapsed: Duration,
    reached: Vec<(usize, Reach)>,
}

impl<'a> Baseline<'a> {
    /// All tests have to pass.
    pub fn of_all(lab: &Lab, tests: &'a [Test]) -> Result<Self> {
        let baseline = Self::run(lab, &tests.iter().enumerate().collect::<Vec<_>>(), 1)?;
        listing::ensure_none_fail(&baseline.failures)?;
        Ok(baseline)
    }

    /// That of the properties alone, with `scale` times their cases.
    pub fn of_properties(&self, lab: &Lab, scale: u32) -> Result<Self> {
        let properties = self.records.iter().filter(|record| record.is_property);
        let properties: Vec<_> = properties.map(|record| (record.number, record.test)).collect();
        let baseline = Self::run(lab, &properties, scale)?;
        for (name, output) in &baseline.failures {
            let case = property::counterexample(output).map(|it| format!(" {it}"));
            eprintln!(
                "warning: with more cases and no mutant, {name} fails{}. That may be a real bug. \
                 It is left out of this step",
                case.unwrap_or_default()
            );
        }
        Ok(baseline)
    }

    fn run(lab: &Lab, tests: &[(usize, &'a Test)], scale: u32) -> Result<Self> {
        let usual = Conditions {
            mutant: None,
            compares: true,
            shrinks: false,
            scale,
            steps: u64::MAX,
            runaway: Runaway::Exits,
            time: None,
        };
        let attempt = |job, (number, test), conditions| {
            let Outcome { death, output, trace, elapsed } = lab.run(job, test, conditions)?;
            let (steps, reached) = (trace.steps(), trace.reached().collect());
            let is_property = property::is_property(&output);
            let record = Record { number, test, is_property, conditions, steps, elapsed, reached };
            anyhow::Ok(if death.is_none() { Ok(record) } else { Err(output) })
        };
        let attempts = progress::parallel(lab.jobs, tests, |job, &it| {
            let hint = format!("{} (--skip-test leaves it out)", it.1.name);
            progress::if_slower(SLOW * scale, &hint, || attempt(job, it, usual))
        })?;

        let (mut records, mut failures) = (Vec::new(), Vec::new());
        for (&test, first) in tests.iter().zip(attempts) {
            // A test may count comparisons, look at a shrunk case, or need a file to itself.
            let plain = Conditions { compares: false, shrinks: true, ..usual };
            match if first.is_ok() { first } else { attempt(0, test, plain)? } {
                Ok(record) => records.push(record),
                Err(output) => failures.push((test.1.name.clone(), output)),
            }
        }
        // Steps order the tests the same way in every run. Time only sets apart the slow ones.
        records.sort_by_key(|it| {
            ((it.elapsed.as_millis() / 100).checked_ilog2(), it.steps, it.number)
        });
        let mut reach = vec![Vec::new(); lab.hooks];
        for (index, record) in records.iter_mut().enumerate() {
            for (hook, how_far) in std::mem::take(&mut record.reached) {
                reach[hook].push((index, how_far));
            }
        }
        Ok(Self { records, reach, failures })
    }
}

impl Record<'_> {
    /// How to run the test against `mutant`, with room for one that is only slower.
    pub fn against(&self, mutant: usize) -> Conditions {
        Conditions {
            mutant: Some(mutant),
            compares: false,
            steps: self.steps.saturating_mul(20).saturating_add(1_000_000),
            time: Some(self.elapsed * 10 + Duration::from_secs(3)),
            ..self.conditions
        }
    }
}
