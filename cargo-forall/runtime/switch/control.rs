//! Finds the switch file and maps it into a test's process, for the probes to read and write. What
//! is written to the mapping survives a crash, and is shared with child processes.

use core::ffi::{c_char, c_int, c_long};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU8, AtomicU64};
use core::{ptr, slice};

use super::layout::{MAGIC, Reach, VARIABLE, WORDS, Word};
use super::mmap::map_shared;

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn lseek(file: c_int, offset: c_long, from: c_int) -> c_long;
    fn close(file: c_int) -> c_int;
    fn setrlimit(resource: c_int, limits: *const [usize; 2]) -> c_int;
    fn snprintf(text: *mut c_char, len: usize, format: *const c_char, ...) -> c_int;
    safe fn getpgid(process: c_int) -> c_int;
    safe fn getppid() -> c_int;
    safe fn _exit(status: c_int) -> !;
}

// Linux and macOS agree on these values.
const O_RDWR: c_int = 2;
const SEEK_END: c_int = 2;
const RLIMIT_CORE: c_int = 4;

type Words = [AtomicU64; WORDS];

/// The start of the mapping, or null until the first probe has run.
static START: AtomicPtr<Words> = AtomicPtr::new(ptr::null_mut());
/// An all-zero header that is used when woven code runs with no switch file. All hooks are then
/// off.
static INERT: Words = [const { AtomicU64::new(0) }; WORDS];

/// This process's view of the switch file.
pub struct Shared {
    words: &'static Words,
    /// For each hook, the [`Reach`] that has been recorded, as a byte.
    marks: &'static [AtomicU8],
}

impl Shared {
    /// The view of the switch file, which is mapped on the first call.
    #[inline]
    pub fn get() -> Self {
        let mut start = START.load(Acquire);
        if start.is_null() {
            start = attach();
        }
        // SAFETY: `start` points at a header that is never unmapped, and that says how many bytes
        // follow it.
        unsafe {
            let hooks = (*start)[Word::Hooks as usize].load(Relaxed) as usize;
            Self { words: &*start, marks: slice::from_raw_parts(start.add(1).cast(), hooks) }
        }
    }

    pub fn word(&self, word: Word) -> u64 {
        self.words[word as usize].load(Relaxed)
    }

    /// Whether the mutant of this hook is the one that is on.
    pub fn is_on(&self, hook: u32) -> bool {
        self.word(Word::Active) == u64::from(hook) + 1
    }

    /// Whether at least `reach` has been recorded for a hook. A hook that the file has no byte for
    /// always has.
    pub fn has(&self, hook: u32, reach: Reach) -> bool {
        self.marks.get(hook as usize).is_none_or(|mark| mark.load(Relaxed) >= reach as u8)
    }

    /// Records `reach` for a hook, unless more has been recorded.
    pub fn mark(&self, hook: u32, reach: Reach) {
        if !self.has(hook, reach) {
            self.marks[hook as usize].fetch_max(reach as u8, Relaxed);
        }
    }

    /// Counts `weight` steps, and stops the code if that exceeds the limit. Threads may overwrite
    /// each other's counts, which is much cheaper than an atomic addition.
    pub fn step(&self, weight: u64) {
        let steps = self.word(Word::Steps) + weight;
        self.words[Word::Steps as usize].store(steps, Relaxed);
        if steps > self.word(Word::Limit).wrapping_sub(1) {
            self.stop();
        }
    }

    #[cold]
    fn stop(&self) {
        if self.word(Word::Unwinds) == 0 {
            _exit(1);
        }
        self.words[Word::Steps as usize].store(0, Relaxed);
        panic!("the mutant does not come to an end");
    }
}

/// Finds and maps the switch file, and returns its header. Threads that race here each map the same
/// file, which does no harm.
#[cold]
fn attach() -> *mut Words {
    // SAFETY: the name ends with a zero, and so does a path that is found.
    let named = unsafe { map(getenv(VARIABLE.as_ptr())) };
    let found = named.or_else(|| input_of(getpgid(0))).or_else(|| input_of(getpgid(getppid())));
    let start = found.unwrap_or(ptr::from_ref(&INERT).cast_mut());
    START.store(start, Release);
    start
}

/// Maps the standard input of `process`, if that is a switch file. A test leads its process group,
/// so this finds the test's file from its children. It works only on Linux.
fn input_of(process: c_int) -> Option<*mut Words> {
    let mut path = [0; 32];
    // SAFETY: the text fits the buffer, and ends with a zero.
    unsafe {
        snprintf(path.as_mut_ptr(), path.len(), c"/proc/%d/fd/0".as_ptr(), process);
        map(path.as_ptr())
    }
}

/// Maps the file at `path`, or returns `None` if that is not a switch file. `path` must be null or
/// a C string.
unsafe fn map(path: *const c_char) -> Option<*mut Words> {
    // SAFETY: each call gets what its manual page asks for, and each result is checked before use.
    unsafe {
        let file = if path.is_null() { return None } else { open(path, O_RDWR) };
        let len = usize::try_from(lseek(file, 0, SEEK_END)).unwrap_or(0);
        let start = map_shared(file, len);
        close(file);
        let start = start?.cast::<Words>();
        if len < size_of::<Words>() || (*start)[Word::Magic as usize].load(Relaxed) != MAGIC {
            return None;
        }
        setrlimit(RLIMIT_CORE, &[0; 2]);
        Some(start)
    }
}
