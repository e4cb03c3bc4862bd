//! Runs the guided search of one block for one time slice, reporting progress and storing the corpus.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{io, mem};

use forall_protocol::fuzz::{Event, Progress, TimeSlice};

use super::example_lines::ExampleLines;
use super::failure_lines::FailureLines;
use super::guarded::{GuardedExecutor, Timings};
use super::job::Job;
use super::time_limits::SLOW_CASE;
use crate::choice::Recording;
use crate::engine::execute::Execution;
use crate::engine::search::explore::guided::{Guided, GuidedProgress, Hints};
use crate::engine::search::explore::samples::Samples;
use crate::engine::search::explore::{Explorer, Next};
use crate::engine::search::run::{Abort, Run};
use crate::engine::search::{Plan, Search};
use crate::regressions::Choices;
use crate::regressions::corpus::{self, CorpusFolders, CorpusWriter};
use crate::report::{Failure, Report};

/// The longest time between two progress events.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The longest time between two updates of the corpus on disk. The first come sooner, in case of an early crash.
const STORE_INTERVAL: Duration = Duration::from_millis(500);
/// A time slice is lengthened, if it may be, to this multiple of the time that set-up and replaying the
/// corpus took.
const MIN_SLICE_PER_REPLAY: u32 = 4;
/// A case that is made very long on purpose should take at most the time limit divided by this.
const LONG_CASE_DIVISOR: u32 = 20;

/// Fuzzes for one time `slice`, with the corpus in `folders`. `build` is the fingerprint of this test
/// program. The error means that a folder is unusable.
pub(super) fn run(
    mut executor: GuardedExecutor<'_>,
    plan: Plan,
    slice: TimeSlice,
    hints: Hints,
    folders: &CorpusFolders,
    build: u32,
) -> Result<Report, String> {
    let job = executor.job;
    let stored = corpus::load(folders).map_err(|error| unusable(&folders.own, &error))?;
    for warning in stored.warnings {
        job.send(Event::Warning(warning));
    }
    let writer = CorpusWriter::open(folders.own.clone(), stored.files, build)
        .map_err(|error| unusable(&folders.own, &error))?;
    let mut explorer = TimedSearch {
        stored_cases: stored.cases.len() as u64,
        guided: Guided::new(
            plan.seed,
            hints,
            stored.cases,
            job.orders.corpus_kind,
            executor.limit.of_case() / LONG_CASE_DIVISOR,
        ),
        samples: Some(Samples::for_any_argument(&job.orders.samples)),
        is_running_sample: false,
        example_lines: Rc::clone(&executor.example_lines),
        writer,
        texts: HashMap::new(),
        job,
        slice,
        start: Instant::now(),
        next_progress: Duration::ZERO,
        next_store: PROGRESS_INTERVAL / 8,
        replay_time: None,
        timings: Rc::clone(&executor.timings),
        cases: 0,
        valid: 0,
        finds_of_stored_cases: None,
    };
    // A search that goes on after a failure cannot afford to copy the counts for each case.
    executor.failure_lines = (plan.triage.max_failures == 1).then(FailureLines::default);
    let report = Search::new(&mut executor, plan).run_given_then(&mut explorer);
    if let Some(lines) = executor.failure_lines {
        // With no passing case to compare, every line that ran would be listed.
        if executor.has_passed {
            lines.write(&job.folder);
        }
        lines.restore();
    }
    Ok(report)
}

fn unusable(folder: &Path, error: &io::Error) -> String {
    format!(
        "its corpus cannot be kept in {}: {error}. Name another folder with --corpus",
        folder.display()
    )
}

/// The guided explorer, limited to a time slice. All its times are measured from `start`, and leave out
/// the process's set-up.
struct TimedSearch {
    guided: Guided,
    /// The samples of the orders, or `None` once all have run. They follow the stored cases.
    samples: Option<Samples>,
    /// True if the running case is one that `samples` asked for.
    is_running_sample: bool,
    example_lines: Rc<ExampleLines>,
    writer: CorpusWriter,
    /// The text of each case that was stored last time, by the case's address. Holding the case keeps that
    /// address from being reused.
    texts: HashMap<*const Recording, (String, Rc<Recording>)>,
    job: &'static Job,
    slice: TimeSlice,
    start: Instant,
    next_progress: Duration,
    next_store: Duration,
    /// How long the stored cases and the samples took, or `None` until all have run.
    replay_time: Option<Duration>,
    timings: Rc<Timings>,
    cases: u64,
    /// The number of valid cases. It stays 0 until each state machine of the property has taken a step.
    valid: u64,
    /// The number of cases that the corpus on disk had at the start.
    stored_cases: u64,
    /// The number of finds that came from replaying the stored cases, or `None` until all have run.
    finds_of_stored_cases: Option<u64>,
}

