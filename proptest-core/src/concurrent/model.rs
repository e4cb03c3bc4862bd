//! What a concurrent type is checked against.

use std::fmt::Debug;
use std::hash::Hash;

use crate::strategy::Strategy;

/// The state of a sequential version of what is tested. Orders of calls that reach equal states are
/// explored once, so leave out of it whatever no call can tell.
pub trait Model: Clone + Eq + Hash {
    /// An operation with its arguments, most often an enum.
    type Call: Debug + Sync;
    /// What a call gives, from the model and the real thing alike.
    type Output: Debug + PartialEq + Send;

    /// How many threads run at once: 2 to 8.
    const THREADS: usize = 2;
    /// How many calls each makes at most. The prefix has as many, and the suffix up to 3.
    const MAX_CALLS: usize = 5;
    /// Says whether a call may be made in a state. A call is drawn only if no order breaks this.
    const PRECONDITION: Option<fn(&Self, &Self::Call) -> bool> = None;
    /// Gives the calls that use what a call gave, such as the `Free` of the slot that an `Alloc` gave. At most
    /// one of them is made, later and by any thread, and it may have follow-ups of its own. Only `run_scheduled`
    /// takes these, and they take the place of a `PRECONDITION`.
    const FOLLOW_UPS: Option<FollowUps<Self>> = None;

    /// The calls to draw from in this state. Other threads may have changed it when one is made.
    fn calls(&self) -> impl Strategy<Value = Self::Call>;

    /// Makes a call on the model.
    fn apply(&mut self, call: &Self::Call) -> Self::Output;
}

/// The type of [`Model::FOLLOW_UPS`].
pub type FollowUps<M> = fn(&<M as Model>::Call, &<M as Model>::Output) -> Vec<<M as Model>::Call>;
