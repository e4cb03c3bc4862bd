//! Runs cases in a child process, so that a crash or a hang is a failure like any other.
//!
//! The child is the test's own program, asked to run only this test. It runs job after job, and
//! reports each tick of a case. When it dies, a new one runs the same job up to the last tick, which
//! tells us the choices and values without the crash.

mod child;
mod messages;
mod process;
mod wire;

use std::time::Duration;

use super::fault::{Fault, Manner, Stop};
use super::job::{Job, Run};
use super::site::Identity;
use super::watch::Halt;
use crate::choice::Reject;
use process::{Death, Process};

pub(super) use child::{assigned_block, serve};

pub(super) struct Isolation {
    /// The test's name, and the value of [`child::VARIABLE`].
    assignment: (String, String),
    timeout: Option<Duration>,
    is_verbose: bool,
    process: Option<Process>,
    /// As the child last reported it.
    pub dead_filter: Option<(String, u64)>,
}

impl Isolation {
    pub fn new(test: &Identity, timeout: Option<Duration>, is_verbose: bool) -> Self {
        let assignment = (test.name.clone(), child::assignment(test));
        Self { assignment, timeout, is_verbose, process: None, dead_filter: None }
    }

    pub fn run(&mut self, job: Job) -> Run {
        self.survive(job).unwrap_or_else(|problem| {
            let message = format!("`isolate` could not run the test in a child process: {problem}");
            Run::new(Err(Stop::Rejected(Reject::misuse(message))))
        })
    }

    fn survive(&mut self, job: Job) -> Result<Run, String> {
        let was_running = self.process.is_some();
        let Death { ticks, fault } = match self.ask(&job)? {
            Ok(run) => return Ok(run),
            Err(death) => death,
        };
        let (run, fault) = match ticks {
            // A thread that an earlier case left behind may be to blame.
            0 if was_running => return self.survive(job),
            0 => {
                let message = format!("while the arguments were drawn, {}", fault.message);
                (None, Fault::new(Manner::Generator(None), message))
            }
            _ => {
                let job = Job { halt: Halt::AtTick(ticks), bar: None, heading: None, ..job };
                (self.ask(&job)?.ok(), fault)
            }
        };
        let run = run.unwrap_or_else(|| Run::new(Ok(())));
        Ok(Run { result: Err(Stop::Failed(fault)), ..run })
    }

    fn ask(&mut self, job: &Job) -> Result<Result<Run, Death>, String> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&self.assignment.0, &self.assignment.1, self.is_verbose)?,
        };
        Ok(process.ask(job, self.timeout)?.map(|(run, dead_filter)| {
            (self.process, self.dead_filter) = (Some(process), dead_filter);
            run
        }))
    }
}
