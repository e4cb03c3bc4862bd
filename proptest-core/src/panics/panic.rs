//! A panic, as data.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt;
use std::panic::Location;

use forall_protocol::wire;

/// A place in source code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place(pub String);

wire!(struct Place { 0 });

impl From<&Location<'_>> for Place {
    fn from(location: &Location<'_>) -> Self {
        Self(location.to_string())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Or whatever else ended a case: a message and a place.
#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub message: String,
    pub place: Option<Place>,
    pub backtrace: Option<String>,
    /// Whether it went to a hook that the body had set, and so may have been at any place.
    pub is_unseen: bool,
}

wire!(struct Panic { message, place, backtrace, is_unseen });

impl Panic {
    pub fn new(message: impl Into<String>, place: Option<Place>) -> Self {
        Self { message: message.into(), place, backtrace: None, is_unseen: false }
    }
}

/// Without the backtrace.
impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.place.iter().try_for_each(|place| write!(f, "\n  at {place}"))
    }
}

pub(super) fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or_else(|| payload.downcast_ref::<&str>().copied());
    text.unwrap_or("panicked with a value that is not text")
}

/// The frames from a panic up to the executor, if `RUST_BACKTRACE` asks for them. Each has a line of
/// its name, and may have one of its place.
pub(super) fn frames() -> Option<String> {
    let text = Some(Backtrace::capture())
        .filter(|it| it.status() == BacktraceStatus::Captured)?
        .to_string();
    let lines: Vec<_> = text.lines().collect();
    let hook = lines.iter().position(|line| line.contains("__rust_end_short_backtrace"));
    let below = lines[hook.map_or(0, |at| at + 1)..].iter().copied();
    let frames = below
        .skip_while(|line| line.trim_start().starts_with("at "))
        .take_while(|line| !line.contains("proptest_core::engine::execute::in_process"));
    Some(frames.collect::<Vec<_>>().join("\n"))
}
