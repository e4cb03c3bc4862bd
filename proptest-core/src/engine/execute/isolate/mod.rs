//! The executor that runs cases in a child process, so that a crash or a hang is a failure like any
//! other.
//!
//! The child is the test program itself, started to run only this test. It serves one request after
//! another, and reports a *checkpoint* each time the user's code is about to run. If it dies, a new
//! child runs the same case up to the last checkpoint. That gives the case's choices and values
//! without the crash.
//!
//! Random cases that the search has announced with [`Executor::expect_random`] are sent as one
//! *batch*, which saves a round trip for each. The child answers them one by one, and abandons the
//! batch at the first case that neither simply passes nor is a repeat.

mod child;
mod messages;
mod process;
mod sanitizer;
mod saved_crashes;

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use super::{Detail, Execution, Executor, Purpose, RandomOutcome, Request};
use crate::engine::case::{FailedDuring, Fault, Repeats, Status};
use crate::generate::CaseSeed;
use crate::report::{FailureMode, Origin};
use crate::source::{DeadEnd, Reject};
pub(crate) use child::{ChildTarget, serve};
use messages::ChildRequest;
use process::{Crash, Process};
pub(crate) use saved_crashes::SavedCrashesIsolated;

/// How long a child may take to start, and to run a case, when its test did not ask for isolation.
const UNREQUESTED_CHILD_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a child that has to be started, because a case has crashed, may take to reach the
/// property.
pub(crate) const CRASH_STARTUP_TIMEOUT: Duration = Duration::from_secs(60);
/// Without a `timeout`, a shrink candidate is given up after this many times as long as the slowest
/// case so far, plus [`UNREQUESTED_CHILD_TIMEOUT`]. A smaller input may hang where the larger one
/// crashed.
const CANDIDATE_TIME_FACTOR: u32 = 10;
/// If a crash does not repeat, this many of the cases before it are run again, since one of them
/// may have corrupted memory.
pub(crate) const MAX_SUSPECTS: usize = 16;
/// Each case that is suspected of corrupting memory is run this many times in one child, since its
/// damage may show only afterwards.
const RUNS_PER_SUSPECT: usize = 3;

/// Runs cases in a child process, and starts a new child after each failure.
pub(crate) struct Isolated {
    child_target: ChildTarget,
    /// How long one case may run before it fails as a hang.
    pub timeout: Option<Duration>,
    /// How long a child may take to reach the property, or `None` for no limit.
    startup_timeout: Option<Duration>,
    process: Option<Process>,
    /// The latest generated cases that the current child has survived, oldest first.
    recent: VecDeque<Request>,
    /// The longest time that a case has taken, other than a shrink candidate.
    slowest: Duration,
    /// The most-tried filter or alternative that has never given a value in the child, if there is
    /// one.
    dead_end: Option<DeadEnd>,
    /// The seeds of the random cases that the search will ask for next, and that the child has not
    /// been sent yet.
    expected: Vec<CaseSeed>,
    /// The number of random cases that the child has been sent, and whose answers have not been
    /// read.
    unanswered: usize,
}

impl Isolated {
    pub fn new(child_target: ChildTarget, timeout: Option<Duration>) -> Self {
        Self {
            child_target,
            timeout,
            startup_timeout: None,
            process: None,
            recent: VecDeque::new(),
            slowest: Duration::ZERO,
            dead_end: None,
            expected: Vec::new(),
            unanswered: 0,
        }
    }

    /// Makes an executor for a test that did not ask for isolation, but has a case that would kill
    /// its process.
    pub fn for_crash(child_target: ChildTarget, timeout: Option<Duration>) -> Self {
        Self { startup_timeout: Some(CRASH_STARTUP_TIMEOUT), ..Self::new(child_target, timeout) }
    }

    /// Runs one case in a new child, for a test that did not ask for isolation. Such a test may
    /// block before it reaches the property, so the child has a time limit.
    pub fn once(child_target: &ChildTarget, request: Request) -> Execution {
        let limit = Some(UNREQUESTED_CHILD_TIMEOUT);
        Self { startup_timeout: limit, ..Self::new(child_target.clone(), limit) }.run(request)
    }

    /// Runs a generated case. If a child that has run other cases crashes, one of those may have
    /// corrupted its memory. So the case and the recent ones are each tried in a new child, and the
    /// first to crash there is returned in its place.
    fn run_generated(&mut self, request: Request) -> Result<Execution, String> {
        if self.process.is_none() {
            self.recent.clear();
        }
        let execution = self.run_catching_crashes(request.clone())?;
        self.add_recent(request);
        self.blame(execution)
    }

