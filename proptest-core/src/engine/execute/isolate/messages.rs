//! The messages between a test and its child process. Each is one line of text.

use forall_protocol::wire;

use crate::engine::execute::{Execution, Request};
use crate::panics::Panic;
use crate::source::DeadEnd;

/// The text that precedes each message of the child, to set it apart from what the user's code
/// prints.
pub(super) const MARKER: &str = "\u{1}forall\u{1}";

/// The parent's request to run one case.
pub(super) struct ChildRequest {
    pub request: Request,
    /// If set, the child stops the case at the checkpoint with this number, sends what it knows so
    /// far, and exits.
    pub stop_at_checkpoint: Option<u64>,
}

wire! { struct ChildRequest { request, stop_at_checkpoint } }

/// A message from the child to its parent.
pub(super) enum ChildMessage {
    /// The child has reached the property, and waits for requests.
    Ready,
    /// The user's code is about to run: the strategy of the value with this name, or the body if
    /// there is none.
    Checkpoint(Option<String>),
    /// The panics of the running case so far. They are sent at once, since the process may not
    /// survive them.
    Panics(Vec<Panic>),
    /// The case has ended, and its result is so large that sending it takes a while.
    Sending,
    /// The case has ended. The child's worst dead end so far comes with the result.
    Done(Box<Execution>, Option<DeadEnd>),
}

wire! { enum ChildMessage { Ready, Checkpoint(draw), Panics(panics), Sending, Done(execution, filter) } }
