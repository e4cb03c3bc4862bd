//! The command `fuzz`: builds the tests with instrumentation, finds their properties, and shares out the
//! time. The search itself is the library's, and runs in the tests.

mod board;
mod job;
mod lines;
mod protocol;
mod survey;
mod view;
mod workshop;

use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{mem, panic, path, thread};

use anyhow::{Result, ensure};

use crate::build::instrumented;
use crate::cli::Fuzz;
use crate::observe::record::{Record, Searched, State};
use crate::observe::{self, page};
use crate::process::Supervisor;
use crate::project::Project;
use crate::{files, plan, progress, terminal};
use board::Board;
use job::Job;
use protocol::Allowance;
use survey::{Property, Survey};
use view::{Log, View};
use workshop::Workshop;

/// How often the view is brought up to date.
const FRAME: Duration = Duration::from_millis(50);

pub fn run(options: &Fuzz) -> Result<ExitCode> {
    let project = Project::load(&options.packages)?;
    let folder = options.output.clone().unwrap_or(project.home());
    let corpus = path::absolute(options.corpus.clone().unwrap_or(project.home().join("corpus")))?;
    [&folder, &corpus].into_iter().try_for_each(|it| files::create_folder(it))?;
    let supervisor = Supervisor::start()?;
    let mut build = instrumented::build(&project, options, &supervisor)?;
    // They may be edited while the search runs.
    let sources = plan::discover(&project, &build.subjects)?;
    supervisor.adopt_strays();
    let workshop = Workshop {
        supervisor: &supervisor,
        jobs: options.jobs.map_or_else(thread::available_parallelism, Ok)?.get(),
        allowance: Allowance { time: options.timeout, mebibytes: options.memory.get() },
        corpus,
    };

    progress::stage("Running", "the tests, to find their properties");
    let filter = options.filter.as_deref().unwrap_or_default();
    let Survey { properties, gaps } =
        survey::properties(mem::take(&mut build.programs), filter, &workshop)?;
    for text in gaps.iter().filter_map(|it| it.state.text()) {
        eprintln!("warning: {text}");
    }
    ensure!(
        !properties.is_empty(),
        "found no property to search. Check TESTNAME, the packages and the features, and that proptest-core is \
         of the same release as this tool. A plain `Runner`, a doctest, an ignored test and a property that is \
         meant to fail are not searched"
    );
    let searched = [search(&properties, options.time, &workshop)?, gaps].concat();

    let programs = properties.iter().map(|it| it.test.invocation.program.as_path());
    let files = lines::reach(&sources, programs.map(|it| (it, workshop.counts(it))).collect());
    let files =
        files.inspect_err(|it| eprintln!("warning: cannot tell which lines were reached: {it:#}"));
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let record = Record { date, properties: searched, files: files.unwrap_or_default() };
    terminal::print(&view::summary(&record.properties))?;
    let lines = record.lines();
    if lines.whole > 0 {
        terminal::print(&format!(
            "They reached {} of {} lines ({lines})\n",
            lines.part, lines.whole
        ))?;
    }
    record.write(&folder)?;
    page::write(&folder, &project.title(), &observe::last(&project), Some(&record))?;
    let states = || record.properties.iter().map(|it| &it.state);
    Ok(match states().any(|it| matches!(it, State::Failed(_))) {
        true => ExitCode::FAILURE,
        false if states().all(|it| *it == State::Holding) => ExitCode::SUCCESS,
        false => ExitCode::from(crate::COULD_NOT_RUN),
    })
}

fn search(
    properties: &[Property],
    time: Option<Duration>,
    workshop: &Workshop,
) -> Result<Vec<Searched>> {
    let span = time
        .map_or("until Ctrl-C".to_owned(), |it| format!("for {}", humantime::format_duration(it)));
    let jobs = crate::text::count(workshop.jobs, "job");
    workshop.supervisor.await_interruption();
    progress::stage(
        "Searching",
        &format!("{} {span}, with {jobs}", view::properties(properties.len())),
    );
    let blank = |it: &Property| Searched {
        name: it.name.clone(),
        file: it.test.file.clone(),
        ..Searched::default()
    };
    let budget = time.map(|it| it * workshop.jobs as u32);
    let (board, view) =
        (&Mutex::new(Board::new(properties.iter().map(blank), budget)), &View::new()?);
    thread::scope(|scope| {
        let job = |number| Job { number, workshop, properties, board, view };
        let work = move |number| job(number).work(time.unwrap_or(Duration::MAX));
        let start = |number| {
            scope.spawn(move || work(number).inspect_err(|_| workshop.supervisor.interrupt()))
        };
        let (jobs, mut log) = (Vec::from_iter((0..workshop.jobs).map(start)), Log::default());
        while !jobs.iter().all(|job| job.is_finished()) {
            thread::sleep(FRAME);
            view.show(&job::lock(board), &mut log);
        }
        jobs.into_iter()
            .try_for_each(|job| job.join().unwrap_or_else(|it| panic::resume_unwind(it)))
    })?;
    let mut all = Vec::from_iter(job::lock(board).rows.drain(..).map(|row| row.searched));
    for (it, Property { failure, .. }) in all.iter_mut().zip(properties) {
        if let Some(report) = failure.as_ref().filter(|_| !matches!(it.state, State::Failed(_))) {
            it.state = State::Failed(report.clone());
            view.announce(&it.state)?;
        }
    }
    // Nothing passes on nothing.
    for it in all.iter_mut().filter(|it| it.state == State::Holding && it.valid == 0) {
        it.state = State::Unsearched(match it.cases {
            0 => format!(
                "Property `{}` was not searched: the run was ended before its turn",
                it.name
            ),
            cases => format!(
                "Property `{}` was not searched: all {cases} of its cases were rejected or took no step. Generate valid inputs \
                 directly, with a narrower or a dependent strategy",
                it.name
            ),
        });
        view.announce(&it.state)?;
    }
    Ok(all)
}
