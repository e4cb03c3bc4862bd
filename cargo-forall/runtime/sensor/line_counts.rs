//! Reads and changes the line counts of `-Cinstrument-coverage`, so that the library can take back what some
//! cases have added to them. The tool sets `cfg(counts_lines)` if the build has such counts.

use std::ptr;

/// A copy of the program's line counts, or the difference between two copies.
#[derive(Clone)]
pub struct Snapshot(Vec<u64>);

impl Snapshot {
    #[inline]
    pub fn take() -> Self {
        let (start, len) = counters();
        let mut copy = vec![0; len];
        // SAFETY: both ranges have `len` counts. Other threads may race with this read, as they do with each
        // other in the code that LLVM adds.
        unsafe { ptr::copy_nonoverlapping(start, copy.as_mut_ptr(), len) };
        Self(copy)
    }

    /// Sets the program's counts to those of the snapshot.
    #[inline]
    pub fn restore(&self) {
        // SAFETY: the counters have the length of the copy, and any bytes are valid counts.
        unsafe { ptr::copy_nonoverlapping(self.0.as_ptr(), counters().0, self.0.len()) }
    }

    /// These counts less those of `other`, but none below zero.
    #[inline]
    pub fn minus(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own.saturating_sub(*other)).collect())
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own + other).collect())
    }

    /// These counts as the contents of a `.profraw` file, or `None` if the build has no line counts.
    #[inline]
    pub fn to_profile(&self) -> Option<Vec<u8>> {
        let present = Self::take();
        self.restore();
        let profile = profile();
        present.restore();
        profile
    }
}

#[cfg(counts_lines)]
unsafe extern "C" {
    safe fn __llvm_profile_begin_counters() -> *mut u64;
    safe fn __llvm_profile_end_counters() -> *mut u64;
    safe fn __llvm_profile_get_size_for_buffer() -> u64;
    fn __llvm_profile_write_buffer(buffer: *mut u8) -> std::ffi::c_int;
}

/// The first of the counters, and their number.
#[cfg(counts_lines)]
#[inline]
fn counters() -> (*mut u64, usize) {
    let start = __llvm_profile_begin_counters();
    (start, (__llvm_profile_end_counters().addr() - start.addr()) / size_of::<u64>())
}

#[cfg(counts_lines)]
#[inline]
fn profile() -> Option<Vec<u8>> {
    let mut buffer = vec![0; __llvm_profile_get_size_for_buffer() as usize];
    // SAFETY: the buffer has the size that LLVM's runtime has asked for.
    let status = unsafe { __llvm_profile_write_buffer(buffer.as_mut_ptr()) };
    (status == 0).then_some(buffer)
}

#[cfg(not(counts_lines))]
fn counters() -> (*mut u64, usize) {
    (ptr::dangling_mut(), 0)
}

#[cfg(not(counts_lines))]
fn profile() -> Option<Vec<u8>> {
    None
}
