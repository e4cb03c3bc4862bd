//! Tests of something that has a state, by random sequences of calls.
//!
//! [`#[state_machine]`](crate::state_machine) lists the calls, and [`run`] makes them.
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

pub(crate) mod trace;

use std::any::type_name;

use trace::{Machine, Trace};

/// A type with rules. [`#[state_machine]`](crate::state_machine) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state machine",
    note = "put `#[state_machine]` on an `impl` of it that has `#[rule]` methods"
)]
pub trait StateMachine: Sized {
    #[doc(hidden)]
    fn __machine() -> Machine<Self>;
}

/// Takes random steps of `machine` within the running case, and checks its invariants before the
/// first and after each. Each step is a [`Binding`](crate::Binding) that reads as a call.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn run<M: StateMachine>(mut machine: M) {
    let Machine { max_steps, rules, check } = M::__machine();
    let names = rules.iter().map(|rule| rule.name).collect();
    let mut trace = Trace::begin(type_name::<M>(), names, max_steps);
    let mut weights = Vec::new();
    check(&mut machine, &trace);
    loop {
        weights.clear();
        weights.extend(rules.iter().map(|rule| (rule.weight)(&machine)));
        let Some(rule) = trace.next(&weights) else { return };
        let step = trace.take(&rules[rule], &mut machine);
        if step.is_ok() {
            check(&mut machine, &trace);
        }
        trace.end(step);
    }
}
