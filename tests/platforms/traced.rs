//! Runs a scenario between two lines of output, by which `trace` finds its system calls.

use std::{panic, thread};

use crate::scenarios::Platform;

pub fn prepare() -> Platform {
    Platform::Miri
}

/// Runs `scenario` on a thread with its `name`, as libtest would.
pub fn passes(name: &str, scenario: fn()) -> bool {
    let run = move || {
        eprintln!("begin scenario");
        let result = panic::catch_unwind(scenario);
        eprintln!("end scenario");
        result.is_ok()
    };
    thread::Builder::new().name(name.to_owned()).spawn(run).unwrap().join().unwrap()
}

pub fn print(text: &str) {
    println!("{text}");
}
