//! The results of a case's choices as a flat list, in a buffer that is reused from case to case.

/// The number of choices after which a case draws a new style. One style may never give certain
/// values, and a loop in the user's code may be waiting for one of them.
pub(crate) const STYLE_PERIOD: usize = 4096;

/// The values that a case has chosen so far, in order. It is not a `Vec`, because `Vec::push` costs
/// several calls in unoptimised builds, and the source appends to the log at every choice.
#[derive(Default)]
pub(crate) struct Log {
    /// The storage, of which the first `len` values are in use.
    pub buffer: Box<[i128]>,
    pub len: usize,
    capacity: usize,
    /// The length at which the present [`STYLE_PERIOD`] ends.
    period_end: usize,
    /// The lesser of `capacity` and `period_end`, so that appending a choice compares `len` with
    /// one number.
    pub check_at: usize,
}

impl Log {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
        if self.period_end != STYLE_PERIOD {
            self.period_end = STYLE_PERIOD;
            self.check_at = 0;
        }
    }

    /// Makes sure that the buffer can take `more` further values.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if more > self.capacity - self.len {
            self.grow(more);
        }
    }

    /// Adds `more` values, and returns them for the caller to fill in.
    pub fn append(&mut self, more: usize) -> &mut [i128] {
        self.reserve(more);
        self.len += more;
        &mut self.buffer[self.len - more..self.len]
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

    /// Makes room for one more value, once `len` has reached `check_at`. Returns true if that value
    /// begins a new [`STYLE_PERIOD`].
    #[cold]
    pub fn make_room_and_check_period(&mut self) -> bool {
        self.reserve(1);
        let is_new = self.len >= self.period_end;
        if is_new {
            self.period_end = self.len + STYLE_PERIOD;
        }
        self.check_at = self.capacity.min(self.period_end);
        is_new
    }
}
