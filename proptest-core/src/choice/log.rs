//! The bare results of a case's choices, in a buffer that is reused from case to case.

/// How many choices a style lasts. It may never give some values, and a loop may be waiting for one.
pub(crate) const STRETCH: usize = 4096;

/// A `Vec` would do, but its `push` costs several calls in unoptimised builds.
#[derive(Default)]
pub(crate) struct Log {
    pub buffer: Box<[i128]>,
    pub len: usize,
    capacity: usize,
    stretch_end: usize,
    /// The lesser of those two, so that a choice checks one number.
    pub pause_at: usize,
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

    /// Makes room for a choice at `pause_at`, and says whether a new stretch begins with it.
    #[cold]
    pub fn pause(&mut self) -> bool {
        self.reserve(1);
        let is_new = self.len >= self.stretch_end;
        if is_new {
            self.stretch_end = self.len + STRETCH;
        }
        self.pause_at = self.capacity.min(self.stretch_end);
        is_new
    }
}
