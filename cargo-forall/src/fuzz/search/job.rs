//! One job of a fuzzing run. It starts one worker after another until its time is spent, and finds out
//! what happened whenever a worker dies.

use std::ops::ControlFlow;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use forall_protocol::fuzz::{Event, Limit, OtherBlocks, Progress, Task};
use rustix::process::Signal;

use super::schedule::{Schedule, ScheduledSlice};
use super::survey::{self, Property};
use super::view::View;
use super::worker::Workers;
use crate::fuzz::explain;
use crate::report::fuzzing::State;
use crate::testing::process::Ending;

/// How long a worker that has been asked to stop is given to do so, before it is killed.
const STOP_GRACE_PERIOD: Duration = Duration::from_secs(2);
/// How long the rest of a test may run after its worker's task, unless `--timeout` is given.
const CLEAN_UP_TIME: Duration = Duration::from_secs(5);
/// The longest time between two progress events of a worker that is not stuck.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// One of the threads that run fuzz workers side by side.
pub struct Job<'a> {
    pub number: usize,
    pub workers: &'a Workers<'a>,
    pub properties: &'a [Property],
    pub schedule: &'a Mutex<Schedule>,
    pub view: &'a View,
}

/// What one worker has reported.
#[derive(Default)]
struct WorkerLog {
    /// True once the worker's test has reached the block that it is to work on.
    has_started: bool,
    progress: Progress,
    /// The time from the worker's start to its latest progress event.
    time_fuzzed: Duration,
    /// The message of the first failing case, as it was before shrinking.
    first_failure: Option<String>,
    exceeded: Option<Limit>,
    /// The result of the worker's task, or `None` if the worker died before it had one.
    result: Option<State>,
}

