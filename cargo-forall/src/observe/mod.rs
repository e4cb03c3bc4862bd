//! The command `report`: runs the properties, and draws what they observed.

mod distribution;
mod event;
mod lines;
mod orphans;
mod page;
mod property;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::build::cargo::Cargo;
use crate::cli::Report;
use crate::process::Supervisor;
use crate::project::{Project, relative};
use crate::scratch::Scratch;
use crate::{files, progress, terminal};
use orphans::Saved;
use property::{Outcome, Property};

/// The packages that run properties, each with the name under which a patch can bring it in.
const LIBRARIES: [[&str; 2]; 3] = [
    ["proptest-core", "proptest-core"],
    ["forall-proptest", "proptest"],
    ["forall-quickcheck", "quickcheck"],
];
const FEATURE: &str = "observe";

pub fn run(options: &Report) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let packages: Vec<_> = project.selected.iter().collect();
    let supervisor = Supervisor::start()?;
    let scratch = Scratch::create(&project, "report")?;
    let cargo = Cargo::new(&options.packages, &scratch, &supervisor)?;
    turn_observation_on(&project, &cargo)?;
    let observations = project.home().join("observations");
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
    let path = folder.join("report.html");
    files::create_folder(&folder)?;
    files::update(&path, &page::render(&project.title(), &properties)?)?;
    terminal::print(&summary(&properties))?;
    progress::wrote(&path);
    Ok(ExitCode::SUCCESS)
}

fn turn_observation_on(project: &Project, cargo: &Cargo) -> Result<()> {
    let tree = cargo
        .run(cargo.command("tree", &Vec::from_iter(project.members())).arg("--prefix=none"))?;
    ensure!(tree.is_success(), "cargo cannot resolve the dependencies\n\n{}", tree.errors());
    let is_built = |package| tree.lines.iter().any(|line| line.split(' ').next() == Some(package));
    let names = Vec::from_iter(LIBRARIES.iter().filter(|[package, _]| is_built(package)).flatten());
    ensure!(
        !names.is_empty(),
        "there are no properties to report on: no package here depends on proptest-core. If you have \
         patched proptest or quickcheck, the patch has not taken effect"
    );
    names.into_iter().try_for_each(|name| cargo.scratch.turn_on(project, name, FEATURE))
}

fn summary(properties: &[Property]) -> String {
    let line = |it: &Property| {
        let (outcome, Property { valid, rejected, target, name, .. }) = (it.outcome(), it);
        format!("{outcome:<10} {valid:>8} {rejected:>8}  {target}: {name}\n")
    };
    let lines: String = properties.iter().map(line).collect();
    format!("\n{:<10} {:>8} {:>8}  property\n{lines}", "", "valid", "rejected")
}
