//! What the platform offers: files, processes, threads, a clock, and a way to survive a panic.
//!
//! Two platforms lack some of these. On `wasm32-unknown-unknown`, `std` has no operating system to call, and Miri
//! stops the whole test program at a call that it does not allow. So the rest of the library asks here first.
//! The answers are constants, and cost nothing where everything is offered.

#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "wasm-bindgen"))]
mod bindgen;
mod host;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod stopped_clock;
#[cfg_attr(not(all(target_family = "wasm", panic = "abort")), allow(dead_code))]
mod traps;
mod variables;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

#[cfg(not(all(target_family = "wasm", panic = "abort")))]
pub(crate) use std::panic::{catch_unwind, resume_unwind};
#[cfg(all(target_family = "wasm", panic = "abort"))]
pub(crate) use traps::{catch_unwind, resume_unwind};

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use stopped_clock::Instant;

use host::host;
pub use host::{Host, set_host};
pub(crate) use traps::{note_panic, with_guard};
pub(crate) use variables::variable;
pub use variables::variables;

const IS_WASM: bool = cfg!(target_family = "wasm");
/// True on `wasm32-unknown-unknown`, where a [`Host`] stands in for the operating system.
const IS_BARE_WASM: bool = IS_WASM && cfg!(target_os = "unknown");

/// Whether Miri interprets the program. That is thousands of times slower than running it, and the addresses of
/// local variables say nothing about the depth of the stack.
pub const IS_INTERPRETED: bool = cfg!(miri);

/// Whether the program can find its own file, start child processes, and leave a thread running when it ends.
pub(crate) const HAS_PROCESSES: bool = !IS_WASM && !cfg!(miri);
/// Whether the program can start threads and join them.
pub(crate) const HAS_THREADS: bool = !IS_WASM;
/// Whether an [`Instant`] moves on. Miri's isolation has a simulated clock, which does.
pub(crate) const HAS_CLOCK: bool = !IS_BARE_WASM;
/// Whether the library may write files. It never does under Miri, which supports only some of the calls for that.
pub(crate) const CAN_WRITE_FILES: bool = HAS_PROCESSES;

/// Whether a panic unwinds the stack. If not, a case that has failed or been rejected must end by returning.
pub const CAN_UNWIND: bool = cfg!(panic = "unwind");
/// Whether a panic is a WebAssembly trap. That runs no destructor, but the program can be called again after it.
pub(crate) const PANICS_TRAP: bool = IS_WASM && !CAN_UNWIND;

/// Whether files and the working folder can be read. Under Miri they can only if its isolation is off.
pub fn can_read_files() -> bool {
    #[cfg(miri)]
    return option_env!("MIRIFLAGS")
        .is_some_and(|flags| flags.contains("-Zmiri-disable-isolation"));
    #[cfg(not(miri))]
    !IS_WASM
}

/// Whether [`catch_unwind`] returns after a panic.
#[inline(always)]
pub(crate) fn can_catch_panics() -> bool {
    CAN_UNWIND || host().is_some()
}

/// Whether a panic in a case may have ended an earlier test of this program without any clean-up. The thread-locals
/// of that test's run are then still set.
#[inline(always)]
pub(crate) fn may_have_abandoned_runs() -> bool {
    PANICS_TRAP && host().is_none()
}

/// The error for a `feature` that needs something, such as "a clock", which this platform lacks.
pub(crate) fn refusal(feature: &str, need: &str) -> String {
    let (place, condition) = if cfg!(miri) {
        ("under Miri", "miri")
    } else {
        ("on WebAssembly", "target_family = \"wasm\"")
    };
    format!(
        "{feature} needs {need}, which a test does not have {place}. Leave it out there, or skip the test with \
         `#[cfg_attr({condition}, ignore)]`"
    )
}

/// A number that differs from run to run. On WebAssembly without a [`Host`], and under Miri's isolation, each run of
/// a program gets the same numbers.
pub(crate) fn random_seed() -> u64 {
    host().map_or_else(|| RandomState::new().hash_one(()), |host| host.random_seed())
}

/// Prints `line` where the test harness captures it.
pub(crate) fn print_line(line: std::fmt::Arguments<'_>) {
    match host() {
        Some(host) => host.print(&line.to_string()),
        None => println!("{line}"),
    }
}

/// Writes `text` to standard error past libtest's capture, so that it is seen when the test passes,
/// and survives a crash.
pub(crate) fn print_uncaptured(text: &str) {
    match host() {
        Some(_) if text.is_empty() => {}
        Some(host) => host.print(text.trim_end_matches('\n')),
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}
