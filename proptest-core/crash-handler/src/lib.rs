//! Holds up the death of a process, so that another thread can first say which test case caused it.
//! This crate has all the unsafe code of the forall library. **It is not a public API.**
//!
//! While any [`Guard`] exists, a thread that gets a fatal signal or calls `exit` does not end the
//! process at once. Its handler only writes a [`Death`] to a table and sleeps, since a signal handler
//! may not allocate or take a lock. An ordinary thread of the library polls [`next_death`], reports
//! what it can, and calls [`resume`]. The process then dies as it would have, so core dumps and
//! debuggers see the original crash.
//!
//! A handler that the program had installed before runs first. If it deals with the signal, there is no
//! death. Outside Unix, and under Miri, no handler is installed and no death is ever seen.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(all(unix, not(miri)))]
#[path = "unix.rs"]
mod platform;

#[cfg(not(all(unix, not(miri))))]
mod platform {
    pub fn prepare_thread() -> usize {
        0
    }

    pub fn take_stdin() -> std::io::Result<std::io::Stdin> {
        Ok(std::io::stdin())
    }

    pub fn print(text: &str) {
        eprint!("{text}");
    }

    pub fn signal_name(_: i32) -> &'static str {
        "a signal"
    }
}

use std::fmt::{self, Display, Formatter};
use std::io::{self, Read};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, AtomicUsize};

/// The most threads whose deaths are recorded. Any further ones wait like the others, unseen.
const MAX_DEATHS: usize = 64;
/// The value in [`Slot::cause`] for a call of `exit`. Signals have positive numbers.
const EXIT: i32 = -1;

/// The number of [`Guard`]s that exist.
static GUARDS: AtomicUsize = AtomicUsize::new(0);
static DEATHS: [Slot; MAX_DEATHS] = [const {
    Slot {
        thread: AtomicUsize::new(0),
        is_main_thread: AtomicBool::new(false),
        cause: AtomicI32::new(0),
    }
}; MAX_DEATHS];
/// The number of deaths that [`next_death`] has returned.
static DEATHS_READ: AtomicUsize = AtomicUsize::new(0);
/// Goes up with each call of [`keep_waiting`].
static HEARTBEAT: AtomicUsize = AtomicUsize::new(0);
/// The [`ExitPolicy`] that was given to [`resume`], or 0 while dying threads are to wait.
static RESUMED: AtomicU8 = AtomicU8::new(0);

/// One row of the table of deaths. It is complete once `cause` is not 0.
struct Slot {
    thread: AtomicUsize,
    is_main_thread: AtomicBool,
    cause: AtomicI32,
}

/// Identifies a thread. Unlike a `ThreadId`, it can be obtained in a signal handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadKey(usize);

/// The reason why a process is about to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A thread has got the fatal signal with this name.
    Signal(&'static str),
    /// A thread has called `exit`, with a status that is not known.
    Exit,
}

impl Display for Cause {
    /// Writes the cause as the rest of a sentence that begins "the process".
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(name) => write!(f, "was killed by {name}"),
            Self::Exit => f.write_str("was told to exit"),
        }
    }
}

/// A thread that is about to end the process, and is waiting for [`resume`].
#[derive(Clone, Copy, Debug)]
pub struct Death {
    /// The thread that got the signal, or called `exit`.
    pub thread: ThreadKey,
    /// True if that thread is the one which runs `main`.
    pub is_main_thread: bool,
    /// Why the process is about to end.
    pub cause: Cause,
}

/// The status with which a process ends if one of its waiting threads has called `exit`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum ExitPolicy {
    /// The status that the thread gave to `exit`.
    AsCalled = 1,
    /// The status of a failed test program, whatever the thread gave.
    Failure,
}

/// While a value of this type exists, the death of the process waits for [`resume`].
pub struct Guard(ThreadKey);

impl Guard {
    /// Installs the handlers if that has not been done, and prepares the calling thread to run them
    /// even if its stack overflows.
    pub fn for_this_thread() -> Self {
        let thread = ThreadKey(platform::prepare_thread());
        GUARDS.fetch_add(1, Relaxed);
        Self(thread)
    }

    /// The thread that made this guard.
    pub fn thread(&self) -> ThreadKey {
        self.0
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, Relaxed);
    }
}

/// Returns the next death that has not been returned yet, or `None` if there is none so far. Only one
/// thread may call this.
pub fn next_death() -> Option<Death> {
    let slot = DEATHS.get(DEATHS_READ.load(Relaxed))?;
    let cause = match slot.cause.load(Acquire) {
        0 => return None,
        EXIT => Cause::Exit,
        signal => Cause::Signal(platform::signal_name(signal)),
    };
    DEATHS_READ.fetch_add(1, Relaxed);
    Some(Death {
        thread: ThreadKey(slot.thread.load(Relaxed)),
        is_main_thread: slot.is_main_thread.load(Relaxed),
        cause,
    })
}

/// Tells the dying threads that the report is still being made. They stop waiting after five seconds
/// without this call, because the reporting thread may be blocked on a lock that one of them holds.
pub fn keep_waiting() {
    HEARTBEAT.fetch_add(1, Relaxed);
}

/// Writes `text` to standard error without taking std's lock on it. A dying thread may hold that lock, and
/// libtest takes it for good just before a panic aborts.
pub fn print(text: &str) {
    platform::print(text);
}

/// Returns a reader of standard input, and leaves an empty one in its place. A child process gets its orders that way,
/// and a program that one of its cases starts must not read them. Outside Unix, standard input stays as it is.
pub fn take_stdin() -> io::Result<impl Read + Send> {
    platform::take_stdin()
}

/// Lets all dying threads go on, which ends the process.
pub fn resume(policy: ExitPolicy) {
    RESUMED.store(policy as u8, Release);
}
