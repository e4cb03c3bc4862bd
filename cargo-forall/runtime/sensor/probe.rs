//! The crate `forall_sensor`, which instrumented code calls and the library reads. It holds all the
//! unsafe code that guided search needs. Threads may spoil each other's notes, which only misleads the search.

// Or the compiler could turn our `memcmp` into a call of itself.
#![no_builtins]

#[allow(dead_code)]
#[path = "../shared/layout.rs"]
mod layout;
#[path = "../shared/mmap.rs"]
mod mmap;
mod quarry;

use std::ffi::{c_int, c_long, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU32, AtomicU64, AtomicUsize};
use std::{io, ptr, slice};

pub use quarry::{Quarry, Sign};

/// How many comparisons of one case are kept, and how many at one site. Past that, the latest takes the last place of its site.
const MOST_NUMBERS: usize = 2048;
const MOST_TEXTS: usize = 128;
const MOST_AT_A_SITE: u32 = 24;
const MOST_ARMS: usize = 4;
/// How many bytes of a string are.
const LONGEST: usize = 64;

/// Instrumented code makes no call for a comparison while this is 0. A function reads it as it begins.
#[unsafe(export_name = "__sancov_should_track")]
static GATE: AtomicU64 = AtomicU64::new(0);
static IS_LISTENING: AtomicBool = AtomicBool::new(false);
/// How often the gate has been opened.
static ROUND: AtomicU32 = AtomicU32::new(0);

/// One counter for each edge.
static COUNTERS: AtomicPtr<u8> = AtomicPtr::new(ptr::dangling_mut());
static EDGES: AtomicUsize = AtomicUsize::new(0);

/// For each site, how often it has compared in this case, and in the upper half where its last note is.
static SITES: [AtomicU32; 1 << 16] = [const { AtomicU32::new(0) }; _];
/// The site, the width and whether the first is a constant, and then the operands.
static NUMBERS: Notes<[AtomicU64; 3], MOST_NUMBERS> =
    Notes(AtomicUsize::new(0), [const { [const { AtomicU64::new(0) }; _] }; _]);
/// The site and the length, and then both sides.
static TEXTS: Notes<(AtomicU32, [[AtomicU8; LONGEST]; 2]), MOST_TEXTS> = Notes(
    AtomicUsize::new(0),
    [const { (AtomicU32::new(0), [const { [const { AtomicU8::new(0) }; _] }; _]) }; _],
);

/// How many are in use, and all.
struct Notes<T, const N: usize>(AtomicUsize, [T; N]);

impl<T, const N: usize> Notes<T, N> {
    /// Where to note a comparison at `site`, if there is room.
    #[inline(always)]
    fn next(&self, site: u16) -> Option<&T> {
        let state = &SITES[usize::from(site)];
        let len = self.0.load(Relaxed);
        let count = state.load(Relaxed) & 0xFFFF;
        let last = state.load(Relaxed) >> 16;
        if count == MOST_AT_A_SITE {
            return self.1.get(last as usize);
        }
        let note = self.1.get(len)?;
        state.store((len as u32) << 16 | (count + 1), Relaxed);
        self.0.store(len + 1, Relaxed);
        Some(note)
    }

    fn take(&self) -> &[T] {
        let len = self.0.load(Relaxed);
        self.0.store(0, Relaxed);
        &self.1[..len]
    }
}

/// Has the case that is about to begin report its comparisons, from [`resume`] to [`pause`].
pub fn open() {
    GATE.store(1, Relaxed);
    ROUND.store(ROUND.load(Relaxed).wrapping_add(1), Relaxed);
}

pub fn resume() {
    IS_LISTENING.store(GATE.load(Relaxed) != 0, Relaxed);
}

pub fn pause() {
    IS_LISTENING.store(false, Relaxed);
}

/// A site, a width in bits, whether the first operand is a constant, and the operands.
pub type Numbers = (u16, u8, bool, [u64; 2]);
pub type Texts = (u16, [Vec<u8>; 2]);

/// Ends a case. Its comparisons are to be read to their end.
#[inline]
pub fn close() -> (impl Iterator<Item = Numbers>, impl Iterator<Item = Texts>) {
    pause();
    GATE.store(0, Relaxed);
    let reset = |site: u16| {
        SITES[usize::from(site)].store(0, Relaxed);
        site
    };
    let numbers = NUMBERS.take().iter().map(move |[head, left, right]| {
        let head = head.load(Relaxed);
        let operands = [left.load(Relaxed), right.load(Relaxed)];
        (reset(head as u16), ((head >> 16) as u8).max(1), head >> 24 == 1, operands)
    });
    let texts = TEXTS.take().iter().map(move |(head, sides)| {
        let head = head.load(Relaxed);
        let read = |side: &[AtomicU8; LONGEST]| {
            side[..head as usize >> 16].iter().map(|byte| byte.load(Relaxed)).collect()
        };
        (reset(head as u16), sides.each_ref().map(read))
    });
    (numbers, texts)
}

pub fn edges() -> u32 {
    EDGES.load(Relaxed) as u32
}

