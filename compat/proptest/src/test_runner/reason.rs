//! Why a case failed, or was rejected.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::panic::Location;

use proptest_core::Reject;

/// A message. Two are compared by nothing else.
#[derive(Clone)]
pub struct Reason {
    message: Cow<'static, str>,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Unknown,
    Assertion(&'static Location<'static>),
    /// It is on its way back to the engine, which may know more of it than its text.
    Engine(Reject),
}

impl Reason {
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn into_message(self) -> Cow<'static, str> {
        self.message
    }

    pub(super) fn at(self, place: &'static Location<'static>) -> Self {
        Self { origin: Origin::Assertion(self.place().unwrap_or(place)), ..self }
    }

    pub(super) fn place(&self) -> Option<&'static Location<'static>> {
        if let Origin::Assertion(place) = self.origin {
            Some(place)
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