pub fn lock(schedule: &Mutex<Schedule>) -> MutexGuard<'_, Schedule> {
    schedule.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job<'_> {
    /// Runs time slices until `time_left` is spent. Time that goes into shrinking a failure, or into
    /// waiting for a case that hangs, is not counted, so that other properties do not pay for it.
    pub fn work(&self, mut time_left: Duration) -> Result<()> {
        while !self.workers.supervisor.is_interrupted() {
            let Some(scheduled) = lock(self.schedule).next_slice(time_left) else { break };
            let property = &self.properties[scheduled.property];
            let task = Task::Fuzz(property.block, scheduled.slice, property.build);
            let mut other_blocks = property.other_blocks;
            let (mut log, mut ending) = self.run_worker(scheduled, &task, other_blocks)?;
            // An earlier block of the test may have begun to fail, which would hide this one.
            if !log.has_started && other_blocks == OtherBlocks::Run {
                other_blocks = OtherBlocks::Skip;
                (log, ending) = self.run_worker(scheduled, &task, other_blocks)?;
            }
            time_left = time_left.saturating_sub(match log.exceeded {
                Some(_) => scheduled.slice.length.min(log.time_fuzzed + PROGRESS_INTERVAL),
                None => log.time_fuzzed,
            });
            let state = self.state_after(scheduled, log, ending, other_blocks)?;
            let mut schedule = lock(self.schedule);
            let results = &mut schedule.end_slice(scheduled).results;
            if state != State::Passing && !matches!(results.state, State::Failed(_)) {
                self.view.announce(&state)?;
                results.state = state;
            }
        }
        Ok(())
    }

    /// Runs one worker to its end, while keeping the schedule up to date with its progress.
    fn run_worker(
        &self,
        scheduled: ScheduledSlice,
        task: &Task,
        other_blocks: OtherBlocks,
    ) -> Result<(WorkerLog, Ending)> {
        let workers = self.workers;
        let test = &self.properties[scheduled.property].test;
        let mut log = WorkerLog::default();
        let start = Instant::now();
        let mut asked_to_stop = None;
        let mut finished = None;
        let sandbox = workers.confinement.sandbox_of(test);
        let ending =
            workers.run(self.number, test, &sandbox, task.clone(), other_blocks, |events| {
                let entry = &mut lock(self.schedule).entries[scheduled.property];
                for event in events {
                    match event {
                        Event::Started => log.has_started = true,
                        Event::Progress(progress) => {
                            let now = start.elapsed();
                            entry.add_progress(log.progress, progress, now - log.time_fuzzed);
                            log.progress = progress;
                            log.time_fuzzed = now;
                        }
                        Event::SampleTried(path, has_fitted) => {
                            workers.extras.samples.note(&path, has_fitted)
                        }
                        Event::Warning(text) => self.view.warn(&text),
                        Event::FailureFound(message) => {
                            log.first_failure = Some(message);
                            entry.shrinking_slice.get_or_insert(scheduled.slice.index);
                        }
                        Event::LimitExceeded(limit) => log.exceeded = Some(limit),
                        Event::Passed => log.result = Some(State::Passing),
                        Event::Failed(report) => {
                            log.result = Some(State::Failed(workers.extras.advised(report)));
                        }
                        Event::CouldNotRun(report) => log.result = Some(State::Unsearched(report)),
                        Event::BlockReached(..) | Event::BlockFailed(..) => {}
                    }
                }
                let has_failed_elsewhere = !entry.is_open()
                    && matches!(task, Task::Fuzz(..))
                    && log.first_failure.is_none();
                if has_failed_elsewhere || workers.supervisor.is_interrupted() {
                    workers.job_folder(self.number).request_stop();
                    asked_to_stop.get_or_insert_with(Instant::now);
                }
                // After its task, the rest of the test gets some time to run, so that it can clean up.
                if log.result.is_some() {
                    finished.get_or_insert_with(Instant::now);
                }
                let is_overdue = finished.is_some_and(|at| {
                    at.elapsed() > workers.test_limits.timeout.unwrap_or(CLEAN_UP_TIME)
                }) || asked_to_stop
                    .is_some_and(|at| at.elapsed() > STOP_GRACE_PERIOD)
                    || !log.has_started && start.elapsed() > 2 * survey::startup_timeout(workers);
                if is_overdue { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        if let (Some(State::Failed(report)), Some(reader)) = (&mut log.result, workers.extras.lines)
            && let Some(lines) = explain::lines_of_failure(
                reader,
                &test.invocation.program,
                &workers.job_folder(self.number),
            )
        {
            *report = format!("{}\n\n{lines}", report.trim_end());
        }
        Ok((log, ending))
    }

    /// The state of a property after one of its time slices has ended.
    fn state_after(
        &self,
        scheduled: ScheduledSlice,
        log: WorkerLog,
        ending: Ending,
        other_blocks: OtherBlocks,
    ) -> Result<State> {
        let name = &self.properties[scheduled.property].name;
        if let Some(result) = log.result {
            return Ok(result);
        }
        if !log.has_started && !self.workers.supervisor.is_interrupted() {
            return Ok(State::Unsearched(format!(
                "Property `{name}` was not searched: its test came to it once, and then failed before it \
                 or went another way. `cargo test` shows whether it fails"
            )));
        }
        match ending {
            Ending::Exited(status) if log.has_started => {
                self.reproduce_crash(scheduled, log, status, other_blocks)
            }
            _ => Ok(log.first_failure.map_or(State::Passing, |message| unshrunk(name, &message))),
        }
    }

    /// Starts another worker to rerun and shrink the case during which a worker exited with `status`.
    fn reproduce_crash(
        &self,
        scheduled: ScheduledSlice,
        log: WorkerLog,
        status: ExitStatus,
        other_blocks: OtherBlocks,
    ) -> Result<State> {
        let Property { name, block, .. } = &self.properties[scheduled.property];
        // These deaths need not be the case's fault: the machine may be busy or short of memory, or
        // very many cases may each have leaked a little. They count only if the case repeats them.
        let doubtful_cause = match log.exceeded {
            _ if log.first_failure.is_some() => None,
            Some(Limit::Time) => Some("ran out of time".to_owned()),
            Some(Limit::Memory) => {
                Some(format!("held over {} MiB", self.workers.test_limits.memory))
            }
            None => (status.signal() == Some(Signal::KILL.as_raw())).then(|| "was killed".into()),
        };
        let reason = log.first_failure.unwrap_or_else(|| match &doubtful_cause {
            Some(cause) => format!("its process {cause}"),
            None => format!("its process ended with {status}"),
        });
        let entry_index = scheduled.property;
        lock(self.schedule).entries[entry_index]
            .shrinking_slice
            .get_or_insert(scheduled.slice.index);
        let task = Task::ReproduceCrash(*block, doubtful_cause.is_none().then(|| reason.clone()));
        let (rerun, _) = self.run_worker(scheduled, &task, other_blocks)?;
        Ok(match (rerun.result, doubtful_cause) {
            (Some(failed @ State::Failed(_)), _) => failed,
            (Some(State::Unsearched(why)), _) => unshrunk(name, &format!("{reason}\n\n{why}")),
            (Some(State::Passing), Some(cause)) => {
                self.view.warn(&format!(
                    "a process of `{name}` {cause}, but not on its last case alone. The search goes on"
                ));
                State::Passing
            }
            (None, Some(cause)) => State::Unsearched(format!(
                "Property `{name}` was not searched to the end: its process {cause}, and its last case was not tried alone"
            )),
            (Some(State::Passing) | None, None) => unshrunk(name, &reason),
        })
    }
}

/// The state of a property that has failed with `message`, but whose case could not be shrunk.
fn unshrunk(name: &str, message: &str) -> State {
    State::Failed(format!(
        "Property `{name}` failed in a guided search, and the case was not shrunk.\n\n{message}"
    ))
}