    fn add_recent(&mut self, request: Request) {
        if self.recent.len() > MAX_SUSPECTS {
            self.recent.pop_front();
        }
        self.recent.push_back(Request { repeats: Repeats::Run, detail: Detail::Bare, ..request });
    }

    /// Returns the result of the random case of `seed`, which must be the next case of the batch.
    /// If the child has no unanswered cases, it is first sent `expected` as a new batch.
    fn run_in_batch(&mut self, seed: CaseSeed, repeats: Repeats) -> Result<RandomOutcome, String> {
        if self.process.is_none() {
            self.recent.clear();
        }
        let mut process = self.take_process(false)?;
        if self.unanswered == 0 {
            let cases = Vec::from_iter(self.expected.drain(..).map(|seed| (seed.index, seed.size)));
            self.unanswered = cases.len();
            process.send(&ChildRequest::RandomCases(seed, cases, repeats));
        }
        let answer = process.receive(self.timeout)?;
        let request = Request::random(seed, Repeats::Run);
        self.add_recent(request.clone());
        self.unanswered = match answer {
            Ok(RandomOutcome::Passed | RandomOutcome::Repeat { .. }) => self.unanswered - 1,
            _ => 0,
        };
        let mut fault = match answer {
            Ok(RandomOutcome::Other(execution)) if execution.fault().is_some() => {
                return Ok(RandomOutcome::Other(execution));
            }
            Ok(outcome) => {
                self.keep(process);
                return Ok(if let RandomOutcome::Other(execution) = outcome {
                    (*execution).into()
                } else {
                    outcome
                });
            }
            Err(crash) => crash.fault,
        };
        // The child did not say how far this case got, so a new one runs it again to learn its
        // choices.
        drop(process);
        let again = self.run_catching_crashes(request.described())?;
        if again.fault().is_some() {
            return Ok(again.into());
        }
        fault.during = FailedDuring::Body;
        Ok(self.blame(Execution { status: Status::Failed(fault), ..again })?.into())
    }

    /// Finds the case that caused the crash `execution`. Runs the recent cases in new children,
    /// latest first, and returns the first that crashes. Returns `execution` itself if it is no
    /// crash, or if none of them crashes.
    fn blame(&mut self, execution: Execution) -> Result<Execution, String> {
        if !execution.has_crashed() || self.recent.len() == 1 {
            return Ok(execution);
        }
        for suspect in mem::take(&mut self.recent).into_iter().rev() {
            self.process = None;
            let first = self.run_catching_crashes(suspect.clone().described())?;
            if first.has_crashed() {
                return Ok(first);
            }
            for _ in 1..RUNS_PER_SUSPECT {
                let again = self.run_catching_crashes(suspect.clone())?;
                if let Some(fault) = again.fault().filter(|fault| fault.mode.is_crash()) {
                    // The damage came from the whole first run, wherever this one has met it.
                    let fault = Fault::new(fault.mode.clone(), fault.panic.clone());
                    return Ok(Execution { status: Status::Failed(fault), ..first });
                }
            }
        }
        self.process = None;
        Ok(execution)
    }

    /// Runs a variation of a failing case. If that crashes a child which has run other cases, it is
    /// run again in a new child, since one of those cases may be the cause.
    fn run_variation(&mut self, request: Request) -> Result<Execution, String> {
        let run =
            if self.timeout.is_none() { Self::run_candidate } else { Self::run_catching_crashes };
        let is_child_used = self.process.is_some();
        let execution = run(self, request.clone())?;
        if is_child_used && execution.has_crashed() { run(self, request) } else { Ok(execution) }
    }

    /// Runs a variation of a failing case, in a test with no time limit. A variation that takes far
    /// longer than any other case is skipped.
    fn run_candidate(&mut self, request: Request) -> Result<Execution, String> {
        self.timeout = Some(UNREQUESTED_CHILD_TIMEOUT + self.slowest * CANDIDATE_TIME_FACTOR);
        let execution = self.run_catching_crashes(request);
        self.timeout = None;
        let execution = execution?;
        let has_hung = execution.fault().is_some_and(|fault| fault.mode == FailureMode::Hang);
        Ok(if has_hung { Execution { status: Status::Skipped, ..execution } } else { execution })
    }

