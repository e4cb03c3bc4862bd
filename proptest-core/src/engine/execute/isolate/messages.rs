//! The messages between a test and its child process. Each is one line of text.

use forall_protocol::wire;

use crate::engine::case::Repeats;
use crate::engine::execute::{Execution, Request};
use crate::generate::CaseSeed;
use crate::panics::Panic;
use crate::source::DeadEnd;

/// The text that precedes each message of the child, to set it apart from what the user's code
/// prints.
pub(super) const MARKER: &str = "\u{1}forall\u{1}";

/// The parent's request to run some cases.
pub(super) enum ChildRequest {
    /// Run this case. If a number is given, stop the case at that checkpoint, send what is known so
    /// far, and exit.
    Case(Box<Request>, Option<u64>),
    /// Run a batch of random cases of one run, each given by its index and size. Stop at the first
    /// that neither simply passes nor is a repeat.
    RandomCases(CaseSeed, Vec<(u64, usize)>, Repeats),
}

wire! { enum ChildRequest { Case(request, stop_at_checkpoint), RandomCases(seed, cases, repeats) } }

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
    /// A case of [`ChildRequest::RandomCases`] has simply passed, and the next one begins.
    Passed,
    /// A case of [`ChildRequest::RandomCases`] was a repeat, and the next one begins. The flag is
    /// true if its body ran.
    Repeat(bool),
    /// The child's most-tried filter or alternative that has never given a value, if it has one.
    /// This is sent before the answer to the last case of [`ChildRequest::RandomCases`].
    DeadEnd(Option<DeadEnd>),
    /// The case has ended, and its result is so large that sending it takes a while.
    Sending,
    /// The case has ended with this result. The second field is as for [`Self::DeadEnd`].
    Done(Box<Execution>, Option<DeadEnd>),
}

wire! { enum ChildMessage { Ready, Checkpoint(draw), Panics(panics), Passed, Repeat(has_run), DeadEnd(dead_end), Sending, Done(execution, filter) } }