impl TimedSearch {
    fn elapsed(&self) -> Duration {
        self.start.elapsed().saturating_sub(self.timings.setup.get())
    }

    /// The time at which the slice is over.
    fn end(&self) -> Duration {
        let Some(replay_time) = self.replay_time else { return self.slice.max_length };
        let overhead = replay_time + self.timings.setup.get();
        self.slice.length.max(MIN_SLICE_PER_REPLAY * overhead).min(self.slice.max_length)
    }

    /// The next request of the samples, or `None` if the stored cases or the search itself are next.
    fn next_sample(&mut self, run: &mut Run) -> Result<Option<Next>, Abort> {
        let Some(samples) = self.samples.as_mut().filter(|_| !self.guided.is_replaying()) else {
            return Ok(None);
        };
        let next = samples.next(run)?;
        for (path, has_fitted) in samples.tried.drain(..) {
            self.job.send(Event::SampleTried(path, has_fitted));
        }
        self.samples.take_if(|_| matches!(next, Next::Done));
        Ok(self.samples.is_some().then_some(next))
    }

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
        let mut old_texts = mem::take(&mut self.texts);
        for case in cases {
            let address = Rc::as_ptr(&case);
            let entry =
                old_texts.remove(&address).unwrap_or_else(|| (Choices::of(&case).text(), case));
            self.texts.insert(address, entry);
        }
        let needed = self.texts.values().map(|(text, _)| text.trim()).collect();
        let stored = self.writer.update(&needed, self.elapsed());
        stored.map_err(|error| Failure::misuse(unusable(&self.writer.folder, &error)))
    }
}

impl Explorer for TimedSearch {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let now = self.elapsed();
        if self.cases == 0 {
            let starts = mem::take(&mut run.starts).cases;
            starts
                .iter()
                .take(run.plan.examples)
                .for_each(|example| self.example_lines.add_example(example));
            self.guided.start_from(&starts);
        }
        let sample = self.next_sample(run)?;
        if self.replay_time.is_none() && self.samples.is_none() {
            self.finds_of_stored_cases = Some(self.guided.progress().finds);
            self.replay_time = Some(now);
            self.next_progress = self.next_progress.min(self.end());
        }
        if now >= self.next_progress && self.cases > 0 {
            let is_over = now >= self.end() || self.job.folder.is_stop_requested();
            self.send_progress(&run.report);
            self.next_progress = self.end().min(now + PROGRESS_INTERVAL.min(now));
            if is_over || now >= self.next_store {
                self.store()?;
                self.next_store = self.elapsed() + STORE_INTERVAL.min(now);
            }
            if now >= self.end() && self.finds_of_stored_cases.is_none() && self.slice.index == 0 {
                run.report.warn(format!(
                    "no new case was tried, as {}those in {} take longer than their share of --time",
                    if self.job.orders.samples.is_empty() { "" } else { "the samples and " },
                    self.writer.folder.display()
                ));
            }
            if is_over {
                return Ok(Next::Done);
            }
        }
        self.cases += 1;
        self.is_running_sample = sample.is_some();
        sample.map_or_else(|| self.guided.next(run), Ok)
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        let time = self.timings.last_case.get();
        if time >= SLOW_CASE {
            self.guided.extra_work = time.as_micros() as u64;
        }
        match self.samples.as_mut().filter(|_| self.is_running_sample) {
            Some(samples) => {
                samples.learn(execution, run)?;
                self.guided.offer(execution);
                // The corpus has what is worth keeping of the samples.
                run.starts = Default::default();
            }
            None => self.guided.learn(execution, run)?,
        }
        if execution.fault().is_some() {
            self.send_progress(&run.report);
            // A folder that cannot be written must not hide the failure.
            let _ = self.store();
        }
        Ok(())
    }
}