    /// Runs a case, and turns the death of the child into a failed execution. The error says why no
    /// child could be run at all.
    fn run_catching_crashes(&mut self, request: Request) -> Result<Execution, String> {
        let was_running = self.process.is_some();
        let Crash { checkpoints, mut fault } = match self.exchange(request.clone(), None)? {
            Ok(execution) => return Ok(execution),
            Err(crash) => crash,
        };
        let execution = match fault.during {
            // The cause may be a thread that an earlier case left running or, for a hang, a busy
            // machine. So the case gets one more try in a new child.
            FailedDuring::Arguments if was_running => match self.run_catching_crashes(request)? {
                again if again.fault().is_some() || fault.mode == FailureMode::Hang => {
                    return Ok(again);
                }
                _ => {
                    fault.during = FailedDuring::Idle;
                    Execution::default()
                }
            },
            FailedDuring::Arguments => Execution::default(),
            _ => {
                let replay = self.exchange(request.described(), Some(checkpoints))?;
                // If the replay dies sooner than the case did, the case's choices stay unknown.
                if replay.is_err() {
                    fault.during = FailedDuring::Idle;
                }
                replay.unwrap_or_default()
            }
        };
        Ok(Execution { status: Status::Failed(fault), ..execution })
    }

    /// Sends a request to the child, starting one if need be, and waits for its answer or its
    /// death.
    fn exchange(
        &mut self,
        request: Request,
        stop_at_checkpoint: Option<u64>,
    ) -> Result<Result<Execution, Crash>, String> {
        let mut process =
            self.take_process(matches!(request.purpose, Purpose::Shrink(..) | Purpose::Vary))?;
        process.send(&ChildRequest::Case(Box::new(request), stop_at_checkpoint));
        let execution = match process.receive(self.timeout)? {
            Ok(RandomOutcome::Other(execution)) => *execution,
            Ok(_) => return Err("its answer is for another request".to_owned()),
            Err(crash) => return Ok(Err(crash)),
        };
        // A case that fails may leave a poisoned lock or worse, so the next gets a new child.
        if stop_at_checkpoint.is_none() && execution.fault().is_none() {
            self.keep(process);
        }
        Ok(Ok(execution))
    }

    /// Takes the running child, or starts one. `is_for_candidates` is true if no report will quote
    /// its output.
    fn take_process(&mut self, is_for_candidates: bool) -> Result<Process, String> {
        self.process.take().map_or_else(
            || Process::start(&self.child_target, self.startup_timeout, is_for_candidates),
            Ok,
        )
    }

    /// Puts back the child from [`Self::take_process`], to run further cases, and copies its dead
    /// end.
    fn keep(&mut self, process: Process) {
        self.dead_end.clone_from(&process.dead_end);
        self.process = Some(process);
    }
}

fn could_not_run(problem: String) -> Execution {
    let message = format!("`isolate` could not run the test in a child process: {problem}");
    Execution { status: Status::Rejected(Reject::misuse(message)), ..Execution::default() }
}

impl Executor for Isolated {
    fn run(&mut self, request: Request) -> Execution {
        // Unanswered cases mean that the run's time ended in the middle of a batch. That child is
        // dropped, since its next answers would be for the batch.
        if mem::take(&mut self.unanswered) > 0 {
            self.process = None;
        }
        let start = Instant::now();
        let is_candidate = matches!(request.purpose, Purpose::Shrink(..) | Purpose::Vary);
        let execution = match request.purpose {
            Purpose::Search(Origin::Generated(_)) => self.run_generated(request),
            Purpose::Shrink(..) | Purpose::Vary => self.run_variation(request),
            // A rerun must not meet memory that an earlier try of the same case has corrupted.
            Purpose::Confirm | Purpose::Show(_) => {
                self.process = None;
                self.run_catching_crashes(request)
            }
            _ => self.run_catching_crashes(request),
        };
        if !is_candidate {
            self.slowest = self.slowest.max(start.elapsed());
        }
        execution.unwrap_or_else(could_not_run)
    }

    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        if self.unanswered == 0 && self.expected.len() < 2 {
            return self.run(Request::random(seed, repeats)).into();
        }
        let start = Instant::now();
        let outcome = self.run_in_batch(seed, repeats);
        self.slowest = self.slowest.max(start.elapsed());
        outcome.unwrap_or_else(|problem| could_not_run(problem).into())
    }

    fn expect_random(&mut self, seeds: &[CaseSeed]) -> bool {
        self.expected = seeds.to_vec();
        true
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.dead_end.clone()
    }
}
