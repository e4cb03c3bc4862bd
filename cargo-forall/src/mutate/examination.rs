//! The steps of a run, from the copy to the last trial.

use anyhow::{Result, ensure};

use super::Findings;
use super::failures::ensure_none_fail;
use super::rebuilds::Rebuilds;
use crate::build::cargo::Cargo;
use crate::build::{Builder, features};
use crate::cli::Mutate;
use crate::plan::Plan;
use crate::process::Supervisor;
use crate::progress;
use crate::project::Project;
use crate::scratch::Scratch;
use crate::suite::{Baseline, Court, Lab, Listing, Stop};
use crate::text::count;

pub fn examine(project: &Project, plan: &Plan, options: &Mutate) -> Result<Findings> {
    let named = project.named(&options.tests.test_package)?;
    let supervisor = Supervisor::start()?;
    let scratch = Scratch::create(project, "mutate")?;
    let cargo = &Cargo::new(&options.packages, &scratch, &supervisor)?;
    let tested = if named.is_empty() { features::tested(project, cargo)? } else { named };
    let builder = &Builder { project, plan, cargo, tested };
    progress::stage("Building", &format!("{} in one copy", count(plan.sites().count(), "mutant")));
    let (programs, hooks) = builder.woven()?;

    let lab = &Lab::new(&supervisor, &options.tests, plan.wanted.len())?;
    let Listing { tests, broken, left_out } = Listing::of(programs, &options.tests, lab)?;
    ensure!(
        tests.len() + broken.len() + left_out.len() > 0,
        "there are no tests, so nothing could kill a mutant. Write one, or turn on the features \
         that your tests need"
    );
    ensure_none_fail(&broken, &left_out, builder)?;
    ensure!(!tests.is_empty(), "--only-test and --skip-test leave no tests to run");
    progress::stage("Running", &format!("{} with no mutant on", count(tests.len(), "test")));
    let baseline = Baseline::run(lab, &Vec::from_iter(tests.iter().enumerate()), 1)?;
    ensure_none_fail(&baseline.failures, &left_out, builder)?;
    let mut findings = Findings::new(hooks, &baseline);

    let court = &Court::new(lab, tests.len());
    let stop = if options.matrix { Stop::AfterAllTests } else { Stop::AtFirstKill };
    let woven: Vec<_> =
        plan.sites().map(|it| it.id).filter(|&it| findings.is_switchable(it)).collect();
    progress::stage("Trying", &count(woven.len(), "mutant"));
    findings.add_trials(court.try_woven(&baseline, &woven, stop)?);

    let survivors = findings.survivors();
    if let Some(factor) = options.more_cases.filter(|_| !survivors.is_empty()) {
        if findings.tests.iter().any(|test| test.is_property) {
            let what = count(survivors.len(), "survivor");
            progress::stage("Retrying", &format!("{what} with {factor} times the cases"));
            let baseline = baseline.of_properties(lab, factor.get())?;
            findings.retrials = court.try_woven(&baseline, &survivors, Stop::AtFirstKill)?;
        } else {
            eprintln!("warning: --more-cases has no effect, since no test is a forall property");
        }
    }

    let rest: Vec<_> = plan.sites().filter(|&site| findings.is_open(site, plan)).collect();
    if !rest.is_empty() && !options.mutants.no_rebuild {
        let what = count(rest.len(), "mutant");
        progress::stage(
            "Rebuilding",
            &format!("for {what}, one at a time (--no-rebuild skips this)"),
        );
        let rebuilds = Rebuilds { builder, court, options: &options.tests, stop };
        findings.add_rebuilt(rebuilds.try_all(&rest, &tests)?);
    }
    (0..)
        .zip(&mut findings.tests)
        .for_each(|(number, test)| test.is_flaky = court.is_flaky(number));
    Ok(findings)
}
