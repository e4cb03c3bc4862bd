//! Decides what each call on a faulty stream may do. The blocking and the async wrapper both ask it.

use std::io;

use super::fault::{Effect, Faults, HardError, Transient};

/// Code that makes this many calls on a broken stream is taken to retry for ever, which fails the case.
const MAX_FAILED_CALLS: usize = 100_000;

/// The state of one direction of a stream: how many bytes it has moved, and which faults are still to come.
#[derive(Clone, Default)]
pub(super) struct Progress {
    offset: u64,
    /// The transient faults. The start of each is moved past the offsets at which it has happened.
    transient: Vec<Transient>,
    error: Option<HardError>,
    /// The number of calls that have returned the hard error.
    failed_calls: usize,
}

impl Progress {
    pub fn new(faults: &Faults) -> Self {
        Self { transient: faults.transient.clone(), error: faults.error, ..Self::default() }
    }

    /// Whether a call has returned the hard error.
    pub fn has_failed(&self) -> bool {
        self.failed_calls > 0
    }

    /// Uses up one fault with this `effect` at the present offset. Returns false if there is none.
    pub fn take(&mut self, effect: Effect) -> bool {
        let offset = self.offset;
        let is_due = |fault: &&mut Transient| {
            fault.effect == effect && fault.next_from(offset) == Some(offset)
        };
        let Some(fault) = self.transient.iter_mut().find(is_due) else { return false };
        fault.from = offset.saturating_add(fault.every);
        true
    }

    /// Returns the hard error, if the stream has reached it.
    pub fn check(&mut self) -> io::Result<()> {
        let Some(HardError { at, kind }) = self.error.filter(|error| error.at <= self.offset)
        else {
            return Ok(());
        };
        self.failed_calls += 1;
        assert!(
            self.failed_calls != MAX_FAILED_CALLS,
            "a stream failed with `{kind:?}` at offset {at}, and was tried {MAX_FAILED_CALLS} more times. \
             The code under test ignores the error, and would never end"
        );
        Err(io::Error::new(kind, format!("injected fault at offset {at}")))
    }

    /// The number of bytes, up to `wanted`, that a call may transfer before the next fault. It is 0
    /// only if `wanted` is 0.
    pub fn limit(&self, wanted: usize) -> usize {
        let stops = self.transient.iter().filter_map(|fault| fault.next_from(self.offset + 1));
        let stops = stops.chain(self.error.map(|error| error.at).filter(|&at| at > self.offset));
        stops.fold(wanted as u64, |limit, stop| limit.min(stop - self.offset)) as usize
    }

    /// Copies as much of `slices` as a call may move.
    pub fn gather(&self, slices: &[io::IoSlice<'_>]) -> Vec<u8> {
        let limit = self.limit(slices.iter().map(|slice| slice.len()).sum());
        slices.iter().flat_map(|slice| slice.iter().copied()).take(limit).collect()
    }

    /// Notes that a call has moved `count` bytes.
    pub fn advance(&mut self, count: usize) {
        self.offset += count as u64;
    }
}

impl Transient {
    /// The first offset from `offset` on at which this fault happens, or `None` if it does not happen again.
    fn next_from(&self, offset: u64) -> Option<u64> {
        let distance = offset.saturating_sub(self.from).checked_next_multiple_of(self.every)?;
        self.from.checked_add(distance).filter(|&next| next <= self.to)
    }
}
