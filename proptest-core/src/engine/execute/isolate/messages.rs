//! What crosses between the processes: an order on each line to the child, and messages back.

use forall_protocol::wire;

use crate::engine::execute::{Execution, Request};
use crate::panics::Panic;
use crate::source::DeadEnd;

/// Sets a message apart from what the user's code prints.
pub(super) const MARKER: &str = "\u{1}forall\u{1}";

pub(super) struct Order {
    pub request: Request,
    /// If there is one, the child answers at that tick, and ends.
    pub last_tick: Option<u64>,
}

wire!(struct Order { request, last_tick });

pub(super) enum Message {
    Ready,
    /// With the name of the draw that begins, if one does.
    Tick(Option<String>),
    /// Those of the running case so far, in case the process does not live through them.
    Panics(Vec<Panic>),
    Done(Box<Execution>, Option<DeadEnd>),
}

wire!(
    enum Message {
        Ready,
        Tick(draw),
        Panics(panics),
        Done(execution, filter),
    }
);
