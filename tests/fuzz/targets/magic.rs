//! Fuzzes the `round_trip` property of `records.rs`, to find its magic value.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| proptest_core::fuzz(bytes, forall_fuzz::round_trip));
