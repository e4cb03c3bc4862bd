//! What `#[state_machine]` says of a type.

use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

use super::trace::Trace;
use crate::source::Reject;

#[doc(hidden)]
pub struct Machine<M> {
    pub max_steps: usize,
    pub rules: Vec<Rule<M>>,
    /// Checks every invariant.
    pub check: for<'a> fn(&'a mut M, &'a Trace) -> Work<'a>,
}

#[doc(hidden)]
pub struct Rule<M> {
    pub name: &'static str,
    /// 0 when its precondition does not hold.
    pub weight: fn(&M) -> u32,
    pub step: for<'a> fn(&'a mut M, &'a Trace) -> Work<'a>,
}

/// A step or a check. It is rejected if a strategy had no value for it.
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
