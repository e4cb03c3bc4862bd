//! The faults of one stream, as plain data. `draw` generates them, and `progress` carries them out.

use std::fmt::{self, Debug};
use std::io::ErrorKind;

/// The faults that a [reader](Self::reader) or a [writer](Self::writer) is to have. Each happens at
/// an *offset*, which is the number of bytes that the stream has read or written so far.
///
/// | A report shows | Meaning |
/// |---|---|
/// | `Short { at: 3 }` | a call that would pass offset 3 stops there |
/// | `Interrupted { at: 3 }` | as `Short`, and the next call of `std::io` fails with `ErrorKind::Interrupted` |
/// | `Pending { at: 3 }` | as `Short`, and the next poll of `tokio::io` wakes its task and returns `Pending` |
/// | `Short { from: 2, to: 8, every: 3 }` | the fault happens at 2, 5 and 8 |
/// | `Error { at: 3, kind: TimedOut }` | as `Short`, and all later calls fail with that kind of error |
///
/// The default value has no faults. Add some to turn a counterexample into a plain test or an `#[example]`:
///
/// ```
/// use proptest_core::io::Faults;
/// use std::io::Read;
///
/// let mut reader = Faults::default().short_at(2).reader(&b"hello"[..]);
/// assert_eq!(reader.read(&mut [0; 5]).unwrap(), 2);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Faults {
    pub(super) transient: Vec<Transient>,
    pub(super) error: Option<HardError>,
}

/// A fault after which the stream goes on. It happens at each `every`th offset from `from` up to `to`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Transient {
    pub effect: Effect,
    pub from: u64,
    pub to: u64,
    pub every: u64,
}

/// What a transient fault does, besides ending the call that reaches its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Short,
    Interrupted,
    Pending,
}

/// A fault that makes every call fail once the stream has read or written `at` bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HardError {
    pub at: u64,
    pub kind: ErrorKind,
}

impl Faults {
    /// Adds a fault that makes a call stop at `offset`.
    #[must_use]
    pub fn short_at(self, offset: u64) -> Self {
        self.with(Effect::Short, offset)
    }

    /// Adds a fault that makes one call of `std::io` fail with `ErrorKind::Interrupted` at `offset`.
    #[must_use]
    pub fn interrupted_at(self, offset: u64) -> Self {
        self.with(Effect::Interrupted, offset)
    }

    /// Adds a fault that makes one poll of `tokio::io` return `Pending` at `offset`.
    #[must_use]
    pub fn pending_at(self, offset: u64) -> Self {
        self.with(Effect::Pending, offset)
    }

    /// Makes every call fail with an error of this `kind` from `offset` on. It replaces any other hard error.
    #[must_use]
    pub fn error_at(self, offset: u64, kind: ErrorKind) -> Self {
        Self { error: Some(HardError { at: offset, kind }), ..self }
    }

    /// The offset of the hard error, or `None` if there is none. A stream that ends earlier never meets the error.
    pub fn error_offset(&self) -> Option<u64> {
        self.error.map(|error| error.at)
    }

    fn with(mut self, effect: Effect, offset: u64) -> Self {
        self.transient.push(Transient { effect, from: offset, to: offset, every: 1 });
        self
    }
}

impl Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.transient).entries(self.error).finish()
    }
}

impl Debug for Transient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { effect, from, to, every } = self;
        if to - from < *every {
            write!(f, "{effect:?} {{ at: {from} }}")
        } else {
            write!(f, "{effect:?} {{ from: {from}, to: {to}, every: {every} }}")
        }
    }
}

impl Debug for HardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error {{ at: {}, kind: {:?} }}", self.at, self.kind)
    }
}
