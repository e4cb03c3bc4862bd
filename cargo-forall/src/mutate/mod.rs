//! The commands `mutate` and `merge`.

mod examination;
mod failures;
mod findings;
mod rebuilds;

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cli::{Merge, Mutate, Outputs};
use crate::output;
use crate::plan::Plan;
use crate::project::{self, Project};
use crate::results::{self, Results, Scope, Tally};
use examination::examine;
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
    let files =
        plan.reported().map(|(source, unread)| findings.take_file(&plan, source, unread)).collect();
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

fn judge(results: &Results, options: &Outputs) -> ExitCode {
    let (tally, Some(least)) = (Tally::of(&results.files), options.min_score) else {
        return ExitCode::SUCCESS;
    };
    if tally.is_hollow() {
        eprintln!(
            "error: there is code to grade, and none of it was graded, so --min-score is not met"
        );
    } else if tally.score.percent().is_some_and(|percent| percent < least) {
        eprintln!("error: the mutation score of {} is under the minimum of {least}%", tally.score);
    } else {
        return ExitCode::SUCCESS;
    }
    ExitCode::FAILURE
}
