//! The executor of a fuzz worker's time slice, which leaves enough behind for the next worker to
//! reproduce a crash or a hang.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;
use std::{mem, process, thread};

use forall_protocol::fuzz::Event;

use super::example_lines::ExampleLines;
use super::failure_lines::FailureLines;
use super::job::Job;
use super::last_input::LastInput;
use super::time_limits::{SLOW_CASE, TimeLimit};
use super::watchdog;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Executor, InProcess, Purpose, Request};
use crate::source::DeadEnd;

/// What a [`GuardedExecutor`] has measured, for the search that it runs the cases of.
#[derive(Default)]
pub(super) struct Timings {
    /// The time that seems to have gone into set-up that a process does only once. It is that of the
    /// first case, of the first slow case, and of each case that was over the limit only once.
    pub setup: Cell<Duration>,
    /// How long the latest case took, to the precision of the watchdog's clock.
    pub last_case: Cell<Duration>,
}

/// Runs cases in this process, after recording each one's input and starting the watchdog's clock.
pub(super) struct GuardedExecutor<'a> {
    executor: InProcess<'a>,
    pub job: &'static Job,
    last_input: LastInput,
    pub limit: TimeLimit,
    pub timings: Rc<Timings>,
    pub example_lines: Rc<ExampleLines>,
    /// The line counts of failing cases, or `None` if they are not kept apart.
    pub failure_lines: Option<FailureLines>,
    /// True if the property asked for `isolate`. The worker then exits at the first failure, and the
    /// next worker shrinks it in child processes.
    exits_on_failure: bool,
    /// How long the watchdog lets the first run of the next case go on.
    wait: Duration,
    /// The number of cases that have been started.
    runs: u64,
    /// True if any case has passed.
    pub has_passed: bool,
    has_been_slow: bool,
    has_failed: bool,
}

impl<'a> GuardedExecutor<'a> {
    pub fn new(
        executor: InProcess<'a>,
        job: &'static Job,
        limit: TimeLimit,
        exits_on_failure: bool,
    ) -> Result<Self, String> {
        Ok(Self {
            executor,
            job,
            last_input: LastInput::open(job)?,
            limit,
            timings: Rc::default(),
            example_lines: Rc::default(),
            failure_lines: None,
            exits_on_failure,
            wait: limit.of_first_run(false),
            runs: 0,
            has_passed: false,
            has_been_slow: false,
            has_failed: false,
        })
    }

    /// Keeps the lines that only examples reach from being counted. That costs a little for each case.
    pub fn discount_examples(&self) {
        self.example_lines.watch(&self.executor.case);
    }

    /// Accounts for the case that has just run, which was slow enough for the watchdog to measure. If it
    /// was over the limit, it is run again, and the watchdog ends the process unless it then keeps to the
    /// limit. Returns that second run, if there was one.
    #[cold]
    fn account_for(&mut self, time: Duration) -> Option<Execution> {
        let limit = self.limit.of_case();
        let mut second_run = None;
        if time > limit {
            let request = self.last_input.request()?;
            second_run = Some(watchdog::watch(limit, || self.executor.run(request)).0);
        }
        let is_first_slow = time >= SLOW_CASE && !mem::replace(&mut self.has_been_slow, true);
        if time > limit || is_first_slow || self.runs == 1 {
            self.timings.setup.update(|setup| setup + time);
            self.last_input.record_setup(self.timings.setup.get());
        }
        second_run
    }

    fn run_guarded(&mut self, request: Request) -> Execution {
        self.last_input.record(&request);
        self.runs += 1;
        let is_searching = matches!(request.purpose, Purpose::Search(_)) && !self.has_failed;
        let (mut execution, time) = watchdog::watch(self.wait, || self.executor.run(request));
        self.example_lines.end_case();
        self.timings.last_case.set(time);
        if !time.is_zero() && matches!(execution.status, Status::Passed | Status::Rejected(_)) {
            let second_run = self.account_for(time);
            execution = second_run.filter(|run| run.fault().is_some()).unwrap_or(execution);
        }
        if !self.has_passed && matches!(execution.status, Status::Passed) {
            self.has_passed = true;
            self.wait = self.limit.of_first_run(true);
        }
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
}

impl Executor for GuardedExecutor<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let Some(mut lines) = self.failure_lines.take_if(|_| self.has_failed) else {
            return self.run_guarded(request);
        };
        let execution = lines.measure(|| self.run_guarded(request));
        self.failure_lines = Some(lines);
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}
