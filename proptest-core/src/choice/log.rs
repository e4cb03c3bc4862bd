//! The bare results of a case's choices, in a buffer that is reused from case to case.

use super::Source;

/// How many choices a style lasts. It may never give some values, and a loop may be waiting for one.
pub(super) const STRETCH: usize = 4096;

/// A `Vec` would do, but its `push` costs several calls in unoptimised builds.
#[derive(Default)]
pub(super) struct Log {
    pub buffer: Box<[i128]>,
    pub len: usize,
    capacity: usize,
    stretch_end: usize,
    /// The lesser of those two, so that a choice checks one number.
    pause_at: usize,
}

impl Log {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
        if self.stretch_end != STRETCH {
            (self.stretch_end, self.pause_at) = (STRETCH, 0);
        }
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if more > self.capacity - self.len {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.capacity = (self.len * 2 + more).max(32);
        let mut buffer = vec![0; self.capacity];
        buffer[..self.len].copy_from_slice(self.values());
        self.buffer = buffer.into();
    }

    pub fn values(&self) -> &[i128] {
        &self.buffer[..self.len]
    }
}

impl Source {
    #[inline(always)]
    pub(super) fn push(&mut self, value: i128) {
        if self.log.len >= self.log.pause_at {
            self.pause();
        }
        self.log.buffer[self.log.len] = value;
        self.log.len = self.log.len.wrapping_add(1);
    }

    #[cold]
    fn pause(&mut self) {
        let log = &mut self.log;
        log.reserve(1);
        if log.len >= log.stretch_end {
            log.stretch_end = log.len + STRETCH;
            self.random.set_style();
        }
        log.pause_at = log.capacity.min(log.stretch_end);
    }
}
