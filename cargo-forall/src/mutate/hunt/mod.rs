//! `--hunt`: a guided search for the cases that kill survivors. The search only makes claims. Each is believed once
//! the usual build passes on its saved case, and fails with the mutant on.

mod build;
mod case;
mod chase;
mod evidence;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::build::{Builder, WovenHooks};
use super::grading;
use super::grading::{Baseline, BaselineTest, Grader};
use crate::fuzz::search;
use crate::fuzz::search::survey;
use crate::fuzz::search::survey::{Property, Survey};
use crate::fuzz::search::view::View;
use crate::fuzz::search::worker::Workshop;
use crate::report::fuzzing::State;
use crate::report::results::{Diagnosis, Kill, Retry};
use crate::testing::listing::{Listing, Test};
use crate::testing::programs::{Harness, Program};
use crate::testing::switch::{Mode, Reach};
use crate::util::progress;
use crate::util::text::count;
use case::Case;
use chase::{Chase, Claim};

pub struct Hunt<'a> {
    pub builder: &'a Builder<'a>,
    pub grader: &'a Grader<'a>,
    pub baseline: &'a Baseline<'a>,
    pub saves: bool,
}

/// What a hunt brings home.
#[derive(Default)]
pub struct Bag {
    /// What became of each survivor.
    pub retries: BTreeMap<usize, Retry>,
    /// The reports of failures of the real code.
    pub failures: Vec<String>,
}

/// What the usual build makes of a claim.
enum Ruling {
    /// With its report, unless the claim has that.
    RealFailure(Option<String>),
    Kill(Kill),
    Unproven,
}

