//! The commands `mutate` and `merge`, which `main` calls.
//!
//! `mutate` chooses its mutants in [`plan`], and [`session`] grades them through the [`stages`].
//! Those use [`build`] to compile the mutants, [`grading`] to run the tests, and [`cache`] to skip
//! the work of earlier runs.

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
mod tree;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cli::{Merge, Mutate, Outputs};
use crate::discover::Handling;
use crate::report::mutation::github;
use crate::report::output::OutputFolder;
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

/// Runs `cargo forall mutate`, and returns its exit status.
pub fn run(options: &Mutate) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let plan = Plan::new(&project, &options.mutants)?;
    if options.list {
        list(&plan)?;
        return Ok(ExitCode::SUCCESS);
    }
    let accepted = options.outputs.accepted.as_deref().map(Accepted::read).transpose()?;
    let output = mutation::claim_output(&options.outputs, &project.home(), options.mutants.shard)?;
    // A file that could not be parsed is built even with no mutants, so that the compiler reports
    // on it.
    let results = if plan.sites().next().is_some() || !plan.is_complete {
        session::results(&project, &plan, options, &Supervisor::start()?)?
    } else {
        Findings::default().into_results(&project, &plan, options)
    };
    conclude(results, accepted, &options.outputs, &output, Some(project.root()))
}

/// Runs `cargo forall merge`, and returns its exit status.
pub fn merge(options: &Merge) -> Result<ExitCode> {
    let results = results::merge(&options.shards)?;
    let accepted = options.outputs.accepted.as_deref().map(Accepted::read).transpose()?;
    let (home, root) = match (project::metadata(None), &options.outputs.output) {
        (Ok(metadata), _) => (project::home(&metadata), Some(metadata.workspace_root)),
        (Err(_), Some(folder)) => (folder.clone(), None),
        (Err(error), None) => return Err(error).context("outside a workspace, give --output"),
    };
    let output = mutation::claim_output(&options.outputs, &home, None)?;
    let min_score = options.outputs.min_score.or(results.scope.min_score);
    let outputs = Outputs { min_score, ..options.outputs.clone() };
    conclude(results, accepted, &outputs, &output, root.as_ref().map(|root| root.as_std_path()))
}

/// Applies the list of accepted survivors, writes the reports, and returns the exit status.
/// `root` is the workspace's folder, or `None` outside a workspace.
fn conclude(
    mut results: Results,
    accepted: Option<Accepted>,
    options: &Outputs,
    output: &OutputFolder,
    root: Option<&Path>,
) -> Result<ExitCode> {
    if let Some(accepted) = accepted {
        accepted.apply(&mut results);
    }
    mutation::publish(&results, output)?;
    if options.github {
        github::annotate(&results, root)?;
    }
    Ok(if results.is_partial() && results.failures.is_empty() {
        crate::COULD_NOT_RUN.into()
    } else {
        exit_status(&results, options)
    })
}

/// The exit status of a complete run. It is a failure if a hunt has found a real bug, or if
/// `--min-score` is not met.
fn exit_status(results: &Results, options: &Outputs) -> ExitCode {
    if !results.failures.is_empty() {
        eprintln!("error: the hunt has found that the real code fails. Its report is above");
        return ExitCode::FAILURE;
    }
    let Some(least) = options.min_score else { return ExitCode::SUCCESS };
    let tally = Tally::of(&results.files);
    if tally.has_only_ungraded_code() {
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

/// Prints the mutants of the plan, for `--list`.
fn list(plan: &Plan) -> Result<()> {
    let line = |Site { source, mutation, .. }| {
        let file = &source.name;
        let position = source.text.position(mutation.range.start);
        let handling = match mutation.handling {
            Handling::Switch => String::new(),
            Handling::Rebuild => " (needs a build of its own)".to_owned(),
            Handling::Skip(skip) => format!(" (skipped: {skip})"),
        };
        format!("{file}:{position}: {} [{}]{handling}\n", mutation.description, mutation.mutator)
    };
    terminal::print(&plan.sites().map(line).collect::<String>())?;
    progress::stage("Found", &count(plan.sites().count(), "mutant"));
    Ok(())
}
