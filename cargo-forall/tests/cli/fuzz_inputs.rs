//! Tests of what `cargo forall fuzz` starts from, of how long its inputs get, and of `--sanitizer`.

use crate::fuzz::{assert_outcomes, project, search};
use crate::support::Project;

/// A library whose `check` divides by zero on a text that is one digit away from [`VALID`]. A hash guards the
/// start of that text, so no search can work it out.
const GUARDED: &str = "pub fn check(text: &[u8]) -> u32 {
    let Some((last, start)) = text.split_last() else { return 0 };
    let hash = start.iter().fold(7u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23));
    if hash == HASH {
        return 100 / u32::from(last ^ b'0');
    }
    0
}\n";
const VALID: &str = "order {id: 7} in parts: 2";

fn guarded(start: &str, tests: &str) -> Project {
    let mix = |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)
    };
    let hash = VALID[..VALID.len() - 1].bytes().fold(7, mix);
    Project::with_library(&format!(
        "{start}\n{GUARDED}const HASH: u64 = {hash};
        #[cfg(test)] mod tests {{ use super::*; use proptest_core::property; {tests} }}"
    ))
}

#[test]
fn samples_that_are_missing_are_refused_before_the_build() {
    let project = Project::with_library("");
    search(&project, "--samples none").exits(2).says("none cannot be read");
    project.write("empty/.gitkeep", "");
    search(&project, "--samples empty").exits(2).says("empty has no files");
}

#[test]
#[ignore = "builds the library, optimised"]
fn samples_reach_every_property_that_takes_text_or_bytes_and_an_unfit_one_is_named() {
    let project = guarded(
        "",
        "#[property] fn number(n: u64) -> bool { n / 2 <= n }
        #[property] fn text(_flag: bool, text: &str) { check(text.as_bytes()); }
        mod layers { use super::check;
            proptest::proptest! { #[test] fn proptest(text in \".*\") { check(text.as_bytes()); } }
            quickcheck::quickcheck! { fn quickcheck(bytes: Vec<u8>) -> () { check(&bytes); } }
        }",
    );
    project.write("files/valid", VALID);
    let run = search(&project, "--time 4s --samples files").exits(1);
    assert!(!run.text.contains("fit no property"), "{}", run.text);
    let found = "divide by zero";
    let wanted = [
        ("layers::proptest", found),
        ("layers::quickcheck", found),
        ("number", ""),
        ("text", "parts: 0"),
    ];
    assert_outcomes(&project, &wanted);

    project.write("files/valid", b"\xFF");
    search(&project, "--time 1s --samples files number")
        .exits(0)
        .says("1 sample fit no property")
        .says("files/valid");
}

#[test]
#[ignore = "builds the library, optimised"]
fn the_string_of_a_doc_example_joins_the_search() {
    let project = guarded(
        &format!("/// ```\n/// it::check(b\"{VALID}\");\n/// ```"),
        "#[property] fn bytes(bytes: &[u8]) { check(bytes); }",
    );
    search(&project, "--time 60s").exits(1).says("divide by zero");
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_line_that_only_an_example_reaches_is_not_counted() {
    let project = Project::with_library(
        "pub fn check(text: &str) -> usize {
            let hash = text.bytes().fold(7u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23));
            if hash == std::hint::black_box(HASH) {
                return std::hint::black_box(text).len();
            }
            0
        }
        const HASH: u64 = { let (mut hash, mut n) = (7u64, 0); while n < 12 { hash = (hash ^ 122).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23); n += 1 } hash };
        #[cfg(test)] #[proptest_core::property] #[example(text = \"z\".repeat(12))] fn t(text: String) { check(&text); }",
    );
    search(&project, "--time 1s").exits(0).says("They reached 3 of 4 lines");
}

#[test]
#[ignore = "builds the library, optimised"]
fn long_and_deep_inputs_are_reached() {
    let project = project(
        "fn depth(text: &[u8]) -> usize {
            match text { [b'(', rest @ ..] => std::hint::black_box(depth(rest)) + 1, _ => 0 }
        }
        #[property(max_shrink_time = \"2s\")] fn counter(text: &str) {
            let Some(body) = text.strip_prefix(\"v1:\") else { return };
            let mut fields = 0u16;
            for byte in body.bytes() { if byte == b';' { fields += 1; std::hint::black_box(fields); } }
        }
        #[property] fn float(x: f64) -> bool { x.is_nan() || (x * 3.25 - 12345.678).abs() > 1e-6 }
        #[property(max_shrink_time = \"2s\")] fn recursion(bytes: &[u8]) { depth(bytes); }",
    );
    search(&project, "--time 60s").exits(1);
    let wanted = [
        ("counter", "add with overflow"),
        ("float", "x = 3798.67"),
        ("recursion", "stack overflow"),
    ];
    assert_outcomes(&project, &wanted);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[ignore = "builds the library, optimised"]
fn a_sanitizer_turns_a_read_out_of_bounds_into_a_shrunk_failure() {
    let project = project(
        "#[property] fn reads(bytes: Vec<u8>, n: u64) {
            if is_magic(n) && bytes.len() > 2 {
                let bytes = bytes.into_boxed_slice();
                std::hint::black_box(unsafe { bytes.as_ptr().add(bytes.len()).read_volatile() });
            }
        }
        #[property] fn sound(bytes: Vec<u8>) { std::mem::forget(bytes.first().map(Box::new)); }",
    );
    let run = search(&project, "--time 4s --sanitizer address").exits(1).says("bytes = [0, 0, 0]");
    run.says("READ of size 1")
        .says("RUSTFLAGS='-Zsanitizer=address' FORALL_REPLAY=")
        .says("cargo test --target ");
    assert_outcomes(
        &project,
        &[("reads", "AddressSanitizer: heap-buffer-overflow"), ("sound", "")],
    );
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_failure_lists_the_lines_that_only_failing_cases_ran() {
    let project = Project::with_library(
        "pub fn price(items: &[u64]) -> u64 {
            let mut total = 0u64;
            for &item in items {
                if item == std::hint::black_box(0x1234_5678_9ABC) * 7 {
                    total = 0;
                    return total;
                }
                total = total.saturating_add(item);
            }
            total
        }
        #[cfg(test)] #[proptest_core::property] fn t(items: Vec<u64>) -> bool { items.iter().all(|&item| item <= price(&items)) }",
    );
    let run = search(&project, "--time 20s");
    run.says("Only failing cases ran these lines:\n    src/lib.rs:5: total = 0;\n\n")
        .says("(100%)");
}

#[test]
#[ignore = "builds the library, optimised"]
fn no_lines_are_listed_if_no_case_has_passed() {
    let project = Project::with_library(
        "pub fn is_past_the_end(n: u8) -> bool { n.checked_add(0).is_none() }
        #[cfg(test)] #[proptest_core::property] fn t(n: u8) -> bool { is_past_the_end(n) }",
    );
    let run = search(&project, "--time 20s").exits(1).says("(100%)");
    assert!(!run.text.contains("Only failing cases"), "{}", run.text);
}
