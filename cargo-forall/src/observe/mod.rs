//! The command `report`: runs the properties, and draws what they observed.

mod distribution;
mod event;
mod lines;
mod orphans;
pub mod page;
mod property;
pub mod record;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::build::cargo::{self, Cargo};
use crate::cli::Report;
use crate::process::Supervisor;
use crate::project::{LIBRARIES, Project, relative};
use crate::scratch::Scratch;
use crate::{files, progress, terminal};
use orphans::Saved;
use property::{Outcome, Property};
use record::Record;

const FEATURE: &str = "observe";
const OBSERVATIONS: &str = "observations";

pub fn run(options: &Report) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let packages: Vec<_> = project.selected.iter().collect();
    let supervisor = Supervisor::start()?;
    let scratch = Scratch::create(&project, "report")?;
    scratch.complete(&project)?;
    let cargo = Cargo::new(&options.packages, &scratch, &supervisor)?;
    turn_observation_on(&project, &cargo)?;
    let observations = project.home().join(OBSERVATIONS);
    files::empty_folder(&observations)?;

    progress::stage("Building", "the tests");
    let spinner = progress::spinner()?;
    let log = cargo.run(cargo.test(&packages).args(["--no-run", "--quiet"]))?;
    ensure!(log.is_success(), "the code does not build\n\n{}", log.errors());
    progress::stage("Running", "the tests");
    supervisor.adopt_strays();
    let mut tests = cargo.test(&packages);
    // A failure would be saved in the copy, where nobody finds it.
    tests.env("FORALL_OBSERVE", &observations).env("FORALL_PERSIST", "0");
    let log = cargo.run(tests.arg("--").args(&options.filter))?;
    let mut saved: Vec<_> = packages.iter().flat_map(|it| Saved::all_in(it)).collect();
    if !saved.is_empty() {
        let listing = cargo.run(cargo.test(&packages).args(["--", "--list"]))?.lines;
        saved.retain(|it| it.is_orphan(&listing));
    }
    drop(spinner);
    for Saved { file, .. } in saved {
        eprintln!(
            "warning: {} is stale: its test no longer exists, so its cases never run. Rename it \
             after its test, or delete it",
            relative(&file, project.root())
        );
    }

    let properties = lines::read(&observations)?;
    ensure!(
        !properties.is_empty(),
        "no property ran. A plain `Runner` is not observed. Check TESTNAME, the \
         packages and the features\n\n{}",
        if log.is_success() { "" } else { log.errors() }
    );
    if !log.is_success() && properties.iter().all(|it| it.outcome() == Outcome::Passed) {
        eprintln!("warning: a test failed, but no property did. `cargo test` shows which");
    }
    let folder = options.output.clone().unwrap_or(project.home());
    terminal::print(&summary(&properties))?;
    page::write(&folder, &project.title(), &properties, Record::read(&folder).as_ref())?;
    Ok(ExitCode::SUCCESS)
}

/// What the last `report` saw, if there was one.
pub fn last(project: &Project) -> Vec<Property> {
    lines::read(&project.home().join(OBSERVATIONS)).unwrap_or_default()
}

fn turn_observation_on(project: &Project, cargo: &Cargo) -> Result<()> {
    let tree = cargo.command("tree", &Vec::from_iter(project.members()));
    let built = cargo::packages(tree, cargo.supervisor)?;
    let mut names = LIBRARIES.iter().filter(|[package, _]| built.contains(*package)).flatten();
    names.try_for_each(|name| cargo.scratch.turn_on(project, name, FEATURE))
}

fn summary(properties: &[Property]) -> String {
    let line = |it: &Property| {
        let (outcome, Property { valid, rejected, target, name, .. }) = (it.outcome(), it);
        format!("{outcome:<10} {valid:>8} {rejected:>8}  {target}: {name}\n")
    };
    let lines: String = properties.iter().map(line).collect();
    format!("\n{:<10} {:>8} {:>8}  property\n{lines}", "", "valid", "rejected")
}
