//! The commands `mutate` and `merge`.

mod build;
mod cache;
mod failures;
mod findings;
mod grading;
mod hunt;
mod plan;
mod rebuilds;
mod session;
mod stages;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cli::{Merge, Mutate, Outputs};
use crate::discover::Way;
use crate::report::mutation::github;
use crate::report::results::accepted::Accepted;
use crate::report::results::{Results, Tally};
use crate::report::{mutation, results};
use crate::testing::process::Supervisor;
use crate::util::text::count;
use crate::util::{progress, terminal};
use crate::workspace::project;
use crate::workspace::project::Project;
use findings::Findings;
use plan::{Plan, Site};

pub fn run(options: &Mutate) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let plan = Plan::new(&project, &options.mutants)?;
    if options.list {
        list(&plan)?;
        return Ok(ExitCode::SUCCESS);
    }
    let accepted = options.outputs.accepted.as_deref().map(Accepted::read).transpose()?;
    // Of a file that we cannot parse, the compiler may have more to say.
    let results = match plan.sites().next().is_some() || !plan.is_complete {
        true => session::results(&project, &plan, options, &Supervisor::start()?)?,
        false => Findings::default().into_results(&project, &plan, options),
    };
    conclude(results, accepted, &options.outputs, &project.home(), Some(project.root()))
}

pub fn merge(options: &Merge) -> Result<ExitCode> {
    let results = results::merge(&options.shards)?;
    let accepted = options.outputs.accepted.as_deref().map(Accepted::read).transpose()?;
    let (home, root) = match (project::metadata(None), &options.outputs.output) {
        (Ok(metadata), _) => (project::home(&metadata), Some(metadata.workspace_root)),
        (Err(_), Some(folder)) => (folder.clone(), None),
        (Err(error), None) => return Err(error).context("outside a workspace, give --output"),
    };
    conclude(results, accepted, &options.outputs, &home, root.as_ref().map(|it| it.as_std_path()))
}

/// Reports go to `home` unless the options say otherwise. `root` is that of the workspace, if there is one.
fn conclude(
    mut results: Results,
    accepted: Option<Accepted>,
    options: &Outputs,
    home: &Path,
    root: Option<&Path>,
) -> Result<ExitCode> {
    accepted.iter().for_each(|it| it.apply(&mut results));
    mutation::publish(&results, options.output.as_deref().unwrap_or(home))?;
    if options.github {
        github::tell(&results, root)?;
    }
    Ok(if results.is_partial() && results.failures.is_empty() {
        crate::COULD_NOT_RUN.into()
    } else {
        judge(&results, options)
    })
}

fn judge(results: &Results, options: &Outputs) -> ExitCode {
    if !results.failures.is_empty() {
        eprintln!("error: the hunt has found that the real code fails. Its report is above");
        return ExitCode::FAILURE;
    }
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

fn list(plan: &Plan) -> Result<()> {
    let line = |Site { source, mutation, .. }| {
        let file = &source.name;
        let position = source.text.position(mutation.range.start);
        let way = match mutation.way {
            Way::Switch => String::new(),
            Way::Rebuild => " (needs a build of its own)".to_owned(),
            Way::Skip(skip) => format!(" (skipped: {skip})"),
        };
        format!("{file}:{position}: {} [{}]{way}\n", mutation.description, mutation.mutator)
    };
    terminal::print(&plan.sites().map(line).collect::<String>())?;
    progress::stage("Found", &count(plan.sites().count(), "mutant"));
    Ok(())
}
