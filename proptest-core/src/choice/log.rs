//! The bare results of a case's choices, in a buffer that is reused from case to case.

/// A `Vec` would do, but its `push` costs several calls in unoptimised builds.
#[derive(Default)]
pub(super) struct Log {
    pub buffer: Box<[i128]>,
    pub len: usize,
    capacity: usize,
}

impl Log {
    #[inline(always)]
    pub fn push(&mut self, value: i128) {
        if self.len == self.capacity {
            self.grow(1);
        }
        self.buffer[self.len] = value;
        self.len = self.len.wrapping_add(1);
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if more > self.capacity - self.len {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.capacity = (self.len * 2 + more).max(128);
        let mut buffer = vec![0; self.capacity];
        buffer[..self.len].copy_from_slice(self.values());
        self.buffer = buffer.into();
    }

    pub fn values(&self) -> &[i128] {
        &self.buffer[..self.len]
    }
}
