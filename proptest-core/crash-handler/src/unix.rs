//! The handlers for fatal signals and for `exit`. The handlers use only atomics and async-signal-safe calls.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::sync::{Once, OnceLock};
use std::{mem, ptr};

use crate::{DEATHS, EXIT, ExitPolicy, GUARDS, HEARTBEAT, RESUMED};

/// The signals by which a thread's own code kills the process. `SIGTRAP` is left to debuggers.
const SIGNALS: [c_int; 5] =
    [libc::SIGABRT, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];
/// The status with which libtest exits when a test has failed.
const FAILURE_STATUS: c_int = 101;
/// A dying thread sleeps for this many milliseconds between two looks at [`RESUMED`].
const SLEEP_MILLIS: c_int = 5;
/// A dying thread stops waiting after this many sleeps without a heartbeat.
const MAX_SLEEPS: u32 = 1000;
/// The size of a thread's stack for signal handlers. std's own is too small for two nested signals on
/// some processors, and a stack overflow raises two: `SIGSEGV`, whose handler raises `SIGABRT`.
const SIGNAL_STACK_BYTES: usize = 64 << 10;

/// The action that each of [`SIGNALS`] had before our handler was installed.
static PREVIOUS: [OnceLock<libc::sigaction>; SIGNALS.len()] =
    [const { OnceLock::new() }; SIGNALS.len()];
/// The process that installed the handlers. A forked copy of it has no reporting thread to wait for.
static PROCESS: AtomicI32 = AtomicI32::new(0);
/// The number of rows of [`DEATHS`] that dying threads have claimed.
static DEATHS_WRITTEN: AtomicUsize = AtomicUsize::new(0);

/// Installs the handlers once, gives the calling thread a stack for them, and returns its key.
pub fn prepare_thread() -> usize {
    static INSTALL: Once = Once::new();
    thread_local!(static STACK: Option<SignalStack> = SignalStack::install());
    INSTALL.call_once(install);
    // A property that runs in the destructor of a thread-local keeps the stack that std gave it.
    let _ = STACK.try_with(|_| ());
    this_thread()
}

pub fn take_stdin() -> io::Result<File> {
    let copy = io::stdin().as_fd().try_clone_to_owned()?;
    let empty = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and std expects nothing of standard input but that it stays so.
    match unsafe { libc::dup2(empty.as_raw_fd(), libc::STDIN_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(copy.into()),
    }
}

pub fn print(text: &str) {
    if let Ok(copy) = io::stderr().as_fd().try_clone_to_owned() {
        let _ = File::from(copy).write_all(text.as_bytes());
    }
}

/// The name of one of [`SIGNALS`].
pub fn signal_name(signal: c_int) -> &'static str {
    match signal {
        libc::SIGABRT => "SIGABRT",
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGBUS => "SIGBUS",
        libc::SIGILL => "SIGILL",
        _ => "SIGFPE",
    }
}

fn install() {
    // SAFETY: `getpid` has no preconditions, and `on_exit` is a function that never unwinds.
    unsafe {
        PROCESS.store(libc::getpid(), Relaxed);
        libc::atexit(on_exit);
    }
    for (signal, previous) in SIGNALS.into_iter().zip(&PREVIOUS) {
        let previous = previous.get_or_init(|| action_of(signal));
        // An ignored signal is not fatal. After a handler that resets itself, we could not tell whether it is.
        if previous.sa_sigaction != libc::SIG_IGN && previous.sa_flags & libc::SA_RESETHAND == 0 {
            set_handler(signal, on_signal as *const () as libc::sighandler_t, previous);
        }
    }
}

fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros are a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

/// Makes `handler` the action of `signal`, with the mask and the flags of the action `like`.
fn set_handler(signal: c_int, handler: libc::sighandler_t, like: &libc::sigaction) {
    let mut action = *like;
    action.sa_sigaction = handler;
    action.sa_flags |= libc::SA_SIGINFO | libc::SA_ONSTACK;
    // SAFETY: callers pass `SIG_DFL` or `on_signal`, which has the signature that `SA_SIGINFO` requires.
    unsafe { libc::sigaction(signal, &action, ptr::null_mut()) };
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let index = SIGNALS.iter().position(|&known| known == signal);
    let Some(previous) = index.and_then(|index| PREVIOUS[index].get()) else { return };
    if previous.sa_sigaction != libc::SIG_DFL {
        // SAFETY: the kernel held this address as a handler, whose flags say which signature it has.
        unsafe {
            if previous.sa_flags & libc::SA_SIGINFO == 0 {
                mem::transmute::<libc::sighandler_t, extern "C" fn(c_int)>(previous.sa_sigaction)(
                    signal,
                );
            } else {
                type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
                mem::transmute::<libc::sighandler_t, Handler>(previous.sa_sigaction)(
                    signal, info, context,
                );
            }
        }
        // A handler declares a signal fatal by restoring the default action, as std's does.
        if action_of(signal).sa_sigaction != libc::SIG_DFL {
            return;
        }
        // Another thread that crashes while this one waits must wait too.
        set_handler(signal, on_signal as *const () as libc::sighandler_t, previous);
    }
    wait_for_report(signal);
    set_handler(signal, libc::SIG_DFL, previous);
    // SAFETY: `raise` has no preconditions. The signal is delivered when this handler returns, at the latest.
    unsafe { libc::raise(signal) };
}

