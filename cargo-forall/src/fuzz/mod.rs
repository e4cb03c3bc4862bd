//! The command `fuzz`: builds the tests with instrumentation, searches their properties, and tells what they reached.

pub mod build;
pub mod instrument;
mod lines;
pub mod search;
mod sensor;

use std::process::ExitCode;
use std::time::SystemTime;
use std::{mem, path};

use anyhow::{Result, ensure};

use crate::cli::Fuzz;
use crate::discover;
use crate::report::fuzzing::{FuzzResults, State};
use crate::report::properties;
use crate::report::properties::page;
use crate::testing::listing::Listing;
use crate::testing::process::Supervisor;
use crate::util::{files, progress, terminal};
use crate::workspace::project::Project;
use search::survey::Survey;
use search::view::View;
use search::worker::Workshop;
use search::{survey, view};

pub fn run(options: &Fuzz) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let folder = options.output.clone().unwrap_or(project.home());
    let corpus = path::absolute(options.corpus.clone().unwrap_or(project.home().join("corpus")))?;
    [&folder, &corpus].into_iter().try_for_each(|it| files::create_folder(it))?;
    let supervisor = Supervisor::start()?;
    let mut build = build::build(&project, options, &supervisor)?;
    // They may be edited while the search runs.
    let sources = discover::discover(&project, &build.subjects)?;
    supervisor.adopt_orphans();
    let workshop = Workshop {
        supervisor: &supervisor,
        jobs: options.tests.jobs(),
        test_limits: options.test_limits,
        corpus,
        rider: &(),
    };

    progress::stage("Running", "the tests, to find their properties");
    let listing = Listing::of(mem::take(&mut build.programs), &options.tests, &supervisor)?;
    listing.ensure_any(&options.tests)?;
    let Survey { properties, gaps } = survey::properties(&listing.tests, &workshop)?;
    for text in gaps.iter().filter_map(|it| it.state.text()) {
        eprintln!("warning: {text}");
    }
    ensure!(
        !properties.is_empty(),
        "found no property to search. Check TESTNAME, the packages and the features, and that proptest-core is \
         of the same release as this tool. A plain `Runner`, a doctest and a property that is \
         meant to fail are not searched"
    );
    let searched =
        [search::run(&properties, options.time, &workshop, &View::new()?)?, gaps].concat();

    let programs = properties.iter().map(|it| it.test.invocation.program.as_path());
    let files = lines::reach(&sources, programs.map(|it| (it, workshop.counts(it))).collect());
    let files =
        files.inspect_err(|it| eprintln!("warning: cannot tell which lines were reached: {it:#}"));
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let record = FuzzResults { date, properties: searched, files: files.unwrap_or_default() };
    terminal::print(&view::summary(&record.properties))?;
    let lines = record.lines();
    if lines.whole > 0 {
        terminal::print(&format!(
            "They reached {} of {} lines ({lines})\n",
            lines.part, lines.whole
        ))?;
    }
    record.write(&folder)?;
    page::write(&folder, &project.title(), &properties::last(&project), Some(&record))?;
    let states = || record.properties.iter().map(|it| &it.state);
    Ok(match states().any(|it| matches!(it, State::Failed(_))) {
        true => ExitCode::FAILURE,
        false if states().all(|it| *it == State::Passing) => ExitCode::SUCCESS,
        false => ExitCode::from(crate::COULD_NOT_RUN),
    })
}
