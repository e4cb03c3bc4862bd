//! Why a strategy gave no value.

use std::borrow::Cow;
use std::fmt;

use forall_protocol::wire;
use forall_protocol::wire::Wire;

/// A strategy's refusal to give a value. The case is dropped and counted under the reason.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let port = from_fn(|source| match source.draw(&(1..=u16::MAX))? {
///     22 => Err(Reject::new("taken by ssh")),
///     free => Ok(free),
/// });
/// Runner::new().check(&port, |port| port != 22).assert_passed();
/// ```
#[derive(Clone, Debug)]
pub struct Reject {
    /// The cause and the reason, or `None` for [`Reject::ENDLESS`], which is frequent and so must
    /// not allocate.
    detail: Option<Box<(Cause, Cow<'static, str>)>>,
}

impl Wire for Reject {
    fn put(&self, line: &mut String) {
        (self.cause(), self.reason().to_owned()).put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self::with(Cause::take(line)?, String::take(line)?.into()))
    }
}

/// The kind of a rejection, which decides how the engine counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// These choices give no value, but others may.
    Invalid,
    /// An `assume!` does not hold.
    Assumed,
    /// The strategy itself is wrong, so the run stops.
    Misuse,
}

wire! { enum Cause { Invalid, Assumed, Misuse } }

impl Reject {
    /// Signals that a recursive value may not be nested any deeper. The nearest enclosing
    /// alternative catches it and tries another arm, or the nearest collection catches it and stops
    /// growing.
    pub(crate) const ENDLESS: Self = Self { detail: None };

    /// Rejects the case. The reason is shown with its count when a run gives up.
    pub fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::with(Cause::Invalid, reason.into())
    }

    /// Makes a rejection that stops the whole run with `message`, because a strategy was used
    /// wrongly.
    pub(crate) fn misuse(message: impl Into<Cow<'static, str>>) -> Self {
        Self::with(Cause::Misuse, message.into())
    }

    pub(crate) fn with(cause: Cause, text: Cow<'static, str>) -> Self {
        let detail = Some(Box::new((cause, text)));
        Self { detail }
    }

    #[inline(always)]
    pub(super) fn is_endless(&self) -> bool {
        self.detail.is_none()
    }

    pub(crate) fn cause(&self) -> Cause {
        self.detail.as_ref().map_or(Cause::Invalid, |detail| detail.0)
    }

    pub(crate) fn reason(&self) -> &str {
        let endless = "a recursive value did not end";
        self.detail.as_ref().map_or(endless, |detail| &detail.1)
    }
}

impl fmt::Display for Reject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.reason())
    }
}

impl std::error::Error for Reject {}