extern "C" fn on_exit() {
    if wait_for_report(EXIT) == ExitPolicy::Failure {
        // SAFETY: `_exit` has no preconditions, and unlike `exit` it may be called from an exit handler.
        unsafe { libc::_exit(FAILURE_STATUS) }
    }
}

/// If a guard exists, records this thread's death and sleeps until it has been reported.
fn wait_for_report(cause: i32) -> ExitPolicy {
    // SAFETY: `getpid` has no preconditions.
    if GUARDS.load(Relaxed) == 0 || unsafe { libc::getpid() } != PROCESS.load(Relaxed) {
        return ExitPolicy::AsCalled;
    }
    if let Some(slot) = DEATHS.get(DEATHS_WRITTEN.fetch_add(1, Relaxed)) {
        slot.thread.store(this_thread(), Relaxed);
        slot.is_main_thread.store(is_main_thread(), Relaxed);
        slot.cause.store(cause, Release);
    }
    let mut last_heartbeat = HEARTBEAT.load(Relaxed);
    let mut sleeps = 0;
    while RESUMED.load(Acquire) == 0 && sleeps < MAX_SLEEPS {
        // SAFETY: with no descriptors, `poll` reads no memory, and only sleeps.
        unsafe { libc::poll(ptr::null_mut(), 0, SLEEP_MILLIS) };
        let heartbeat = HEARTBEAT.load(Relaxed);
        sleeps = if heartbeat == last_heartbeat { sleeps + 1 } else { 0 };
        last_heartbeat = heartbeat;
    }
    if RESUMED.load(Acquire) == ExitPolicy::AsCalled as u8 {
        ExitPolicy::AsCalled
    } else {
        ExitPolicy::Failure
    }
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn is_main_thread() -> bool {
    // SAFETY: neither call has preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid()) }
}

#[cfg(any(target_vendor = "apple", target_os = "freebsd", target_os = "openbsd"))]
fn is_main_thread() -> bool {
    unsafe extern "C" {
        safe fn pthread_main_np() -> c_int;
    }
    pthread_main_np() == 1
}

#[cfg(not(any(
    target_os = "linux",
    target_os = "android",
    target_vendor = "apple",
    target_os = "freebsd",
    target_os = "openbsd"
)))]
fn is_main_thread() -> bool {
    false
}

fn this_thread() -> usize {
    // SAFETY: `pthread_self` has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// The memory on which one thread runs its signal handlers, and the stack that it replaced.
struct SignalStack {
    memory: Vec<u8>,
    previous: libc::stack_t,
}

impl SignalStack {
    /// Gives the calling thread a new signal stack. Returns `None` if it has one that is large enough.
    fn install() -> Option<Self> {
        let previous = current_signal_stack();
        if previous.ss_flags & libc::SS_DISABLE == 0 && previous.ss_size >= SIGNAL_STACK_BYTES {
            return None;
        }
        let mut memory = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES);
        let stack = libc::stack_t {
            ss_sp: memory.as_mut_ptr().cast(),
            ss_size: SIGNAL_STACK_BYTES,
            ss_flags: 0,
        };
        // SAFETY: the memory has that size, and `drop` takes it out of use before it is freed.
        unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
        Some(Self { memory, previous })
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        let current = current_signal_stack();
        if current.ss_flags & libc::SS_DISABLE == 0
            && current.ss_sp == self.memory.as_mut_ptr().cast()
        {
            // SAFETY: the owner of the previous stack replaces or disables the current one before it frees
            // its own. Ours is still current, so the previous one is still allocated.
            unsafe { libc::sigaltstack(&self.previous, ptr::null_mut()) };
        }
    }
}

fn current_signal_stack() -> libc::stack_t {
    // SAFETY: all zeros are a valid `stack_t`, and a null new stack only reads the current one.
    unsafe {
        let mut stack = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut stack);
        stack
    }
}
