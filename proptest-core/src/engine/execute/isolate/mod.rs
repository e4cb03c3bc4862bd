//! Runs cases in a child process, so that a crash or a hang is a failure like any other.
//!
//! The child is the test's own program, asked to run only this test. It serves request after
//! request, and sends a tick each time that the user's code gets control. When it dies, a new one
//! runs the same case up to the last tick, which tells us the choices and values without the crash.

mod child;
mod messages;
mod process;

use std::time::Duration;

use super::{Execution, Executor, Request};
use crate::engine::case::{Phase, Verdict};
use crate::report::Manner;
use crate::source::{DeadEnd, Reject};
pub(crate) use child::{Assignment, serve};
use messages::Order;
use process::{Death, Process};

const UNASKED: Duration = Duration::from_secs(5);

pub(crate) struct Isolated {
    assignment: Assignment,
    pub timeout: Option<Duration>,
    /// How long a child may take to reach the property.
    patience: Option<Duration>,
    process: Option<Process>,
    /// As the child last reported it.
    dead_end: Option<DeadEnd>,
}

impl Isolated {
    pub fn new(assignment: Assignment, timeout: Option<Duration>) -> Self {
        Self { assignment, timeout, patience: None, process: None, dead_end: None }
    }

    /// Runs one case of a test that did not ask for a child, and so may not let one get far.
    pub fn once(assignment: &Assignment, request: Request) -> Execution {
        let limit = Some(UNASKED);
        Self { patience: limit, ..Self::new(assignment.clone(), limit) }.run(request)
    }

    fn survive(&mut self, request: Request) -> Result<Execution, String> {
        let was_running = self.process.is_some();
        let order = Order { request, last_tick: None };
        let Death { ticks, mut fault } = match self.ask(&order)? {
            Ok(execution) => return Ok(execution),
            Err(death) => death,
        };
        let request = order.request;
        let execution = match fault.phase {
            // A thread that an earlier case left behind may be to blame, or for a hang a busy machine.
            Phase::Arguments if was_running => match self.survive(request)? {
                again if again.fault().is_some() || fault.manner == Manner::Hang => {
                    return Ok(again);
                }
                _ => {
                    fault.phase = Phase::Idle;
                    Execution::default()
                }
            },
            Phase::Arguments => Execution::default(),
            _ => self
                .ask(&Order { request: request.described(), last_tick: Some(ticks) })?
                .unwrap_or_default(),
        };
        Ok(Execution { verdict: Verdict::Failed(fault), ..execution })
    }

    fn ask(&mut self, order: &Order) -> Result<Result<Execution, Death>, String> {
        let mut process = self
            .process
            .take()
            .map_or_else(|| Process::start(&self.assignment, self.patience), Ok)?;
        Ok(process.ask(order, self.timeout)?.map(|(execution, dead_end)| {
            // A case that fails may leave a poisoned lock or worse, so the next gets a new child.
            if order.last_tick.is_none() && execution.fault().is_none() {
                (self.process, self.dead_end) = (Some(process), dead_end);
            }
            execution
        }))
    }
}

impl Executor for Isolated {
    fn run(&mut self, request: Request) -> Execution {
        self.survive(request).unwrap_or_else(|problem| {
            let message = format!("`isolate` could not run the test in a child process: {problem}");
            Execution {
                verdict: Verdict::Rejected(Reject::misuse(message)),
                ..Execution::default()
            }
        })
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.dead_end.clone()
    }
}
