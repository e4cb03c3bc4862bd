//! The table of rules and invariants that `#[state_machine]` generates for a type.

use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

use super::trace::Trace;
use crate::source::Reject;

/// The rules and invariants of the state machine `M`.
#[doc(hidden)]
pub struct Machine<M> {
    pub max_steps: usize,
    pub rules: Vec<Rule<M>>,
    /// Checks every invariant of the machine.
    pub check: for<'a> fn(&'a mut M, &'a Trace) -> Work<'a>,
}

/// One rule of the state machine `M`.
#[doc(hidden)]
pub struct Rule<M> {
    pub name: &'static str,
    /// The rule's weight in the machine's current state, which is 0 if its `when` does not hold.
    pub weight: fn(&M) -> u32,
    /// Draws the rule's arguments, and calls it.
    pub step: for<'a> fn(&'a mut M, &'a Trace) -> Work<'a>,
}

/// The result of running a rule or the invariants, or a future of it. The error means that a
/// strategy had no value for the step.
#[doc(hidden)]
pub enum Work<'a> {
    Done(Result<(), Reject>),
    Async(Pin<Box<dyn Future<Output = Result<(), Reject>> + 'a>>),
}

impl<'a> Work<'a> {
    #[inline(always)]
    pub fn now(work: impl FnOnce() -> Result<(), Reject>) -> Self {
        Self::Done(work())
    }

    pub fn later(work: impl Future<Output = Result<(), Reject>> + 'a) -> Self {
        Self::Async(Box::pin(work))
    }
}

impl Future for Work<'_> {
    type Output = Result<(), Reject>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        match self.get_mut() {
            Self::Done(result) => Poll::Ready(mem::replace(result, Ok(()))),
            Self::Async(future) => future.as_mut().poll(context),
        }
    }
}
