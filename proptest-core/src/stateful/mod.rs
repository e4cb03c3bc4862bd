//! Tests a stateful system with random sequences of calls.
//!
//! [`#[state_machine]`](crate::state_machine) lists the calls, and [`run`] or [`run_async`] makes them.
//! A [`Bundle`] passes values from one call to a later one.
//!
//! ```
//! use proptest_core::{prelude::*, stateful};
//! use std::collections::VecDeque;
//!
//! #[derive(Default)]
//! struct QueueTest {
//!     queue: VecDeque<u8>,
//!     model: Vec<u8>,
//! }
//!
//! #[state_machine]
//! impl QueueTest {
//!     #[rule]
//!     fn push(&mut self, x: u8) {
//!         self.queue.push_back(x);
//!         self.model.push(x);
//!     }
//!
//!     #[rule(when = !self.model.is_empty())]
//!     fn pop(&mut self) {
//!         assert_eq!(self.queue.pop_front(), Some(self.model.remove(0)));
//!     }
//!
//!     #[invariant]
//!     fn same_length(&self) -> bool {
//!         self.queue.len() == self.model.len()
//!     }
//! }
//!
//! Runner::new().run(|| stateful::run(QueueTest::default())).assert_passed();
//! ```

mod bundle;
pub(crate) mod table;
pub(crate) mod trace;

use std::any::type_name;
use std::pin::pin;
use std::task::{Context, Waker};

use crate::engine::case::body::running;
pub use bundle::Bundle;
use table::Machine;
use trace::Trace;

/// A type with rules. [`#[state_machine]`](crate::state_machine) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state machine that `stateful::run` can take",
    note = "put `#[state_machine]` on an `impl` of it that has `#[rule]` methods",
    note = "if it has `async` rules or invariants, write `stateful::run_async(..).await`"
)]
pub trait StateMachine: Sized {
    #[doc(hidden)]
    fn __machine() -> Machine<Self>;
}

/// A type with rules, which may be `async`. [`#[state_machine]`](crate::state_machine) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state machine",
    note = "put `#[state_machine]` on an `impl` of it that has `#[rule]` methods"
)]
pub trait AsyncStateMachine: Sized {
    #[doc(hidden)]
    fn __machine() -> Machine<Self>;
}

#[diagnostic::do_not_recommend]
impl<M: StateMachine> AsyncStateMachine for M {
    fn __machine() -> Machine<Self> {
        <M as StateMachine>::__machine()
    }
}

/// Takes random steps of `machine` within the running case, and checks its invariants before the
/// first step and after each one. Each step is a [`Binding`](crate::Binding) that reads like a
/// call.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn run<M: StateMachine>(mut machine: M) {
    running("stateful::run");
    let ending = pin!(drive(&mut machine)).poll(&mut Context::from_waker(Waker::noop()));
    debug_assert!(ending.is_ready(), "none of its rules awaits");
}

/// Like [`run`], for a machine with `async` rules or invariants. Await it in an `async` property, on any executor.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn run_async<M: AsyncStateMachine>(mut machine: M) -> impl Future<Output = ()> {
    running("stateful::run_async");
    async move { drive(&mut machine).await }
}

/// Runs the steps and invariants of a machine. This is `async` so that both kinds of machine share
/// it; it never suspends for one without `async` rules.
async fn drive<M: AsyncStateMachine>(machine: &mut M) {
    let Machine { max_steps, rules, check } = M::__machine();
    let names = rules.iter().map(|rule| rule.name).collect();
    let mut trace = Trace::begin(type_name::<M>(), names, max_steps);
    let mut weights = Vec::new();
    let _ = check(machine, &trace).await;
    // A machine that ends its case leaves its last step open, just as if it had been unwound.
    while !trace.has_ended() {
        weights.clear();
        weights.extend(rules.iter().map(|rule| (rule.weight)(machine)));
        let Some(rule) = trace.next(&weights) else { return };
        let mut step = (rules[rule].step)(machine, &trace).await;
        if step.is_ok() && !trace.has_ended() {
            step = check(machine, &trace).await;
        }
        if !trace.has_ended() {
            trace.end(step);
        }
    }
}
