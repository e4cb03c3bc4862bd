//! Tests of the text of a failure report.

use proptest_core::FailureKind;
use proptest_core::prelude::*;

use crate::support::*;

#[test]
fn a_failure_shows_values_notes_message_place_and_seed() {
    let line = line!() + 4;
    let report = runner().run(|| {
        forall!(n in 500..100_000, text in Just("x") => {
            note!("half is {}", n / 2);
            assert!(n < 1000, "{text} is too large");
        })
    });
    let text = report.to_string();
    let original = report.failure().unwrap().original()[0].value();
    assert_contains(
        &text,
        " steps):\n    n = 1000\n    text = \"x\"\n\nNotes:\n    half is 500\n\n",
    );
    assert_contains(&text, &format!("\nx is too large\n  at {}:{line}:13\n", file!()));
    assert_contains(&text, &format!("\nFirst found as:\n    n = {original}\n"));
    assert_contains(&text, "seed 0x1");
    assert_eq!(text.matches("half is").count(), 1);
}

#[test]
fn false_and_err_are_reported_at_their_block() {
    let report = runner().run(|| forall!(text: String => text.parse::<u8>().map(|_| ())));
    let place = format!("kind: Empty }})`\n  at {}:{}:", file!(), line!() - 1);
    assert_contains(&report.to_string(), &place);
}

#[test]
fn a_long_value_is_laid_out_compactly() {
    #[derive(Debug, Clone)]
    #[expect(dead_code)]
    struct Order {
        place: (u8, Option<u8>),
        lines: Vec<u32>,
    }
    let order = Order { place: (1, Some(2)), lines: vec![1_000_000; 12] };
    let expected = "
    value = Order {
        place: (1, Some(2)),
        lines: [
            1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000,
            1000000, 1000000, 1000000,
        ],
    }
";
    assert_contains(&runner().check(Just(order), |_| false).to_string(), expected);
}

#[test]
fn a_huge_original_is_cut_short_in_the_text_only() {
    let lists = (0..3000usize).prop_flat_map(|len| vec(1000..2000, len));
    let mut has_failed = false;
    let report = runner().check(lists, |xs| {
        has_failed |= xs.len() > 1000;
        !has_failed
    });
    assert!(report.failure().unwrap().original()[0].value().len() > 6000);
    let text = report.to_string();
    assert!(text.len() < 1500 && text.contains("more characters)"), "{text}");
}

#[test]
fn giving_up_lists_the_reasons_with_counts() {
    let report = runner().check(any::<u64>(), |n| {
        assume!(n % 2 == 0, "odd");
        assume!(n % 2 == 1, "even");
    });
    let text = report.to_string();
    let count = |reason| {
        let count = text.lines().find_map(|line| line.strip_suffix(reason));
        count.unwrap().trim().parse::<u64>().unwrap()
    };
    assert_eq!(count("  odd") + count("  even"), report.rejected());
}

#[test]
fn a_debug_impl_that_panics_does_not_hide_the_failure() {
    #[derive(Clone)]
    struct Shy;
    impl std::fmt::Debug for Shy {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("no peeking")
        }
    }
    assert_shrinks_to(
        &["_ = <its `Debug` panicked: no peeking>", "n = 7"],
        || forall!(_ in Just(Shy), n: u32 => n < 7),
    );
}

#[test]
fn a_failure_keeps_the_values_that_were_first_found() {
    let mut first = None;
    let report = runner().check(any::<u64>(), |n| n < 1000 || *first.get_or_insert(n) == 0);
    let failure = failure(&report, FailureKind::Falsified);
    assert_eq!(failure.original()[0].value(), first.unwrap().to_string());
    assert_eq!(failure.shrunk()[0].value(), "1000");
}

#[test]
fn a_panic_inside_std_also_names_the_nearest_line_of_the_user() {
    let line = line!() + 2;
    fn remaining(spent: u64) -> std::time::Duration {
        std::time::Duration::from_secs(60) - std::time::Duration::from_secs(spent)
    }
    let text = runner().check(any(), |spent| drop([remaining(spent)].to_vec())).to_string();
    assert_contains(&text, "core/src/time.rs:");
    assert_contains(&text, &format!("\n  called from {}:{line}:", file!()));

    let text = runner().check(any::<u8>(), |n| assert!(n < 9)).to_string();
    assert!(!text.contains("called from"), "{text}");
}
