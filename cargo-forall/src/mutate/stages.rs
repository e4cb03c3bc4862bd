//! The steps of a run, from the build to the last trial.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Findings;
use super::build::Builder;
use super::cache::{Digests, Grounds, Keys, Place, Record};
use super::failures::ensure_none_fail;
use super::grading::{Baseline, Grader, Memory, Stop, TestRunner};
use super::hunt::{Bag, Hunt};
use super::rebuilds::Rebuilds;
use crate::cli::Mutate;
use crate::discover::Skip;
use crate::report::results::{Retry, Verdict};
use crate::testing::listing::{Listing, Test};
use crate::util::progress;
use crate::util::text::count;

pub struct Stages<'a> {
    pub builder: &'a Builder<'a>,
    pub options: &'a Mutate,
    pub digests: &'a Digests<'a>,
    pub keys: Keys,
    /// It gains what is found, even if the run ends in an error.
    pub record: &'a mut Record,
    /// Where that is kept, if it is.
    pub place: Option<&'a Place>,
}

impl Stages<'_> {
    pub fn run(&mut self) -> Result<Findings> {
        let Self { builder: builder @ Builder { plan, cargo, .. }, options, digests, .. } = *self;
        progress::stage(
            "Building",
            &format!("{} in one copy", count(plan.sites().count(), "mutant")),
        );
        let types = digests.types();
        let known = self.record.refusals(&self.keys, types);
        let (programs, hooks) = builder.woven(known.clone())?;
        self.record.add_refusals(&self.keys, types, &hooks.refused);
        // Those took several builds to learn, and Ctrl-C does not wait for us yet.
        if let Some(place) =
            self.place.filter(|it| hooks.refused.len() > known.len() && !it.path.exists())
        {
            place.save(self.record);
        }

        let runner = &TestRunner::new(cargo.supervisor, options, plan.wanted.len());
        let listing = Listing::of(programs, &options.tests, cargo.supervisor)?;
        listing.ensure_any(&options.tests)?;
        let Listing { tests, broken, left_out } = listing;
        ensure_none_fail(&broken, &left_out, builder)?;
        progress::stage("Running", &format!("{} with no mutant on", count(tests.len(), "test")));
        let baseline = Baseline::run(runner, &Vec::from_iter(tests.iter().enumerate()), 1)?;
        ensure_none_fail(&baseline.failures, &left_out, builder)?;

        let memory =
            Memory::new(digests.code(plan, &hooks, &tests), self.record.hearings(&self.keys));
        let grader = &Grader::new(runner, memory);
        let mut findings = Findings::new(hooks, &baseline);
        cargo.supervisor.defer_interruption();
        let outcome = self
            .switch(grader, &baseline, &mut findings)
            .and_then(|()| self.rebuild(grader, &baseline, &tests, &mut findings));
        self.record
            .add_hearings(&self.keys, grader.memory.hearings(|test| grader.is_reliable(test)));
        self.record.prune(&self.keys);
        (0..)
            .zip(&mut findings.tests)
            .for_each(|(number, test)| test.is_flaky = grader.is_flaky(number));
        if outcome.is_err() {
            findings.failures.iter().for_each(|it| eprintln!("\nThe real code fails.\n{it}\n"));
        }
        outcome.map(|()| findings)
    }

    fn stop(&self) -> Stop {
        if self.options.matrix { Stop::AfterAllTests } else { Stop::AtFirstKill }
    }

    fn switch(&self, grader: &Grader, baseline: &Baseline, findings: &mut Findings) -> Result<()> {
        let sites = self.builder.plan.sites().map(|it| it.id);
        let woven = Vec::from_iter(sites.filter(|&it| findings.is_switchable(it)));
        progress::stage("Trying", &count(woven.len(), "mutant"));
        findings.add_trials(grader.try_woven(baseline, &woven, self.stop())?);

        let survivors = findings.survivors();
        let Mutate { more_cases, hunt, .. } = *self.options;
        if survivors.is_empty() || more_cases.is_none() && hunt.is_none() {
            return Ok(());
        }
        if grader.runner.supervisor.is_interrupted() {
            findings.is_cut_short = true;
            return Ok(());
        }
        let what = count(survivors.len(), "survivor");
        if !findings.tests.iter().any(|test| test.is_property) {
            let flag = if hunt.is_some() { "--hunt" } else { "--more-cases" };
            eprintln!("warning: {flag} has no effect, since no test is a forall property");
        } else if let Some(time) = hunt {
            progress::stage("Hunting", &what);
            let hunt = Hunt { builder: self.builder, grader, baseline, saves: self.options.save };
            let Bag { retries, failures } = hunt.run(&findings.hooks, &survivors, time)?;
            (findings.retries, findings.failures) = (retries, failures);
        } else if let Some(factor) = more_cases {
            progress::stage("Retrying", &format!("{what} with {factor} times the cases"));
            let baseline = baseline.of_properties(grader.runner, factor.get())?;
            for (id, trial) in grader.try_woven(&baseline, &survivors, Stop::AtFirstKill)? {
                findings.retries.extend(match trial.verdict {
                    Verdict::Killed(kill) => Some((id, Retry::Killed(kill))),
                    Verdict::Survived(diagnosis, _) => Some((id, Retry::Survived(diagnosis))),
                    _ => None,
                });
            }
        }
        findings.is_cut_short = grader.runner.supervisor.is_interrupted();
        Ok(())
    }

    fn rebuild(
        &mut self,
        grader: &Grader,
        baseline: &Baseline,
        tests: &[Test],
        findings: &mut Findings,
    ) -> Result<()> {
        let Self { builder: builder @ Builder { plan, .. }, options, digests, .. } = *self;
        let open = Vec::from_iter(plan.sites().filter(|&site| findings.is_open(site, plan)));
        if options.mutants.no_rebuild || open.is_empty() {
            return Ok(());
        }
        let grounds = &Grounds::new(digests, plan, &grader.memory.code, baseline, self.stop());
        let mut trials = BTreeMap::new();
        let mut rest = Vec::new();
        for site in open {
            let known = self.record.rebuilt(&self.keys, site, grounds, &grader.memory);
            match known.filter(|it| it.killed_by.iter().all(|&test| grader.is_reliable(test))) {
                Some(trial) => drop(trials.insert(site.id, trial)),
                None if grader.runner.supervisor.is_interrupted() => {
                    drop(trials.insert(site.id, Verdict::Skipped(Skip::Interrupted).into()))
                }
                None => rest.push(site),
            }
        }
        if !rest.is_empty() {
            let what = count(rest.len(), "mutant");
            progress::stage(
                "Rebuilding",
                &format!("for {what}, one at a time (--no-rebuild skips this)"),
            );
            let rebuilds = Rebuilds { builder, grader, options, stop: self.stop() };
            let mut tried = rebuilds.try_all(&rest, tests, grounds.entries())?;
            for (site, trial) in rest.into_iter().filter_map(|it| Some((it, tried.remove(&it.id)?)))
            {
                let is_witness =
                    |test: &usize| trial.killed_by.is_empty() || trial.killed_by.contains(test);
                if baseline
                    .records
                    .iter()
                    .all(|it| grader.is_reliable(it.number) || !is_witness(&it.number))
                {
                    self.record.add_rebuilt(&self.keys, site, &trial, grounds);
                }
                trials.insert(site.id, trial);
            }
        }
        findings.add_rebuilt(trials);
        Ok(())
    }
}
