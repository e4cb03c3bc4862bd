//! The crate `forall_sensor`, which receives the coverage of instrumented code for the library to
//! read.
//!
//! LLVM's SanitizerCoverage counts edges in an array that it registers here, and calls the hooks
//! here at each comparison. This crate holds all the unsafe code that fuzzing needs. Threads may
//! overwrite each other's records, which can only mislead the search.

// Without this, the compiler could turn our `memcmp` into a call of itself.
#![no_builtins]

#[macro_use]
mod hooks;
mod libraries;
pub mod line_counts;
#[path = "../shared/mmap.rs"]
mod mmap;

use std::ffi::{c_int, c_long, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU32, AtomicU64, AtomicUsize};
use std::{io, ptr, slice};

use hooks::{IS_TRACING, Receiver, place};

/// The number of integer comparisons that are recorded for one case.
const MAX_INT_COMPARISONS: usize = 2048;
/// The number of comparisons of byte strings that are recorded for one case.
const MAX_BYTES_COMPARISONS: usize = 128;
/// The number of comparisons that are recorded at one site in one case. Each further one overwrites
/// the site's last record.
const MAX_PER_SITE: u32 = 24;
/// The number of a `match`'s arms that are recorded as comparisons in one case.
const MAX_ARMS: usize = 4;
/// The number of bytes that are recorded of each side of a string comparison.
const MAX_OPERAND_BYTES: usize = 64;

/// True if the comparisons of the running case are to be traced.
static IS_CASE_TRACED: AtomicBool = AtomicBool::new(false);
/// True while the hooks record their operands, which is only while a property's body runs.
static IS_RECORDING: AtomicBool = AtomicBool::new(false);
/// The number of cases whose comparisons have been traced.
static TRACED_CASES: AtomicU32 = AtomicU32::new(0);

/// The address of the stack where the traced case began, and the lowest at any comparison that it recorded.
static STACK_START: AtomicUsize = AtomicUsize::new(0);
static STACK_LOWEST: AtomicUsize = AtomicUsize::new(0);

/// The start of the array of edge counters, which has one byte for each edge.
static COUNTERS: AtomicPtr<u8> = AtomicPtr::new(ptr::dangling_mut());
static EDGES: AtomicUsize = AtomicUsize::new(0);

/// For each comparison site: in the lower 16 bits, how many records it has in this case, and in the
/// upper 16, the index of its last one.
static SITES: [AtomicU32; 1 << 16] = [const { AtomicU32::new(0) }; _];
/// The case's integer comparisons. The first word of each holds the site, the width, and whether
/// the first operand is a constant. The other two are the operands.
static INT_COMPARISONS: ComparisonLog<[AtomicU64; 3], MAX_INT_COMPARISONS> =
    ComparisonLog(AtomicUsize::new(0), [const { [const { AtomicU64::new(0) }; _] }; _]);
/// The case's comparisons of byte strings. Each has a word with the site and the length, and then
/// both sides.
static BYTES_COMPARISONS: ComparisonLog<
    (AtomicU32, [[AtomicU8; MAX_OPERAND_BYTES]; 2]),
    MAX_BYTES_COMPARISONS,
> = ComparisonLog(
    AtomicUsize::new(0),
    [const { (AtomicU32::new(0), [const { [const { AtomicU8::new(0) }; _] }; _]) }; _],
);

/// A fixed-size list of comparisons: the number of entries in use, and the storage for all of them.
struct ComparisonLog<T, const N: usize>(AtomicUsize, [T; N]);

impl<T, const N: usize> ComparisonLog<T, N> {
    /// The entry in which to record a comparison at `site`, or `None` if the log is full.
    #[inline(always)]
    fn next(&self, site: u16) -> Option<&T> {
        let state = &SITES[usize::from(site)];
        let len = self.0.load(Relaxed);
        let count = state.load(Relaxed) & 0xFFFF;
        let last = state.load(Relaxed) >> 16;
        if count == MAX_PER_SITE {
            return self.1.get(last as usize);
        }
        let record = self.1.get(len)?;
        state.store((len as u32) << 16 | (count + 1), Relaxed);
        self.0.store(len + 1, Relaxed);
        Some(record)
    }

    /// Empties the log, and returns the entries that it had.
    fn take(&self) -> &[T] {
        let len = self.0.load(Relaxed);
        self.0.store(0, Relaxed);
        &self.1[..len]
    }
}

/// Turns on the tracing of comparisons for the case that is about to begin. They are recorded only
/// between [`resume`] and [`pause`].
pub fn open() {
    IS_CASE_TRACED.store(true, Relaxed);
    IS_TRACING.store(1, Relaxed);
    STACK_START.store(stack_address(), Relaxed);
    STACK_LOWEST.store(stack_address(), Relaxed);
    TRACED_CASES.store(TRACED_CASES.load(Relaxed).wrapping_add(1), Relaxed);
}

