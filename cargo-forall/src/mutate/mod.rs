//! The commands `mutate` and `merge`.

mod findings;

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::build::cargo::Cargo;
use crate::cli::{Merge, Mutate, Outputs};
use crate::plan::Plan;
use crate::process::Supervisor;
use crate::project::{self, Project};
use crate::results::{self, Results, Scope, Tally};
use crate::scratch::Scratch;
use crate::suite::{self, Baseline, Lab, Stop};
use crate::text::count;
use crate::{build, output, progress};
use findings::Findings;

pub fn run(options: &Mutate) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let plan = Plan::new(&project, &options.mutants)?;
    if options.list {
        output::list(&plan)?;
        return Ok(ExitCode::SUCCESS);
    }
    // Of a file that we cannot parse, the compiler may have more to say.
    let has_work = plan.sites().next().is_some() || !plan.is_complete;
    let mut findings =
        if has_work { examine(&project, &plan, options)? } else { Findings::default() };
    let scope = Scope {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        mutators: plan.mutators.clone(),
        mutants: plan.total,
        has_matrix: options.matrix,
        more_cases: options.more_cases,
    };
    let files = plan.reported().map(|source| findings.take_file(&plan, source)).collect();
    let (title, shard) = (project.title(), options.mutants.shard);
    let results = Results { title, scope, shard, tests: findings.tests, files };
    output::publish(&results, options.outputs.output.as_ref().unwrap_or(&project.home()))?;
    Ok(judge(&results, &options.outputs))
}

pub fn merge(options: &Merge) -> Result<ExitCode> {
    let results = results::merge(&options.shards)?;
    let folder = match &options.outputs.output {
        Some(folder) => folder.clone(),
        None => {
            project::home(&project::metadata(None).context("outside a workspace, give --output")?)
        }
    };
    output::publish(&results, &folder)?;
    Ok(judge(&results, &options.outputs))
}

fn examine(project: &Project, plan: &Plan, options: &Mutate) -> Result<Findings> {
    let tested = match &options.tests.test_package[..] {
        [] => project.users(),
        names => project.named(names)?,
    };
    let supervisor = Supervisor::start()?;
    let scratch = Scratch::create(project, "mutate")?;
    let cargo = Cargo::new(&options.packages, &scratch, &supervisor)?;
    progress::stage("Building", &format!("{} in one copy", count(plan.sites().count(), "mutant")));
    let build = build::build(project, plan, &cargo, &tested)?;

    let lab = Lab::new(&supervisor, &options.tests, plan.wanted.len())?;
    let tests = suite::list(build.programs, &options.tests, &lab)?;
    progress::stage("Running", &format!("{} with no mutant on", count(tests.len(), "test")));
    let baseline = Baseline::of_all(&lab, &tests)?;
    let mut findings = Findings::new(build.hooks, &baseline);

    let mutants: Vec<_> =
        plan.sites().map(|it| it.id).filter(|&it| findings.is_built(it)).collect();
    progress::stage("Trying", &count(mutants.len(), "mutant"));
    let stop = if options.matrix { Stop::AfterAllTests } else { Stop::AtFirstKill };
    findings.trials = baseline.try_all(&lab, &mutants, stop)?;

    let survivors = findings.survivors();
    if let Some(factor) = options.more_cases.filter(|_| !survivors.is_empty()) {
        if !findings.tests.iter().any(|test| test.is_property) {
            eprintln!("warning: --more-cases has no effect, since no test is a forall property");
            return Ok(findings);
        }
        let what = count(survivors.len(), "survivor");
        progress::stage("Retrying", &format!("{what} with {factor} times the cases"));
        let baseline = baseline.of_properties(&lab, factor.get())?;
        findings.retrials = baseline.try_all(&lab, &survivors, Stop::AtFirstKill)?;
    }
    Ok(findings)
}

fn judge(results: &Results, options: &Outputs) -> ExitCode {
    let score = Tally::of(&results.files).score;
    match score.percent().zip(options.min_score) {
        Some((percent, least)) if percent < least => {
            eprintln!("error: the mutation score of {score} is under the minimum of {least}%");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
