//! Runs properties on a platform that lacks libtest's services, and checks how each ends. `.ci/platforms` starts this
//! program on WebAssembly through `run.mjs`, and compiled with `--cfg miri` through `trace`.
//!
//! All scenarios run in one instance of the program, as tests do under wasm-bindgen-test. So each also shows that
//! the panics of the earlier ones have done no harm.

#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "traced.rs")]
mod runner;
mod scenarios;

use std::panic;
use std::process::ExitCode;
use std::sync::Mutex;

use scenarios::{Ending, Scenario};

/// The text of the last panic that the library has let through to the test runner's hook.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn main() -> ExitCode {
    panic::set_hook(Box::new(|panic| *LAST_PANIC.lock().unwrap() = panic.to_string()));
    let scenarios = scenarios::all(runner::prepare());
    let mut failures = 0;
    for Scenario { name, run, ending } in &scenarios {
        LAST_PANIC.lock().unwrap().clear();
        let has_passed = runner::passes(name, *run);
        let text = LAST_PANIC.lock().unwrap().clone();
        let is_right = match ending {
            Ending::Passes => has_passed,
            Ending::Fails(parts) => !has_passed && parts.iter().all(|part| text.contains(part)),
        };
        if !is_right {
            failures += 1;
            let actual = if has_passed { "it passed" } else { &text };
            runner::print(&format!("FAILED {name}: expected {ending:?}, but:\n{actual}\n"));
        }
    }
    runner::print(&format!("{} scenarios, {failures} failed", scenarios.len()));
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
