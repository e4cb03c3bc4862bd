//! Tests the feature `wasm-bindgen` under wasm-bindgen-test. Install `wasm-bindgen-cli` in the version that
//! `Cargo.lock` has for `wasm-bindgen`, and run:
//!
//! ```sh
//! CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
//!     cargo test -p forall-platforms --features wasm-bindgen --target wasm32-unknown-unknown
//! ```

#![cfg(target_family = "wasm")]

use proptest_core::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
#[property]
fn reversing_twice_changes_nothing(xs: Vec<u8>) {
    assert!(xs.iter().rev().rev().eq(&xs));
}

#[wasm_bindgen_test]
#[should_panic(expected = "n = 1000\n\ntoo large")]
#[property(seed = 1)]
fn a_panic_is_shrunk(n: u32) {
    assert!(n < 1000, "too large");
}

#[property(seed = 1)]
#[wasm_bindgen_test]
#[should_panic(expected = "n = 1000\n")]
fn the_attributes_work_in_either_order(n: u32) -> bool {
    n < 1000
}

#[wasm_bindgen_test]
fn each_run_has_a_new_seed() {
    let seed = || Runner::new().check(0..2, |n| n < 2).seed();
    assert_ne!(seed(), seed());
}

#[wasm_bindgen_test]
#[should_panic(expected = "n = 1000\n")]
fn a_panic_is_shrunk_in_proptest() {
    proptest::proptest!(|(n in 0..1_000_000u32)| assert!(n < 1000));
}

#[wasm_bindgen_test]
#[should_panic(expected = "argument 1 = 100\n")]
fn a_panic_is_shrunk_in_quickcheck() {
    quickcheck::quickcheck((|n| assert!(n < 100)) as fn(u8));
}

proptest::proptest! {
    #[wasm_bindgen_test]
    fn proptest_takes_the_attribute(n in 0..1000u32) {
        assert!(n < 1000);
    }
}

quickcheck::quickcheck! {
    #[wasm_bindgen_test]
    fn quickcheck_takes_the_attribute(n: u8) -> bool {
        n / 2 <= n
    }
}