/// About how many bytes of stack the latest traced case used, as far as its comparisons show.
pub fn stack_depth() -> usize {
    STACK_START.load(Relaxed).saturating_sub(STACK_LOWEST.load(Relaxed))
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}

/// Starts recording comparisons, if [`open`] was called for this case.
pub fn resume() {
    let is_traced = IS_CASE_TRACED.load(Relaxed);
    IS_RECORDING.store(is_traced, Relaxed);
    IS_TRACING.store(is_traced.into(), Relaxed);
}

/// Stops recording comparisons, such as while a strategy runs. Functions that begin meanwhile call no hooks.
pub fn pause() {
    IS_TRACING.store(0, Relaxed);
    IS_RECORDING.store(false, Relaxed);
}

/// A comparison of integers: its site, its width in bits, whether the first operand is a constant,
/// and the two operands.
pub type IntComparison = (u16, u8, bool, [u64; 2]);
/// A comparison of byte strings that differed: its site, and the start of each side.
pub type BytesComparison = (u16, [Vec<u8>; 2]);

/// Ends the tracing of a case, and returns its comparisons. Both iterators must be read to their
/// end, since that resets the counts of their sites.
#[inline]
pub fn close() -> (impl Iterator<Item = IntComparison>, impl Iterator<Item = BytesComparison>) {
    pause();
    IS_CASE_TRACED.store(false, Relaxed);
    let reset = |site: u16| {
        SITES[usize::from(site)].store(0, Relaxed);
        site
    };
    let numbers = INT_COMPARISONS.take().iter().map(move |[head, left, right]| {
        let head = head.load(Relaxed);
        let operands = [left.load(Relaxed), right.load(Relaxed)];
        (reset(head as u16), ((head >> 16) as u8).max(1), head >> 24 == 1, operands)
    });
    let texts = BYTES_COMPARISONS.take().iter().map(move |(head, sides)| {
        let head = head.load(Relaxed);
        let read = |side: &[AtomicU8; MAX_OPERAND_BYTES]| {
            side[..head as usize >> 16].iter().map(|byte| byte.load(Relaxed)).collect()
        };
        (reset(head as u16), sides.each_ref().map(read))
    });
    (numbers, texts)
}

/// Sets all edge counters to zero.
pub fn clear_edges() {
    // SAFETY: LLVM has registered `EDGES` bytes at `COUNTERS`. Other threads may race with this
    // write, as they do with each other in the code that LLVM adds, and any byte is a valid count.
    unsafe { COUNTERS.load(Relaxed).write_bytes(0, EDGES.load(Relaxed)) }
    libraries::clear_edges();
}

/// Calls `visit` with the index of each edge that was taken, and its count modulo 256.
#[inline]
pub fn each_edge(mut visit: impl FnMut(u32, u8)) {
    let len = EDGES.load(Relaxed);
    // SAFETY: LLVM has registered `EDGES` bytes at `COUNTERS`.
    unsafe { each_count(COUNTERS.load(Relaxed), len, &mut visit) };
    libraries::each_edge(len, visit);
}

