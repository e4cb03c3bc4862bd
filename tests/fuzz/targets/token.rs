//! Fuzzes the parser of replay tokens. Any value of `FORALL_REPLAY` must be either replayed or
//! refused with a reason.

#![no_main]

mod everything;

use std::{env, panic, thread};

/// The 32-bit FNV-1a hash, which a token uses for its test's name and its checksum.
fn fnv(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

libfuzzer_sys::fuzz_target!(init: panic::set_hook(Box::new(|_| ())), |text: &str| {
    // Supply the right test hash and checksum, so that the fuzzer reaches the parser of choices. An
    // input that starts with `!` is used as the whole token instead.
    let body = format!("1.{:08x}.1.{text}", fnv("token-bin::case"));
    let whole = format!("{body}.{:04x}", fnv(&body) % 0xFFFF);
    let token = text.strip_prefix('!').unwrap_or(&whole).replace('\0', "");
    // SAFETY: no other thread reads the environment until the one below starts.
    unsafe { env::set_var("FORALL_REPLAY", token) };
    // SAFETY: no other thread reads the environment until the one below starts.
    unsafe { env::set_var("FORALL_CASES", "1") };

    // The library identifies a test by the name of its thread.
    let test = thread::Builder::new().name("case".to_owned()).spawn(everything::case).unwrap();
    if let Err(payload) = test.join() {
        let report = payload.downcast::<String>().expect("a report");
        if !(report.contains("cannot run") && report.contains("FORALL_REPLAY")) {
            eprintln!("{report}");
            std::process::abort();
        }
    }
});
