//! The sequential model against which a concurrent type is checked.

use std::fmt::Debug;
use std::hash::Hash;

use crate::strategy::Strategy;

/// The state of a plain sequential version of the type under test. Orders of calls that reach equal
/// states are explored only once, so leave out anything that no call can observe.
pub trait Model: Clone + Eq + Hash {
    /// An operation with its arguments, most often an enum.
    type Call: Debug + Sync;
    /// The result of a call, from both the model and the real type.
    type Output: Debug + PartialEq + Send;

    /// The number of threads that run at once, from 2 to 8.
    const THREADS: usize = 2;
    /// The most calls that each thread makes. The prefix, which runs before the threads, has the
    /// same limit. The suffix, which runs after them, has up to 3 calls.
    const MAX_CALLS: usize = 5;
    /// A function that says whether a call may be made in a state. A call is drawn only if this
    /// holds in every order in which the threads' calls could run.
    const PRECONDITION: Option<fn(&Self, &Self::Call) -> bool> = None;
    /// A function that lists the calls which may use the result of a call, such as the `Free` of
    /// the slot that an `Alloc` returned. At most one of them is made, later and by any thread, and
    /// it may have follow-ups of its own. Only `run_scheduled` supports follow-ups, and they cannot
    /// be combined with a `PRECONDITION`.
    const FOLLOW_UPS: Option<FollowUps<Self>> = None;

    /// The strategy for the next call in this state. Other threads may have changed the state by
    /// the time the call is made.
    fn calls(&self) -> impl Strategy<Value = Self::Call>;

    /// Makes a call on the model, and returns its result.
    fn apply(&mut self, call: &Self::Call) -> Self::Output;
}

/// The type of [`Model::FOLLOW_UPS`].
pub type FollowUps<M> = fn(&<M as Model>::Call, &<M as Model>::Output) -> Vec<<M as Model>::Call>;