/// Calls `visit` with the index and the value of each counter that is not 0. There must be `len` counters at `start`.
#[inline]
unsafe fn each_count(start: *mut u8, len: usize, mut visit: impl FnMut(u32, u8)) {
    let mut visit_word = |at: usize, mut word: u64| {
        while word != 0 {
            let nth = word.trailing_zeros() / 8;
            visit(at as u32 + nth, (word >> (8 * nth)) as u8);
            word &= !(0xFF << (8 * nth));
        }
    };
    let whole = len - len % size_of::<[u64; 16]>();
    // SAFETY: all that is read lies among the counters, with the same races as in `clear_edges`.
    unsafe {
        for at in (0..whole).step_by(size_of::<[u64; 16]>()) {
            let words = start.add(at).cast::<[u64; 16]>().read_unaligned();
            if words.iter().fold(0, |any, word| any | word) != 0 {
                (at..).step_by(8).zip(words).for_each(|(at, word)| visit_word(at, word.to_le()));
            }
        }
        (whole..len).for_each(|at| visit_word(at, start.add(at).read().into()));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8) {
    COUNTERS.store(start, Relaxed);
    EDGES.store(end.addr() - start.addr(), Relaxed);
}

/// The program's side of the link to instrumented shared libraries, which look it up by name.
#[unsafe(export_name = "__forall_sensor")]
static RECEIVER: Receiver =
    Receiver { loaded: libraries::add, unloaded: libraries::remove, compared, switched };

/// Identifies a comparison by a hash of its `place` in the code, and of `part` where one call stands
/// for several.
fn site(place: usize, part: usize) -> u16 {
    ((place as u64 ^ (part as u64) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
}

#[inline(always)]
fn record(site: u16, bits: u64, is_constant: bool, left: u64, right: u64) {
    if IS_RECORDING.load(Relaxed)
        && let Some(record) = INT_COMPARISONS.next(site)
    {
        STACK_LOWEST.store(STACK_LOWEST.load(Relaxed).min(stack_address()), Relaxed);
        let head = u64::from(site) | bits << 16 | u64::from(is_constant) << 24;
        record.iter().zip([head, left, right]).for_each(|(cell, word)| cell.store(word, Relaxed));
    }
}

/// Records a comparison of two integers.
#[inline(always)]
extern "C" fn compared(place: usize, bits: u64, is_constant: bool, left: u64, right: u64) {
    record(site(place, 0), bits, is_constant, left, right);
}

/// Records a `match` as comparisons with a few of its arms. Which arms those are changes every 32 traced
/// cases. `table` must hold the number of arms, their width in bits, and then the value of each.
#[inline(always)]
unsafe extern "C" fn switched(place: usize, value: u64, table: *const u64) {
    // SAFETY: no read goes past the last arm.
    unsafe {
        let arms = table.read() as usize;
        let bits = table.add(1).read();
        let first =
            if arms > MAX_ARMS { TRACED_CASES.load(Relaxed) as usize / 32 * MAX_ARMS } else { 0 };
        for nth in (first..first + arms.min(MAX_ARMS)).map(|nth| nth % arms) {
            record(site(place, nth), bits, true, table.add(2 + nth).read(), value);
        }
    }
}

// These definitions replace the C library's `memcmp` and `bcmp`, with no need for linker flags.
hook!(memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int, caller => {
    // SAFETY: the caller of `memcmp` guarantees `len` readable bytes at each pointer.
    unsafe { compare(left.cast(), right.cast(), len, caller) }
});
hook!(bcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int, caller => {
    // SAFETY: the caller of `bcmp` guarantees `len` readable bytes at each pointer.
    unsafe { compare(left.cast(), right.cast(), len, caller) }
});

/// Compares two byte strings as `memcmp` does, and records them if they differ. There must be `len`
/// readable bytes at both `left` and `right`.
unsafe fn compare(left: *const u8, right: *const u8, len: usize, caller: usize) -> c_int {
    // SAFETY: no read goes past `len`.
    unsafe {
        let block = |side: *const u8, at| side.add(at).cast::<u128>().read_unaligned();
        let mut at = 0;
        while len - at >= 16 && block(left, at) == block(right, at) {
            at += 16;
        }
        while at < len && left.add(at).read() == right.add(at).read() {
            at += 1;
        }
        if at == len {
            return 0;
        }
        let site = site(place(caller), len.min(MAX_OPERAND_BYTES));
        let kept = len.min(MAX_OPERAND_BYTES);
        if IS_RECORDING.load(Relaxed)
            && at < kept
            && let Some((head, sides)) = BYTES_COMPARISONS.next(site)
        {
            head.store((kept as u32) << 16 | u32::from(site), Relaxed);
            for (cells, side) in sides.iter().zip([left, right]) {
                (0..kept).for_each(|at| cells[at].store(side.add(at).read(), Relaxed));
            }
        }
        c_int::from(left.add(at).read()) - c_int::from(right.add(at).read())
    }
}

unsafe extern "C" {
    fn getrusage(who: c_int, usage: *mut [c_long; 32]) -> c_int;
}

// Linux and macOS agree on this value.
const RUSAGE_SELF: c_int = 0;

/// The peak resident memory of this process, in bytes.
pub fn peak_memory() -> u64 {
    let mut usage = [0; 32];
    // SAFETY: a `struct rusage` fits. It has two times of two words each, and then what we ask for.
    unsafe { getrusage(RUSAGE_SELF, &mut usage) };
    usage[4] as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

/// Sets the length of `file` to the given number of 64-bit words, and maps it into memory for good.
/// Nothing else may change the file's length, which holds for a file in the tool's private folder.
pub fn map(file: &File, words: usize) -> io::Result<&'static [AtomicU64]> {
    let len = words * size_of::<u64>();
    file.set_len(len as u64)?;
    let start = mmap::map_shared(file.as_raw_fd(), len).ok_or_else(io::Error::last_os_error)?;
    // SAFETY: the mapping has this length, begins at a page, and is never undone.
    Ok(unsafe { slice::from_raw_parts(start.cast(), words) })
}
