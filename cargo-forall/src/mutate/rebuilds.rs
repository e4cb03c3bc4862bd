//! The mutants that cannot be switched on. Each is made as a real edit, built and tested.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::Result;

use super::failures::ensure_none_fail;
use crate::build::{Builder, Built, Plain, Targets};
use crate::cli::Mutate;
use crate::find::Skip;
use crate::listing::{Listing, Test};
use crate::plan::Site;
use crate::process::Limits;
use crate::progress;
use crate::results::{Death, Diagnosis, Kill, Verdict};
use crate::suite::{Baseline, Court, Stop, Trial};

pub struct Rebuilds<'a> {
    pub builder: &'a Builder<'a>,
    pub court: &'a Court<'a>,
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
    ) -> Result<BTreeMap<usize, Trial>> {
        let lab = self.court.lab;
        let start = Instant::now();
        let (plain, programs) = Plain::build(self.builder, entries)?;
        let Listing { tests, broken, left_out } =
            Listing::of(programs, &self.options.tests, lab.supervisor)?;
        // A mutant of a procedural macro may never end. Cargo runs a compiler on each core.
        let usual = start.elapsed() * 5 + Duration::from_secs(20);
        let limits = Limits {
            time: Some(self.options.build_timeout.unwrap_or(usual)),
            memory: Some(
                lab.allowance.bytes() * (thread::available_parallelism()?.get() as u64 + 1),
            ),
        };
        ensure_none_fail(&broken, &left_out, self.builder)?;
        let numbers: HashMap<_, _> = woven.iter().map(|it| &it.name).zip(0..).collect();
        let tests = tests.iter().filter_map(|test| Some((*numbers.get(&test.name)?, test)));
        let tests = tests.filter(|&(number, _)| !self.court.is_flaky(number));
        let baseline = Baseline::run(lab, &Vec::from_iter(tests), 1)?;
        ensure_none_fail(&baseline.failures, &left_out, self.builder)?;

        // In a build that traces nothing, a mutant may lead a test anywhere.
        let anywhere =
            self.court.memory.code.functions.values().filter(|_| plain.entries.is_empty());
        let ids = Vec::from_iter(sites.iter().map(|site| site.id));
        self.court.settle(&baseline, &ids, |ids| {
            let sites = Vec::from_iter(sites.iter().filter(|site| ids.contains(&site.id)));
            let trials = progress::parallel(1, &sites, |_, &&site| {
                if lab.supervisor.is_interrupted() {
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
            if !lab.supervisor.is_interrupted() {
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
    ) -> Result<Trial> {
        let mut trial = Trial::from(Verdict::Survived(Diagnosis::Untraced, None));
        let mut done = HashSet::new();
        let all = if self.stop == Stop::AtFirstKill { plain.targets() } else { &[Targets::All] };
        for &targets in all {
            let programs = match plain.build_edited(site, targets, limits)? {
                Built::Programs(programs) => programs,
                Built::Verdict(verdict) => return Ok(verdict.into()),
            };
            let Listing { mut tests, broken, .. } =
                Listing::of(programs, &self.options.tests, self.court.lab.supervisor)?;
            if let Some(doctest) = broken.first() {
                let error = doctest.output.lines().find(|it| !it.is_empty()).unwrap_or_default();
                let kill = Kill::by_build(Death::Failed, format!("{}: {error}", doctest.name));
                return Ok(Verdict::Killed(kill).into());
            }
            tests.retain(|test| done.insert(test.name.clone()));
            let earlier =
                mem::replace(&mut trial, self.court.try_built(baseline, &tests, self.stop)?);
            if trial.verdict.status().is_kill() {
                break;
            }
            trial.detours.extend(earlier.detours);
        }
        Ok(trial)
    }
}
