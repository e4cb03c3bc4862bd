//! [`Reason`], which says why a test case failed or was rejected.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::panic::Location;

use proptest_core::Reject;

/// The message of a failure or a rejection. Comparisons and hashes use only the message.
#[derive(Clone)]
pub struct Reason {
    message: Cow<'static, str>,
    origin: Origin,
}

/// Where a [`Reason`] came from.
#[derive(Clone)]
enum Origin {
    Unknown,
    /// A failure that was raised at this source location.
    Assertion(&'static Location<'static>),
    /// A rejection by the engine. The original is kept, so that no detail is lost when the reason
    /// is converted back.
    Engine(Reject),
}

impl Reason {
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn into_message(self) -> Cow<'static, str> {
        self.message
    }

    /// Marks this reason as a failure at `location`, unless it already has a location.
    pub(super) fn at(self, location: &'static Location<'static>) -> Self {
        Self { origin: Origin::Assertion(self.location().unwrap_or(location)), ..self }
    }

    /// Returns the source location of the failure, or `None` if none was recorded.
    pub(super) fn location(&self) -> Option<&'static Location<'static>> {
        if let Origin::Assertion(location) = self.origin {
            Some(location)
        } else {
            None
        }
    }
}

impl From<&'static str> for Reason {
    fn from(message: &'static str) -> Self {
        Self { message: message.into(), origin: Origin::Unknown }
    }
}

impl From<String> for Reason {
    fn from(message: String) -> Self {
        Self { message: message.into(), origin: Origin::Unknown }
    }
}

impl From<Box<str>> for Reason {
    fn from(message: Box<str>) -> Self {
        String::from(message).into()
    }
}

impl From<Reject> for Reason {
    fn from(reject: Reject) -> Self {
        Self { message: reject.to_string().into(), origin: Origin::Engine(reject) }
    }
}

impl From<Reason> for Reject {
    fn from(reason: Reason) -> Self {
        if let Origin::Engine(reject) = reason.origin {
            reject
        } else {
            Self::new(reason.message)
        }
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.message)
    }
}

impl Debug for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reason").field(&self.message).finish()
    }
}

impl PartialEq for Reason {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
    }
}

impl Eq for Reason {}

impl PartialOrd for Reason {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Reason {
    fn cmp(&self, other: &Self) -> Ordering {
        self.message.cmp(&other.message)
    }
}

impl Hash for Reason {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.message.hash(state);
    }
}
