//! A test that is nothing but a property may be started again in a child process. Only a child can tell
//! that a property which fails from its first case on was broken by state, and is not always false.

use std::env;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// Holds for 0, until it has been called with any other number.
fn holds(n: i32) -> bool {
    static IS_BROKEN: AtomicBool = AtomicBool::new(false);
    IS_BROKEN.fetch_or(n != 0, SeqCst);
    !IS_BROKEN.load(SeqCst)
}

proptest::proptest! {
    #[test]
    #[ignore = "false on purpose"]
    fn proptest_macro(n in -999_999..999_999) {
        assert!(holds(n));
    }
}

#[proptest::property_test]
#[ignore = "false on purpose"]
fn proptest_attribute(#[strategy = -999_999..999_999] n: i32) {
    assert!(holds(n));
}

quickcheck::quickcheck! {
    #[ignore = "false on purpose"]
    fn quickcheck_macro(a: i32, b: i32) -> bool {
        holds(a | b)
    }
}

#[quickcheck_macros::quickcheck]
#[ignore = "false on purpose"]
fn quickcheck_attribute(a: i32, b: i32) -> bool {
    holds(a | b)
}

#[test]
#[ignore = "false on purpose"]
fn other_code_around() {
    proptest::proptest!(|(n in -999_999..999_999)| assert!(holds(n)));
}

fn blames_state(test: &str) -> bool {
    let output = Command::new(env::current_exe().unwrap())
        .args([test, "--exact", "--ignored"])
        .envs([("FORALL_SEED", "1"), ("FORALL_PERSIST", "0")])
        .output()
        .unwrap();
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stdout).contains("state outlived the case")
}

#[test]
fn only_a_test_that_is_just_a_property_is_started_again() {
    for test in ["proptest_macro", "proptest_attribute", "quickcheck_macro", "quickcheck_attribute"]
    {
        assert!(blames_state(test), "{test}");
    }
    assert!(!blames_state("other_code_around"));
}
