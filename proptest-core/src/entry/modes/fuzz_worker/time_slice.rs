//! Runs the guided search of one block for one time slice, reporting progress and storing the corpus.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use forall_protocol::fuzz::{Event, Progress, TimeSlice};

use super::job::Job;
use super::last_input::LastInput;
use super::watchdog;
use crate::engine::execute::{Execution, Executor, InProcess, Purpose, Request};
use crate::engine::search::explore::guided::{Guided, GuidedProgress};
use crate::engine::search::explore::{Explorer, Next};
use crate::engine::search::run::{Abort, Run};
use crate::engine::search::{Plan, Search};
use crate::generate::Dictionary;
use crate::regressions::corpus::{self, CorpusWriter};
use crate::report::{Failure, Report};
use crate::source::DeadEnd;

/// The longest time between two progress events.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The time between two updates of the corpus on disk.
const STORE_INTERVAL: Duration = Duration::from_millis(500);
/// A time slice is lengthened, if it may be, to this multiple of the time that replaying the corpus took.
const MIN_SLICE_PER_REPLAY: u32 = 4;

/// Runs cases in this process, after recording each one's input and starting the watchdog's clock. If
/// a case crashes or hangs, the next worker can then reproduce it.
pub(super) struct GuardedExecutor<'a> {
    pub executor: InProcess<'a>,
    pub job: &'static Job,
    pub last_input: LastInput,
    pub timeout: Duration,
    /// True if the property asked for `isolate`. The worker then exits at the first failure, and the
    /// next worker shrinks it in child processes.
    pub exits_on_failure: bool,
    pub has_failed: bool,
}

impl Executor for GuardedExecutor<'_> {
    fn run(&mut self, request: Request) -> Execution {
        self.last_input.record(&request);
        let is_searching = matches!(request.purpose, Purpose::Search(_)) && !self.has_failed;
        let execution = watchdog::watch(self.timeout, || self.executor.run(request));
        if let Some(fault) = execution.fault().filter(|_| is_searching) {
            self.job.send(Event::FailureFound(fault.panic.to_string()));
            self.has_failed = true;
            if self.exits_on_failure {
                // Exiting on this thread would run its thread-local destructors, which may wait for
                // locks that the test holds.
                let _ = thread::spawn(|| process::exit(1)).join();
            }
        }
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

/// Fuzzes for one time `slice`, with the corpus in `folder`. The error means that the folder is unusable.
pub(super) fn run(
    mut executor: GuardedExecutor<'_>,
    plan: Plan,
    slice: TimeSlice,
    dictionary: &'static Dictionary,
    folder: PathBuf,
) -> Result<Report, String> {
    let job = executor.job;
    let stored = corpus::load(&folder).map_err(|error| unusable(&folder, &error))?;
    for warning in stored.warnings {
        job.send(Event::Warning(warning));
    }
    let writer = CorpusWriter::open(folder.clone(), stored.files)
        .map_err(|error| unusable(&folder, &error))?;
    let mut explorer = TimedSearch {
        stored_cases: stored.cases.len() as u64,
        guided: Guided::new(plan.seed, dictionary, stored.cases, job.orders.corpus_kind),
        writer,
        job,
        slice,
        start: Instant::now(),
        next_progress: Duration::ZERO,
        next_store: STORE_INTERVAL,
        end: slice.max_length,
        cases: 0,
        valid: 0,
        finds_of_stored_cases: None,
    };
    Ok(Search::new(&mut executor, plan).run_given_then(&mut explorer))
}

fn unusable(folder: &Path, error: &io::Error) -> String {
    format!(
        "its corpus cannot be kept in {}: {error}. Name another folder with --corpus",
        folder.display()
    )
}

/// The guided explorer, limited to a time slice. All its times are measured from `start`.
struct TimedSearch {
    guided: Guided,
    writer: CorpusWriter,
    job: &'static Job,
    slice: TimeSlice,
    start: Instant,
    next_progress: Duration,
    next_store: Duration,
    end: Duration,
    cases: u64,
    /// The number of valid cases. It stays 0 until each state machine of the property has taken a step.
    valid: u64,
    /// The number of cases that the corpus on disk had at the start.
    stored_cases: u64,
    /// The number of finds that came from replaying the stored cases, or `None` until all have run.
    finds_of_stored_cases: Option<u64>,
}

impl TimedSearch {
    fn send_progress(&mut self, report: &Report) {
        if report.has_each_machine_stepped() {
            self.valid = report.cases();
        }
        let GuidedProgress { edges, finds } = self.guided.progress();
        self.job.send(Event::Progress(Progress {
            cases: self.cases,
            valid: self.valid,
            edges: edges as u64,
            finds: finds - self.finds_of_stored_cases.unwrap_or(finds),
            corpus_size: self.guided.cases().map_or(self.stored_cases, |cases| cases.len() as u64),
        }));
    }

    /// Updates the corpus on disk. While no case is valid it is left alone, so that a property which
    /// rejects everything for the time being does not lose it.
    fn store(&mut self) -> Result<(), Abort> {
        let Some(cases) = self.guided.cases().filter(|_| self.valid > 0) else { return Ok(()) };
        let stored = self.writer.replace_all(cases);
        stored.map_err(|error| Failure::misuse(unusable(&self.writer.folder, &error)))
    }
}

impl Explorer for TimedSearch {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let now = self.start.elapsed();
        if self.cases == self.stored_cases {
            self.finds_of_stored_cases = Some(self.guided.progress().finds);
            self.end = self.slice.length.max(MIN_SLICE_PER_REPLAY * now).min(self.slice.max_length);
            self.next_progress = self.next_progress.min(self.end);
        }
        if now >= self.next_progress && self.cases > 0 {
            let is_over = now >= self.end || self.job.folder.is_stop_requested();
            self.send_progress(&run.report);
            self.next_progress = self.end.min(now + PROGRESS_INTERVAL.min(now));
            if is_over || now >= self.next_store {
                self.store()?;
                self.next_store = self.start.elapsed() + STORE_INTERVAL;
            }
            if now >= self.end && self.finds_of_stored_cases.is_none() && self.slice.index == 0 {
                run.report.warn(format!(
                    "no new case was tried, as those in {} take longer than their share of --time",
                    self.writer.folder.display()
                ));
            }
            if is_over {
                return Ok(Next::Done);
            }
        }
        self.cases += 1;
        self.guided.next(run)
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        self.guided.learn(execution, run)?;
        if execution.fault().is_some() {
            self.send_progress(&run.report);
            // A folder that cannot be written must not hide the failure.
            let _ = self.store();
        }
        Ok(())
    }
}
