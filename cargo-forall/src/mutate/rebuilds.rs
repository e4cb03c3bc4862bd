//! The mutants that cannot be switched on. Each is made as a real edit, built and tested.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::Result;

use super::build::{Builder, Built, Plain, Targets};
use super::failures::ensure_none_fail;
use super::grading::{Baseline, Grader, MutantResult, Stop};
use super::plan::Site;
use crate::cli::Mutate;
use crate::discover::Skip;
use crate::report::results::{Diagnosis, Kill, Verdict};
use crate::testing::listing::{Listing, Test};
use crate::testing::outcome::FailureKind;
use crate::testing::process::Limits;
use crate::util::progress;

pub struct Rebuilds<'a> {
    pub builder: &'a Builder<'a>,
    pub grader: &'a Grader<'a>,
    pub options: &'a Mutate,
    pub stop: Stop,
}

impl Rebuilds<'_> {
    /// `woven` are the tests of the woven build, which give their namesakes their numbers. The functions with these
    /// `entries` are to tell when they run.
    pub fn try_all(
        &self,
        sites: &[Site],
        woven: &[Test],
        entries: HashSet<usize>,
    ) -> Result<BTreeMap<usize, MutantResult>> {
        let runner = self.grader.runner;
        let start = Instant::now();
        let (plain, programs) = Plain::build(self.builder, entries)?;
        let Listing { tests, broken, left_out } =
            Listing::of(programs, &self.options.tests, runner.supervisor)?;
        // A mutant of a procedural macro may never end. Cargo runs a compiler on each core.
        let usual = start.elapsed() * 5 + Duration::from_secs(20);
        let limits = Limits {
            time: Some(self.options.build_timeout.unwrap_or(usual)),
            memory: Some(
                runner.test_limits.bytes() * (thread::available_parallelism()?.get() as u64 + 1),
            ),
        };
        ensure_none_fail(&broken, &left_out, self.builder)?;
        let numbers: HashMap<_, _> = woven.iter().map(|it| &it.name).zip(0..).collect();
        let tests = tests.iter().filter_map(|test| Some((*numbers.get(&test.name)?, test)));
        let tests = tests.filter(|&(number, _)| !self.grader.is_flaky(number));
        let baseline = Baseline::run(runner, &Vec::from_iter(tests), 1)?;
        ensure_none_fail(&baseline.failures, &left_out, self.builder)?;

        // In a build that traces nothing, a mutant may lead a test anywhere.
        let anywhere =
            self.grader.memory.code.functions.values().filter(|_| plain.entries.is_empty());
        let ids = Vec::from_iter(sites.iter().map(|site| site.id));
        self.grader.settle(&baseline, &ids, |ids| {
            let sites = Vec::from_iter(sites.iter().filter(|site| ids.contains(&site.id)));
            let trials = progress::parallel(1, &sites, |_, &&site| {
                if runner.supervisor.is_interrupted() {
                    return Ok((site.id, Verdict::Skipped(Skip::Interrupted).into()));
                }
                let attempt =
                    || plain.with_edit(site, || self.try_one(&plain, site, &baseline, limits));
                let mut trial = attempt()?;
                // A failed build has to repeat too, and the original has to build.
                if trial.verdict.kill().is_some_and(|kill| kill.test.is_none()) {
                    plain.refresh(limits)?;
                    trial = attempt()?;
                }
                trial.detours.extend(anywhere.clone());
                Ok((site.id, trial))
            })?;
            if !runner.supervisor.is_interrupted() {
                plain.refresh(Limits::default())?;
            }
            Ok(trials)
        })
    }

    fn try_one(
        &self,
        plain: &Plain,
        site: Site,
        baseline: &Baseline,
        limits: Limits,
    ) -> Result<MutantResult> {
        let mut trial = MutantResult::from(Verdict::Survived(Diagnosis::Untraced, None));
        let mut done = HashSet::new();
        let all = if self.stop == Stop::AtFirstKill { plain.targets() } else { &[Targets::All] };
        for &targets in all {
            let programs = match plain.build_edited(site, targets, limits)? {
                Built::Programs(programs) => programs,
                Built::Verdict(verdict) => return Ok(verdict.into()),
            };
            let Listing { mut tests, broken, .. } =
                Listing::of(programs, &self.options.tests, self.grader.runner.supervisor)?;
            if let Some(doctest) = broken.first() {
                let error = doctest.output.lines().find(|it| !it.is_empty()).unwrap_or_default();
                let kill =
                    Kill::by_build(FailureKind::Failed, format!("{}: {error}", doctest.name));
                return Ok(Verdict::Killed(kill).into());
            }
            tests.retain(|test| done.insert(test.name.clone()));
            let earlier =
                mem::replace(&mut trial, self.grader.try_built(baseline, &tests, self.stop)?);
            if trial.verdict.status().is_kill() {
                break;
            }
            trial.detours.extend(earlier.detours);
        }
        Ok(trial)
    }
}