pub fn clear_edges() {
    // SAFETY: so many counters lie there, and they are plain bytes. Other threads may race with us, as they do
    // with each other in the code that LLVM adds. Any byte will do for a count.
    unsafe { COUNTERS.load(Relaxed).write_bytes(0, EDGES.load(Relaxed)) }
}

/// Gives `visit` the index of each edge that was taken, and how often, up to a multiple of 256.
#[inline]
pub fn each_edge(mut visit: impl FnMut(u32, u8)) {
    let start = COUNTERS.load(Relaxed);
    let len = EDGES.load(Relaxed);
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

/// The same in every run, wherever the program was loaded.
fn site(caller: usize, part: usize) -> u16 {
    let offset = caller.wrapping_sub(ptr::from_ref(&GATE).addr()) as u64;
    ((offset ^ (part as u64) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
}

#[inline(always)]
fn note(site: u16, bits: u64, is_constant: bool, left: u64, right: u64) {
    if IS_LISTENING.load(Relaxed)
        && let Some(note) = NUMBERS.next(site)
    {
        let head = u64::from(site) | bits << 16 | u64::from(is_constant) << 24;
        note.iter().zip([head, left, right]).for_each(|(cell, word)| cell.store(word, Relaxed));
    }
}

/// Defines the function `$name`, whose body also knows the address of its `$caller`. That comes as a
/// fourth argument, and is 0 on processors other than these two.
macro_rules! hook {
    ($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?, $caller:ident => $body:expr) => {
        const _: () = {
            unsafe extern "C" fn inner($($argument: $type,)* $caller: usize) $(-> $result)? {
                $body
            }

            #[cfg(target_arch = "x86_64")]
            #[unsafe(no_mangle)]
            #[unsafe(naked)]
            unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                std::arch::naked_asm!("mov rcx, [rsp]", "jmp {}", sym inner)
            }

            #[cfg(target_arch = "aarch64")]
            #[unsafe(no_mangle)]
            #[unsafe(naked)]
            unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                std::arch::naked_asm!("mov x3, x30", "b {}", sym inner)
            }

            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                // SAFETY: it asks of its caller what we ask of ours.
                unsafe { inner($($argument,)* 0) }
            }
        };
    };
}

macro_rules! comparisons {
    ($($name:ident($type:ty, $is_constant:literal))*) => {$(
        hook!($name(left: $type, right: $type, _unused: usize), caller => {
            note(site(caller, 0), <$type>::BITS.into(), $is_constant, left.into(), right.into())
        });
    )*};
}

comparisons! {
    __sanitizer_cov_trace_cmp1(u8, false) __sanitizer_cov_trace_const_cmp1(u8, true)
    __sanitizer_cov_trace_cmp2(u16, false) __sanitizer_cov_trace_const_cmp2(u16, true)
    __sanitizer_cov_trace_cmp4(u32, false) __sanitizer_cov_trace_const_cmp4(u32, true)
    __sanitizer_cov_trace_cmp8(u64, false) __sanitizer_cov_trace_const_cmp8(u64, true)
}

// A `match` counts as a comparison with a few of its arms, which change every so many cases.
hook!(__sanitizer_cov_trace_switch(value: u64, table: *const u64, _unused: usize), caller => {
    // SAFETY: the table holds the number of arms, their width in bits, and then the value of each.
    unsafe {
        let arms = table.read() as usize;
        let bits = table.add(1).read();
        let first = if arms > MOST_ARMS { ROUND.load(Relaxed) as usize / 32 * MOST_ARMS } else { 0 };
        for nth in (first..first + arms.min(MOST_ARMS)).map(|nth| nth % arms) {
            note(site(caller, nth), bits, true, table.add(2 + nth).read(), value);
        }
    }
});

// These take the place of the C library's, which needs no help from the linker.
hook!(memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int, caller => {
    // SAFETY: so many bytes lie at each.
    unsafe { compare(left.cast(), right.cast(), len, caller) }
});
hook!(bcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int, caller => {
    // SAFETY: so many bytes lie at each.
    unsafe { compare(left.cast(), right.cast(), len, caller) }
});

/// So many bytes lie at `left` and at `right`.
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
        let site = site(caller, len.min(LONGEST));
        let kept = len.min(LONGEST);
        if IS_LISTENING.load(Relaxed)
            && at < kept
            && let Some((head, sides)) = TEXTS.next(site)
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

// Linux and macOS agree on these.
const RUSAGE_SELF: c_int = 0;

/// The most bytes that this process has had resident.
pub fn peak_memory() -> u64 {
    let mut usage = [0; 32];
    // SAFETY: a `struct rusage` fits. It has two times of two words each, and then what we ask for.
    unsafe { getrusage(RUSAGE_SELF, &mut usage) };
    usage[4] as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

/// Makes `file` so many words long, and gives them. Nothing else changes its length, as it lies in the
/// tool's private folder.
pub fn map(file: &File, words: usize) -> io::Result<&'static [AtomicU64]> {
    let len = words * size_of::<u64>();
    file.set_len(len as u64)?;
    let start = mmap::map_shared(file.as_raw_fd(), len).ok_or_else(io::Error::last_os_error)?;
    // SAFETY: the mapping has this length, begins at a page, and is never undone.
    Ok(unsafe { slice::from_raw_parts(start.cast(), words) })
}
