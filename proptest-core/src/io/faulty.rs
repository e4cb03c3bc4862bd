//! The wrapper that gives a stream its faults. `blocking` and `tokio` implement the I/O traits for it.

use std::fmt::{self, Debug};

use super::fault::Faults;
use super::progress::Progress;

/// A reader or a writer with [`Faults`]. It implements each of `Read`, `BufRead`, `Write` and
/// `Seek` that `T` implements. With the feature `tokio`, the same holds for their async forms, if
/// `T` is `Unpin`. It is `Send` if `T` is, and works outside a property too.
///
/// Offsets count the bytes that have been read or written, so a seek does not change them.
///
/// # Panics
///
/// At the 100,000th call that returns the hard error, since code that retries so often would never end.
#[derive(Clone)]
pub struct Faulty<T> {
    pub(super) inner: T,
    pub(super) reads: Progress,
    pub(super) writes: Progress,
}

impl Faults {
    /// Gives the reads of `inner` these faults. Its writes pass unchanged, so a connection gets faults in both
    /// directions from `incoming.reader(outgoing.writer(stream))`.
    pub fn reader<R>(&self, inner: R) -> Faulty<R> {
        Faulty { inner, reads: Progress::new(self), writes: Progress::default() }
    }

    /// Gives the writes of `inner` these faults. A flush or a shutdown meets a hard error or a `Pending` at the present
    /// offset, as a write would.
    pub fn writer<W>(&self, inner: W) -> Faulty<W> {
        Faulty { inner, reads: Progress::default(), writes: Progress::new(self) }
    }
}

impl<T> Faulty<T> {
    /// Whether a call has returned the hard error. If so, the code under test should have reported a failure.
    pub fn has_failed(&self) -> bool {
        self.reads.has_failed() || self.writes.has_failed()
    }

    /// Borrows the wrapped stream.
    pub fn get_ref(&self) -> &T {
        &self.inner
    }

    /// Borrows the wrapped stream mutably. Bytes that are moved through the borrow do not count towards offsets.
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.inner
    }

    /// Returns the wrapped stream.
    pub fn into_inner(self) -> T {
        self.inner
    }
}

impl<T: Debug> Debug for Faulty<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Faulty").field("inner", &self.inner).finish_non_exhaustive()
    }
}
