//! Reads facts about panics from text that `std` prints, where stable Rust has no accessor for them.
//!
//! A new release of Rust may change that text without notice, so each function has a test that would
//! then fail. Keep all such parsing in this module.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::PanicHookInfo;

/// The frame that `std` puts between its own panic machinery and the code that panicked.
const PANIC_MACHINERY_END: &str = "__rust_end_short_backtrace";
/// The module that calls a property's body.
const EXECUTOR_MODULE: &str = "proptest_core::engine::execute::in_process";

/// Whether a panic will unwind. One that cannot, such as a panic in an `extern "C"` function, aborts
/// the process.
pub(super) fn can_unwind(info: &PanicHookInfo<'_>) -> bool {
    !format!("{info:?}").contains("can_unwind: false")
}

/// Within a panic hook, the frames from the panic up to the executor. Returns `None` unless
/// `RUST_BACKTRACE` asks for backtraces.
pub(super) fn case_backtrace() -> Option<String> {
    let backtrace = Backtrace::capture();
    (backtrace.status() == BacktraceStatus::Captured).then(|| case_frames(&backtrace.to_string()))
}

/// The `file:line:column` of each frame of `backtrace` from the panic up to the executor, innermost first.
pub(super) fn case_locations(backtrace: &Backtrace) -> Vec<String> {
    let frames = case_frames(&backtrace.to_string());
    let locations = frames.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    locations.map(str::to_owned).collect()
}

/// Cuts the text of a backtrace down to the frames of the case. Each frame has a line with its name,
/// and may have a second line that starts with `at`.
fn case_frames(backtrace: &str) -> String {
    let lines: Vec<_> = backtrace.lines().collect();
    let machinery_end = lines.iter().position(|line| line.contains(PANIC_MACHINERY_END));
    let frames = lines[machinery_end.map_or(0, |at| at + 1)..]
        .iter()
        .copied()
        .skip_while(|line| line.trim_start().starts_with("at "))
        .take_while(|line| !line.contains(EXECUTOR_MODULE));
    frames.collect::<Vec<_>>().join("\n")
}

/// Whether `backtrace` passes through one of shuttle's functions that wait with a timeout, such as `recv_timeout`.
#[cfg(feature = "shuttle")]
pub(crate) fn waits_with_timeout(backtrace: &Backtrace) -> bool {
    let is_timed_wait = |frame: &str| frame.contains("shuttle") && frame.contains("_timeout");
    let text = backtrace.to_string();
    text.lines().filter(|line| !line.trim_start().starts_with("at ")).any(is_timed_wait)
}

/// The `file:line:column` of the innermost frame of a scheduled thread's `backtrace` that is the user's
/// own code, rather than that of `std`, a dependency or this crate. Returns `None` without debug info.
pub(crate) fn users_line(backtrace: &Backtrace) -> Option<String> {
    const FOREIGN_FOLDERS: [&str; 5] =
        ["/rustc/", "/rustlib/", "/registry/src/", "vendor/shuttle", "vendor/scoped-tls"];
    let is_foreign = |location: &str| {
        let location = location.replace('\\', "/");
        FOREIGN_FOLDERS.iter().any(|folder| location.contains(folder))
            || location.contains("proptest-core") && location.contains("/src/concurrent/")
    };
    let text = backtrace.to_string();
    // The frames from that of the coroutine library on belong to the thread that runs the case.
    let own_frames = text.lines().take_while(|line| !line.contains("corosensei"));
    own_frames
        .filter_map(|line| line.trim_start().strip_prefix("at "))
        .find(|location| !is_foreign(location))
        .map(|location| location.trim_start_matches("./").to_owned())
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, panic};

    use super::*;
    use crate::Runner;

    /// Runs one of the ignored tests below in a new process, and returns what it printed.
    fn output_of(test: &str) -> String {
        let output = Command::new(env::current_exe().unwrap())
            .args([test, "--ignored", "--nocapture"])
            .env("RUST_BACKTRACE", "1")
            .env_remove("RUST_LIB_BACKTRACE")
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    #[test]
    #[ignore = "aborts; another test runs it in a process of its own"]
    fn panics_where_it_cannot_unwind() {
        extern "C" fn panics() {
            panic!();
        }
        panic::set_hook(Box::new(|info| println!("unwinds: {}", can_unwind(info))));
        panics();
    }

    #[test]
    fn a_panic_that_aborts_is_told_from_one_that_unwinds() {
        let output = output_of("panics_where_it_cannot_unwind");
        assert!(output.contains("unwinds: true\nunwinds: false\n"), "{output}");
    }

    #[test]
    #[ignore = "needs RUST_BACKTRACE; another test runs it in a process of its own"]
    fn prints_the_backtrace_of_a_case() {
        #[inline(never)]
        fn frame_of_the_body(_: u8) {
            panic!();
        }
        let report = Runner::new().seed(1).check(0..=0, frame_of_the_body);
        println!("{}", report.failure().unwrap().panic.backtrace.as_ref().unwrap());
    }

    #[test]
    fn the_line_of_a_frame_is_read_from_a_backtrace() {
        let backtrace = Backtrace::force_capture();
        let line = line!() - 1;
        let found = users_line(&backtrace).unwrap();
        assert!(found.contains(&format!("std_text.rs:{line}:")), "{found}");
    }

    #[test]
    fn a_backtrace_has_only_the_frames_of_the_case() {
        let output = output_of("prints_the_backtrace_of_a_case");
        assert!(output.contains("frame_of_the_body"), "{output}");
        assert!(!output.contains("hold_back") && !output.contains("::search::"), "{output}");
    }
}
