//! Guided search, for `fuzz` and for a hunt: finds the properties, and shares out the time among them. The search
//! itself is the library's, and runs in the tests.

mod job;
pub mod protocol;
mod schedule;
pub mod survey;
pub mod view;
pub mod worker;

use std::sync::Mutex;
use std::time::Duration;
use std::{panic, thread};

use anyhow::Result;

use crate::report::fuzzing::{FuzzedProperty, State};
use crate::util::progress;
use job::Job;
use schedule::Board;
use survey::Property;
use view::{Log, View};
use worker::Workshop;

/// How often the view is brought up to date.
const FRAME: Duration = Duration::from_millis(50);

pub fn run(
    properties: &[Property],
    time: Option<Duration>,
    workshop: &Workshop,
    view: &View,
) -> Result<Vec<FuzzedProperty>> {
    let span = time
        .map_or("until Ctrl-C".to_owned(), |it| format!("for {}", humantime::format_duration(it)));
    let jobs = crate::util::text::count(workshop.jobs, "job");
    workshop.supervisor.defer_interruption();
    progress::stage(
        "Searching",
        &format!("{} {span}, with {jobs}", view::properties(properties.len())),
    );
    let blank = |it: &Property| FuzzedProperty {
        name: it.name.clone(),
        file: it.test.name.file.clone(),
        ..FuzzedProperty::default()
    };
    let budget = time.map(|it| it * workshop.jobs as u32);
    let board = &Mutex::new(Board::new(properties.iter().map(blank), budget));
    thread::scope(|scope| {
        let job = |number| Job { number, workshop, properties, board, view };
        let work = move |number| job(number).work(time.unwrap_or(Duration::MAX));
        let start = |number| {
            scope.spawn(move || work(number).inspect_err(|_| workshop.supervisor.interrupt()))
        };
        let jobs = Vec::from_iter((0..workshop.jobs).map(start));
        let mut log = Log::default();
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
    for it in all.iter_mut().filter(|it| it.state == State::Passing && it.valid == 0) {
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
