//! Where a strategy has gained a choice, a case that was saved without that choice gives the same value.

use std::env::VarError;
use std::fmt::Debug;
use std::string::FromUtf8Error;
use std::{fs, process};

use proptest::bridge::to_forall;
use proptest::prelude::*;
use proptest_core::Runner;

/// Saves a case of `earlier` that `is_wanted` accepts, and asserts that `later` replays it unchanged.
fn assert_replays<T: Debug>(
    name: &str,
    earlier: impl Strategy<Value = T>,
    later: impl Strategy<Value = T>,
    is_wanted: fn(&T) -> bool,
) {
    let name = format!("stored_{name}_{}", process::id());
    let runner = Runner::new().seed(1).cases(10_000).persist(&name);
    let mut saved = String::new();
    let report = runner.check(to_forall((earlier, 5..200u8)), |case| {
        let is_bad = is_wanted(&case.0) && case.1 > 76;
        if is_bad {
            saved = format!("{case:?}");
        }
        !is_bad
    });
    assert!(!report.passed());
    let mut replayed = Vec::new();
    let report = runner
        .cases(1)
        .check(to_forall((later, 5..200u8)), |case| replayed.push(format!("{case:?}")));
    fs::remove_file(format!("forall-regressions/{name}.txt")).unwrap();
    _ = fs::remove_dir("forall-regressions");
    report.assert_passed();
    assert_eq!(replayed[0], saved);
}

#[test]
fn a_saved_case_lacks_the_last_choice_of_its_value() {
    let float = proptest::bridge::from_forall(proptest_core::any::<f64>());
    assert_replays("nan", float, prop::num::f64::ANY, |x| x.is_nan());

    let bytes = any::<(String, u8)>().prop_map(|(start, byte)| {
        String::from_utf8([start.as_bytes(), &[byte | 0x80]].concat()).unwrap_err()
    });
    assert_replays("utf8", bytes, any::<FromUtf8Error>(), |error| error.as_bytes().len() > 2);

    let variable = any::<Option<String>>().prop_map(|text| {
        text.map_or(VarError::NotPresent, |text| VarError::NotUnicode(text.into()))
    });
    let is_long = |error: &VarError| matches!(error, VarError::NotUnicode(text) if text.len() > 2);
    assert_replays("variable", variable, any::<VarError>(), is_long);
}
