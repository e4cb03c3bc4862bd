//! A panic as plain data, which can be compared, stored and sent between processes.

use std::any::Any;
use std::fmt;
use std::panic::Location;

use forall_protocol::wire;

/// A location in source code, as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SourceLocation(pub String);

wire! { struct SourceLocation { 0 } }

impl From<&Location<'_>> for SourceLocation {
    fn from(location: &Location<'_>) -> Self {
        Self(location.to_string())
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The message and source location of a panic, or of anything else that fails a case.
#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub message: String,
    pub location: Option<SourceLocation>,
    /// The nearest line of the user's code on the stack, if `location` is in `std` or a dependency.
    pub caller: Option<SourceLocation>,
    pub backtrace: Option<String>,
    /// True if the panic went to a hook that the body had installed, so that its location was not
    /// seen. It then counts as the same bug as any other panic.
    pub has_unknown_location: bool,
}

wire! { struct Panic { message, location, caller, backtrace, has_unknown_location } }

impl Panic {
    pub fn new(message: impl Into<String>, location: Option<SourceLocation>) -> Self {
        Self {
            message: message.into(),
            location,
            caller: None,
            backtrace: None,
            has_unknown_location: false,
        }
    }
}

/// Shows the message, the location and the caller, but not the backtrace.
impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.location.iter().try_for_each(|location| write!(f, "\n  at {location}"))?;
        self.caller.iter().try_for_each(|caller| write!(f, "\n  called from {caller}"))
    }
}

/// The text of a panic's payload, or a placeholder if the payload is not a string.
pub(super) fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or_else(|| payload.downcast_ref::<&str>().copied());
    text.unwrap_or("panicked with a value that is not text")
}
