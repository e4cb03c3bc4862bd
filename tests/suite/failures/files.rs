//! Tests of reading and writing files of saved cases, through a `Runner`.

use proptest_core::FailureKind;
use proptest_core::prelude::*;

use crate::support::{Scratch, assert_contains, failure, runner};

#[test]
fn a_failure_is_saved_once_in_order_and_in_the_manner_of_its_file() {
    let old = "version 1\r\ncase 1: 1  # kept\r\ncase 1: 9";
    let file = Scratch::new("in_order", old);
    for _ in 0..2 {
        let report = runner().persist(&file.name).check(0..1000, |n| n != 5 && n < 500 || n == 9);
        assert_contains(&report.to_string(), "forall-regressions/scratch/in_order_");
        assert_eq!(
            file.text(),
            "version 1\r\ncase 1: 1  # kept\r\ncase 1: 5  # value = 5\r\ncase 1: 9"
        );
    }
}

#[test]
fn a_saved_case_runs_first_and_is_counted_once_it_passes() {
    let file = Scratch::new("first", "version 1\ncase 1: 123456789\n");
    let report =
        runner().persist(&file.name).max_shrink_iters(0).check(any::<u64>(), |n| n != 123_456_789);
    assert_eq!(
        (report.cases(), failure(&report, FailureKind::Falsified).shrunk()[0].value()),
        (1, "123456789")
    );
    let mended = runner().cases(3).persist(&file.name).check(any::<u64>(), |_| ());
    assert_contains(&mended.to_string(), "passed 3 cases, and 1 saved case");
    assert_eq!(file.text(), "version 1\ncase 1: 123456789\n");
}

#[test]
fn each_kind_of_choice_has_its_notation() {
    let file = Scratch::new("notation", "");
    let input = (
        -9.0..=-1.5,
        select(['x']),
        'a'..='z',
        '0'..='9',
        '!'..='#',
        vec(7..9u8, 6),
        vec(7..9u8, 2),
        -9..=-3,
    );
    let report = runner()
        .persist(&file.name)
        .check((input, proptest_core::option::of(4..9)), |(_, option)| option.is_none());
    assert!(!report.passed());
    assert_contains(
        &file.text(),
        "version 1\ncase 1: ((-2.0 @0 'a' '0' u21 [7*6] [7 7] -3) @1(4))  # ",
    );
}

#[test]
fn a_file_that_is_not_as_we_left_it_is_named_by_line_and_kept() {
    for (text, complaint) in [
        ("# Mine\nversion 2\n", ".txt:2: the file has format version 2"),
        ("\ncase 1: 5\n", ".txt:2: the file has no line `version 1`"),
        ("version 1\n<<<<<<< HEAD\n", "it marks a merge conflict"),
        ("version 1\ncase one\n", "it does not start like `case 1:`"),
        ("version 1\ncase 1: 5 what\n", "`what`"),
        ("version 1\ncase 1: [1 2 3] 'c'\n", "stale"),
    ] {
        let file = Scratch::new("damaged", text);
        assert_contains(
            &runner().cases(2).persist(&file.name).check(any::<u64>(), |_| ()).to_string(),
            complaint,
        );
        assert_eq!(file.text(), text);
    }
}
