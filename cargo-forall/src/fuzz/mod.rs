//! The command `fuzz`: builds the tests with instrumentation, fuzzes their properties, and reports the
//! failures and the lines that were reached.

pub mod build;
mod explain;
pub mod instrument;
mod lines;
mod sanitizer;
pub mod search;
mod sensor;

use std::mem;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use crate::cli::Fuzz;
use crate::discover;
use crate::report::fuzzing::{FileCoverage, FuzzResults, FuzzedProperty, State};
use crate::report::output::{OutputFolder, ReportFile};
use crate::report::properties::{self, page};
use crate::testing::listing::Listing;
use crate::testing::process::Supervisor;
use crate::util::text::count;
use crate::util::{progress, terminal};
use crate::workspace::cargo_config::Config;
use crate::workspace::project::Project;
use lines::LineReader;
use sanitizer::ReplayAdvice;
use search::confinement::Confinement;
use search::corpus::Corpus;
use search::samples::Samples;
use search::survey::{Property, Survey};
use search::view::View;
use search::worker::{Extras, Workers};
use search::{Campaign, survey, view};

/// A property that has taken more edges than this has run more than its own body, so its line counts need
/// not be read to tell.
const MAX_EDGES_OF_A_BODY: u64 = 32;

/// Runs `cargo forall fuzz`. The exit status is 1 if a property failed, and otherwise 2 if one could
/// not be fuzzed.
pub fn run(options: &Fuzz) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let samples = Samples::list(&options.samples)?;
    let folder = options.output.clone().unwrap_or(project.home());
    let output =
        OutputFolder::claim(&folder, &[ReportFile::FuzzResults, ReportFile::PropertiesPage])?;
    let supervisor = Supervisor::start()?;
    let mut config = Config::load(supervisor.folder())?;
    let corpus = Corpus::of_fuzz(&project, options, &config)?;
    // The flag is added only now, so that runs with and without a sanitizer share their corpus.
    config.rustflags.flags.extend(options.sanitizer.map(sanitizer::flag).map(String::from));
    let mut build = build::build(&project, options, &config, &supervisor)?;
    // The sources are read now, since the user may edit them while fuzzing goes on.
    let sources = discover::discover(&project, &build.subjects)?;
    supervisor.adopt_orphans();
    let listing = Listing::of(mem::take(&mut build.programs), &options.tests, &supervisor)?;
    listing.ensure_any(&options.tests)?;
    let confinement =
        Confinement::of_fuzz(&project, &options.sandbox, [&corpus.root, &build.folder])?;
    let lines = LineReader {
        sources: &sources,
        libraries: &build.libraries,
        root: project.root(),
        rustflags: &config.rustflags.flags,
    };
    let workers = Workers {
        confinement,
        supervisor: &supervisor,
        jobs: listing.jobs(&options.tests),
        test_limits: options.test_limits,
        corpus,
        extras: Extras {
            samples,
            lines: Some(&lines),
            packages: mem::take(&mut build.guides),
            replay_advice: options.sanitizer.map(|_| ReplayAdvice::new(&config)),
        },
    };

    progress::stage("Running", "the tests, to find their properties");
    let Survey { properties, gaps } = survey::find_properties(&listing.tests, &workers)?;
    for text in gaps.iter().filter_map(|gap| gap.state.text()) {
        eprintln!("warning: {text}");
    }
    ensure!(
        !properties.is_empty(),
        "found no property to search. Check TESTNAME, the packages and the features, and that proptest-core is \
         of the same release as this tool. A plain `Runner`, a doctest and a property that is \
         meant to fail are not searched"
    );

    supervisor.defer_interruption();
    announce_search(options, properties.len(), workers.jobs);
    let view = View::new()?;
    let campaign = Campaign::new(&properties, &workers, &view);
    campaign.fuzz(options.time)?;
    let fuzzed = [campaign.finish()?, gaps].concat();
    drop(view);
    for warning in workers.extras.samples.warnings() {
        eprintln!("warning: {warning}");
    }

    for (property, results) in properties.iter().zip(&fuzzed) {
        if is_unguided(property, results, &lines, &workers, options) {
            eprintln!(
                "warning: `{}` reached no instrumented code outside the tests, so coverage gave its search little or no \
guidance. If the code under test is in a dependency, name that with --instrument",
                property.name
            );
        }
    }
    let results = FuzzResults {
        files: line_coverage(&lines, &properties, &workers),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        properties: fuzzed,
    };
    print_summary(&results)?;
    results.write(&output)?;
    page::write(&output, &project.title(), &properties::last(&project), Some(&results))?;
    Ok(exit_status(&results))
}

fn announce_search(options: &Fuzz, properties: usize, jobs: usize) {
    let properties = view::count_properties(properties);
    let span = match options.time {
        Some(time) => format!("for {}", humantime::format_duration(time)),
        None => "until Ctrl-C".to_owned(),
    };
    let jobs = count(jobs, "job");
    progress::stage("Searching", &format!("{properties} {span}, with {jobs}"));
}

/// The program of a property's test, and the folder of the line counts of its workers.
fn line_counts<'a>(property: &'a Property, workers: &Workers) -> (&'a PathBuf, PathBuf) {
    (&property.test.invocation.program, workers.line_counts_folder(&property.test, property.block))
}

/// Whether a property has passed without running any instrumented code but that of the tests.
fn is_unguided(
    property: &Property,
    results: &FuzzedProperty,
    lines: &LineReader,
    workers: &Workers,
    options: &Fuzz,
) -> bool {
    if results.state != State::Passing || results.edges() > MAX_EDGES_OF_A_BODY {
        return false;
    }
    // The lines of dependencies are not counted, so the edges are all that tells of an instrumented one.
    if !options.instrument.is_empty() {
        return results.edges() == 0;
    }
    let files = lines.coverage(&[line_counts(property, workers)]);
    files.map_or(results.edges() == 0, |files| files.iter().all(|file| file.ratio().part == 0))
}

/// The lines that the workers have reached. If that cannot be worked out, this warns and returns none.
fn line_coverage(
    lines: &LineReader,
    properties: &[Property],
    workers: &Workers,
) -> Vec<FileCoverage> {
    let counts = Vec::from_iter(properties.iter().map(|property| line_counts(property, workers)));
    lines.coverage(&counts).unwrap_or_else(|error| {
        eprintln!("warning: cannot tell which lines were reached: {error:#}");
        Vec::new()
    })
}

fn print_summary(results: &FuzzResults) -> Result<()> {
    terminal::print(&view::summary(&results.properties))?;
    let lines = results.lines();
    if lines.whole > 0 {
        terminal::print(&format!(
            "They reached {} of {} lines ({lines})\n",
            lines.part, lines.whole
        ))?;
    }
    Ok(())
}

fn exit_status(results: &FuzzResults) -> ExitCode {
    let states = || results.properties.iter().map(|property| &property.state);
    if states().any(|state| matches!(state, State::Failed(_))) {
        ExitCode::FAILURE
    } else if states().all(|state| *state == State::Passing) {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(crate::COULD_NOT_RUN)
    }
}