impl Hunt<'_> {
    /// `hooks` are those of the woven build.
    pub fn run(&self, hooks: &WovenHooks, survivors: &[usize], time: Duration) -> Result<Bag> {
        let runner = self.grader.runner;
        let chase = &Chase::new(survivors, self.grader.runner.hooks, time);
        let workshop = &Workshop {
            supervisor: runner.supervisor,
            jobs: runner.jobs,
            test_limits: runner.test_limits,
            corpus: self.builder.project.home().join("hunt/corpus"),
            rider: chase,
        };
        let properties = match self.properties(hooks, survivors, workshop) {
            Ok(properties) => properties,
            Err(error) => {
                eprintln!("warning: there is no hunt, as {error:#}");
                return Ok(Bag::default());
            }
        };
        let searched = search::run(&properties, Some(time), workshop, &View::discreet()?)?;
        for (property, searched) in properties.iter().zip(searched) {
            match (&property.failure, searched.state) {
                (Some(report), _) => {
                    eprintln!("warning: in an optimised build, with no mutant on:\n\n{report}\n")
                }
                (_, State::Unsearched(why)) => eprintln!("warning: {why}"),
                _ => {}
            }
        }

        let (claims, signs) = chase.take();
        let is_claimed = |mutant: usize| claims.iter().any(|it| it.mutant == Some(mutant));
        let escaped = Vec::from_iter(survivors.iter().copied().filter(|&it| !is_claimed(it)));
        let mut bag = Bag::default();
        progress::stage("Checking", &format!("{} in the usual build", count(claims.len(), "case")));
        for claim in claims {
            self.check(&properties[claim.row], claim, &mut bag)?;
        }
        progress::stage("Shrinking", "the cases on which the others differ");
        bag.retries.extend(progress::parallel(runner.jobs, &escaped, |job, &mutant| {
            let (diagnosis, evidence) = match signs.get(&mutant) {
                None => (Diagnosis::Unreached, None),
                Some((Reach::Same, _)) => (Diagnosis::Untriggered, None),
                Some(&(Reach::Different, row)) => (
                    Diagnosis::Unnoticed,
                    evidence::find(mutant, runner.hooks, &properties[row], job, workshop)?,
                ),
                Some(_) => (Diagnosis::Unmeasured, None),
            };
            Ok((mutant, Retry::Escaped(diagnosis, evidence)))
        })?);
        Ok(bag)
    }

    /// Puts what is true of a claim into the bag.
    fn check(
        &self,
        Property { test, name, .. }: &Property,
        claim: Claim,
        bag: &mut Bag,
    ) -> Result<()> {
        let Claim { mutant, is_tainted, case, report, .. } = claim;
        let record = self.record(test);
        let case = case.zip(record).map(|(it, record)| (it.of(&record.test.invocation), record));
        let ruling = match &case {
            _ if !is_tainted => Ruling::RealFailure(None),
            Some((case, record)) if case.is_in_copy(self.builder) => {
                case.while_saved(|| self.rule(record, mutant))?
            }
            _ => Ruling::Unproven,
        };
        match (ruling, mutant.zip(case)) {
            (Ruling::RealFailure(own), _) => bag.failures.push(own.unwrap_or(report)),
            (Ruling::Kill(kill), Some((mutant, (case, _)))) => {
                let saved = self.saves.then(|| case.save(self.builder));
                let file =
                    saved.and_then(|it| it.inspect_err(|it| eprintln!("warning: {it:#}")).ok());
                bag.retries.insert(mutant, Retry::Caught(kill, file));
            }
            _ if mutant.is_some() => eprintln!(
                "warning: `{name}` failed under a mutant in the hunt, and that case alone does not kill it. It may keep state \
                 from case to case or not replay saved ones, or forall-regressions may be a link"
            ),
            _ => eprintln!(
                "warning: a property failed in the hunt with no mutant on, and we could not repeat that in the usual build. \
                 An earlier mutant may have left something behind; `cargo forall fuzz` can tell\n\n{report}\n"
            ),
        }
        Ok(())
    }

    fn properties(
        &self,
        hooks: &WovenHooks,
        survivors: &[usize],
        workshop: &Workshop,
    ) -> Result<Vec<Property>> {
        let mut programs = self.builder.hunted(hooks, survivors)?;
        for Program { harness, .. } in &mut programs {
            if let Harness::Libtest(invocation) | Harness::Whole { invocation, .. } = harness {
                invocation.variables = grading::variables(invocation);
            }
        }
        let mut tests = Listing::of(programs, self.builder.cargo.tests, workshop.supervisor)?.tests;
        tests.retain(|test| self.record(test).is_some());
        let Survey { properties, gaps } = survey::properties(&tests, workshop)?;
        gaps.iter().filter_map(|it| it.state.text()).for_each(|it| eprintln!("warning: {it}"));
        anyhow::ensure!(!properties.is_empty(), "no property can be searched");
        Ok(properties)
    }

    /// That of its namesake in the usual build, if that is a property and has given no cause for doubt.
    fn record(&self, test: &Test) -> Option<&BaselineTest<'_>> {
        let mut records = self.baseline.passed.iter();
        records.find(|it| {
            it.test.name == test.name && it.is_property && self.grader.is_reliable(it.number)
        })
    }

    /// With the case of a claim in place.
    fn rule(&self, record: &BaselineTest, mutant: Option<usize>) -> Result<Ruling> {
        let Some(mutant) = mutant else {
            let fails = self.grader.ever_fails(record)?;
            return Ok(if fails { Ruling::RealFailure(None) } else { Ruling::Unproven });
        };
        let death = |mode| {
            let mut kill = self.grader.try_test(record, mode)?;
            let case = kill.as_mut().and_then(|it| it.counterexample.as_mut());
            case.into_iter().for_each(|it| it.found = "in the hunt".to_owned());
            anyhow::Ok(kill)
        };
        Ok(match death(Mode::Idle)?.map(|it| it.counterexample) {
            Some(Some(case)) => {
                Ruling::RealFailure(Some(format!("`{}` failed {case}", record.test.name.name)))
            }
            Some(None) => Ruling::Unproven,
            None => death(Mode::Mutant(mutant))?.map_or(Ruling::Unproven, Ruling::Kill),
        })
    }
}
