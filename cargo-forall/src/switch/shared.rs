//! A test process's view of the file. Being mapped, it outlives a crash and serves child processes.

use core::ffi::{c_char, c_int, c_long, c_void};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU8, AtomicU64, AtomicUsize};
use core::{ptr, slice};

use super::layout::{Reach, VARIABLE, WORDS, Word};

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn lseek(file: c_int, offset: c_long, from: c_int) -> c_long;
    fn mmap(
        at: *mut c_void,
        len: usize,
        how: c_int,
        kind: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut c_void;
    fn close(file: c_int) -> c_int;
    fn setrlimit(resource: c_int, limits: *const [usize; 2]) -> c_int;
    safe fn _exit(status: c_int) -> !;
}

// Linux and macOS agree on these.
const O_RDWR: c_int = 2;
const SEEK_END: c_int = 2;
const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;
const RLIMIT_DATA: c_int = 2;
const RLIMIT_CORE: c_int = 4;

type Words = [AtomicU64; WORDS];

static START: AtomicPtr<Words> = AtomicPtr::new(ptr::null_mut());
static HOOKS: AtomicUsize = AtomicUsize::new(0);
/// Stands in for the file where woven code runs outside a test, as in a build script.
static INERT: Words = [const { AtomicU64::new(0) }; WORDS];

pub struct Shared {
    words: &'static Words,
    marks: &'static [AtomicU8],
}

impl Shared {
    #[inline]
    pub fn get() -> Self {
        let mut start = START.load(Acquire);
        if start.is_null() {
            start = attach();
        }
        // SAFETY: `start` points for good at the words, which `HOOKS` bytes follow.
        unsafe {
            let marks = slice::from_raw_parts(start.add(1).cast(), HOOKS.load(Relaxed));
            Self { words: &*start, marks }
        }
    }

    pub fn word(&self, word: Word) -> u64 {
        self.words[word as usize].load(Relaxed)
    }

    pub fn is_on(&self, hook: u32) -> bool {
        self.word(Word::Active) == u64::from(hook) + 1
    }

    pub fn has(&self, hook: u32, reach: Reach) -> bool {
        self.marks.get(hook as usize).is_none_or(|mark| mark.load(Relaxed) >= reach as u8)
    }

    pub fn mark(&self, hook: u32, reach: Reach) {
        if !self.has(hook, reach) {
            self.marks[hook as usize].fetch_max(reach as u8, Relaxed);
        }
    }

    /// Threads may lose each other's steps, which is cheaper than counting them all.
    pub fn step(&self) {
        let steps = self.word(Word::Steps) + 1;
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

/// Threads that race here each map the same file, which does no harm.
#[cold]
fn attach() -> *mut Words {
    let start = map().unwrap_or(ptr::from_ref(&INERT).cast_mut());
    START.store(start, Release);
    start
}

fn map() -> Option<*mut Words> {
    // SAFETY: each call gets what its manual page asks for, and each result is checked before use.
    unsafe {
        let path = getenv(VARIABLE.as_ptr());
        let file = if path.is_null() { -1 } else { open(path, O_RDWR) };
        let len = usize::try_from(lseek(file, 0, SEEK_END)).ok()?;
        let hooks = len.checked_sub(size_of::<Words>())?;
        let start = mmap(ptr::null_mut(), len, PROT_READ_WRITE, MAP_SHARED, file, 0);
        close(file);
        let start = (start as isize != -1).then_some(start.cast::<Words>())?;
        let memory = (*start)[Word::Memory as usize].load(Relaxed);
        setrlimit(RLIMIT_DATA, &[memory.try_into().unwrap_or(usize::MAX); 2]);
        setrlimit(RLIMIT_CORE, &[0; 2]);
        HOOKS.store(hooks, Relaxed);
        Some(start)
    }
}
