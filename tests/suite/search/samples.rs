//! Examples and `#[samples]` are run, edited and shrunk.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};

use proptest_core::prelude::*;

use crate::support::{assert_contains, panic_message};

const ORDER: &str = include_str!("../../fixtures/samples/orders/one.json");

/// Divides by zero if the order of [`ORDER`] is paid in 0 parts. It reads no other text.
fn instalment(order: &str) -> Option<u64> {
    let (start, _) = ORDER.split_once("2}]}")?;
    Some(500 / order.strip_prefix(start)?.strip_suffix("}]}\n")?.parse::<u64>().ok()?)
}

#[property(seed = 1, cases = 1000)]
#[example(order = ORDER)]
#[should_panic(expected = r#"\"parts\":0}]}"#)]
fn a_bug_next_to_an_example_is_found(order: &str) {
    instalment(order);
}

#[property(seed = 1, cases = 2000)]
#[samples(order = "fixtures/samples/orders")]
#[should_panic(expected = "attempt to divide by zero")]
fn a_bug_next_to_a_sample_is_found(order: &[u8]) {
    str::from_utf8(order).map(instalment).unwrap_or_default();
}

#[derive(Arbitrary, Debug)]
enum Shape {
    Dot,
    Line(u32, u32),
    Group { name: String, parts: Vec<Shape> },
}

impl Shape {
    fn has_long_line(&self) -> bool {
        match self {
            Self::Dot => false,
            Self::Line(start, end) => end.abs_diff(*start) > 5000,
            Self::Group { name, parts } => {
                name != "hidden" && parts.iter().any(Self::has_long_line)
            }
        }
    }
}

#[test]
fn a_failing_example_of_standard_and_derived_types_is_shrunk() {
    #[property(seed = 1)]
    #[example(
        shape = Shape::Group { name: "top".into(), parts: vec![Shape::Dot, Shape::Line(7, 90_000)] },
        tags = BTreeMap::from([(3, Some(1.5)), (9, None)]),
    )]
    fn short<const N: usize>(shape: Shape, tags: BTreeMap<u8, Option<f64>>) -> bool {
        let extra = draw(1..1000);
        !shape.has_long_line() || tags.is_empty() || extra == 0
    }
    let report = panic_message(short::<0>);
    assert_contains(&report, "failed on example 1.");
    assert_contains(&report, "    shape = Line(0, 5001)\n    tags = {0: None}\n");
    assert_contains(&report, "First found as:\n    shape = Group { name: \"top\"");
}

#[test]
fn a_failing_example_that_no_strategy_gives_is_shown_as_it_was_written() {
    #[property(seed = 1)]
    #[example(n = 987)]
    fn small<const N: usize>(#[strategy(0..100)] n: u64) -> bool {
        n < 10
    }
    assert_contains(&panic_message(small::<0>), "on example 1.\n\nCounterexample:\n    n = 987\n");
}

#[test]
fn each_sample_runs_first_and_in_order_and_edits_are_within_the_budget() {
    thread_local!(static SEEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    #[property(seed = 1, cases = 100)]
    #[samples(order = "fixtures/samples/orders", order = "fixtures/samples/address.txt")]
    fn record<const N: usize>(flag: bool, order: String, #[strategy(0..=order.len())] at: usize) {
        assume!(flag && at <= order.len());
        SEEN.with_borrow_mut(|seen| seen.push(order));
    }
    record::<0>();
    let seen = SEEN.take();
    assert_eq!(seen[..3], ["{\"id\":8,\"lines\":[]}\n", ORDER, "ada@example.org"]);
    let edits =
        seen[3..].iter().filter(|text| text.contains("\"id\"") || text.contains("ada")).count();
    assert!(
        (20..90).contains(&edits) && (103..130).contains(&seen.len()),
        "{edits} of {}",
        seen.len()
    );
}

#[property(seed = 1)]
#[samples(order = "fixtures/samples/orders")]
#[should_panic(expected = "failed on the sample fixtures/samples/orders")]
fn a_failing_sample_is_named(order: &str) -> bool {
    !order.contains("country")
}

#[property(seed = 1)]
#[samples(order = "fixtures/samples/orders/one.json")]
#[should_panic(expected = "    order = \"country\"\n")]
fn a_failing_sample_is_shrunk(order: &str) -> bool {
    !order.contains("country")
}

#[cfg(feature = "regex")]
#[property(seed = 1, cases = 1)]
#[samples(address = "fixtures/samples/address.txt")]
#[should_panic(expected = "failed on the sample")]
fn a_sample_is_found_in_a_pattern(
    #[strategy(proptest_core::string::regex(r"[a-z]{1,8}@[a-z]{1,8}\.(com|org)"))] address: String,
) -> bool {
    address != "ada@example.org"
}

#[test]
fn a_long_sample_arrives_whole() {
    thread_local!(static HAS_RUN: Cell<bool> = const { Cell::new(false) });
    #[property(seed = 1, cases = 4)]
    #[samples(bytes = "../Cargo.lock")]
    fn record<const N: usize>(bytes: Vec<u8>) {
        HAS_RUN.set(HAS_RUN.get() || bytes == include_bytes!("../../../Cargo.lock"));
    }
    record::<0>();
    assert!(HAS_RUN.get());
}

#[test]
fn samples_that_cannot_run_fail_the_test() {
    macro_rules! assert_refused {
        ($path:literal, $(#[$strategy:meta])* $ty:ty, $cause:literal) => {{
            #[property(seed = 1)]
            #[samples(_input = $path)]
            fn refused<const N: usize>($(#[$strategy])* _input: $ty) {}
            assert_contains(&panic_message(refused::<0>), $cause);
        }};
    }
    assert_refused!("fixtures/samples/none", String, "none cannot be read");
    assert_refused!("fixtures/samples/empty", String, "empty has no files");
    assert_refused!(
        "fixtures/samples/latin1.txt",
        String,
        "latin1.txt cannot be `_input`, as it is not UTF-8"
    );
    assert_refused!("fixtures/samples/address.txt", u64, "that argument is neither text nor bytes");
    assert_refused!("fixtures/samples/address.txt", [u8; 4], "it has 15 bytes and not 4");
}

#[test]
fn a_sample_runs_as_it_is_if_its_choices_are_not_found() {
    thread_local!(static RUNS: Cell<u32> = const { Cell::new(0) });
    macro_rules! assert_runs {
        ($(#[$strategy:meta])* $ty:ty, $wanted:expr) => {{
            #[property(seed = 1, cases = 4)]
            #[samples(input = "fixtures/samples/address.txt")]
            fn record<const N: usize>(flag: bool, $(#[$strategy])* input: $ty) {
                assume!(flag);
                RUNS.set(RUNS.get() + u32::from(input == $wanted));
            }
            record::<0>();
            assert_eq!(RUNS.take(), 1, stringify!($ty));
        }};
    }
    const TEXT: &str = "ada@example.org";
    assert_runs!(
        #[strategy(vec(any::<u8>(), ..4))]
        &[u8],
        TEXT.as_bytes()
    );
    assert_runs!(
        #[strategy(any::<u64>().prop_map(|n| format!("{n:x}")))]
        String,
        TEXT
    );
    assert_runs!([u8; 15], *b"ada@example.org");
}

#[property(seed = 1)]
#[example(text = "first".to_owned())]
#[samples(text = "fixtures/samples/orders")]
#[should_panic(expected = "failed on the sample fixtures/samples/orders/one.json.")]
fn a_sample_that_fails_as_it_is_is_named(#[strategy(Just(String::new()))] text: String) -> bool {
    text != ORDER
}

#[property(seed = 1, cases = 20)]
#[samples(bytes = "fixtures/samples/address.txt")]
#[should_panic(expected = "    len = 15\n")]
fn a_sample_keeps_to_the_earlier_argument_that_its_strategy_reads(
    #[strategy(1..5000usize)] len: usize,
    #[strategy(vec(any(), len))] bytes: Vec<u8>,
) -> bool {
    bytes.len() == len && bytes != b"ada@example.org"
}

#[test]
fn a_sample_that_no_earlier_argument_leads_to_is_refused() {
    #[property(seed = 1)]
    #[samples(text = "fixtures/samples/address.txt")]
    fn printed<const N: usize>(n: u32, #[strategy(Just(format!("{n}")))] text: String) -> bool {
        text.parse() == Ok(n)
    }
    assert_contains(&panic_message(printed::<0>), "its strategy depends on an earlier argument");
}

#[test]
fn a_rejected_sample_is_not_replaced_by_what_other_arguments_make_of_it() {
    thread_local!(static LENGTHS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
    #[property(seed = 1, cases = 1)]
    #[samples(bytes = "fixtures/samples/address.txt")]
    fn record<const N: usize>(
        #[strategy(0..40usize)] most: usize,
        #[strategy(vec(any(), ..=most))] bytes: Vec<u8>,
    ) {
        assume!(most % 7 == 3);
        LENGTHS.with_borrow_mut(|lengths| lengths.push(bytes.len()));
    }
    record::<0>();
    assert!(LENGTHS.take().contains(&15));
}

#[property(seed = 1, cases = 1, timeout = "200ms")]
#[samples(text = "../bench/Cargo.lock")]
fn sending_a_long_sample_to_a_child_is_no_part_of_its_time(text: &str) -> bool {
    text.len() >= text.chars().count()
}

const LONG: &str = "a text that is long enough to get half of the cases";

#[property(seed = 1)]
#[example(_text = LONG, size = 0)]
#[should_panic(expected = "size = ")]
fn sizes_grow_to_the_largest_beside_the_edits_of_an_example(
    _text: &str,
    #[strategy(sized(Just))] size: usize,
) -> bool {
    size < 90
}

#[property(seed = 1)]
#[should_panic(expected = "size = ")]
fn sizes_grow_to_the_largest_beside_grown_valid_cases(
    list: Vec<u8>,
    #[strategy(sized(Just))] size: usize,
) -> bool {
    assume!(list.len() < 12 || size > 89);
    size < 90
}

#[test]
fn a_share_is_judged_on_all_sizes_beside_edits() {
    #[property(seed = 1)]
    #[example(_text = LONG, size = 0)]
    fn mostly_small<const N: usize>(_text: &str, #[strategy(sized(Just))] size: usize) {
        cover!(70, size < 55, "small");
    }
    assert_contains(&panic_message(mostly_small::<0>), "`cover!` requires 70%");
}

#[test]
fn the_edits_of_a_hash_set_follow_from_the_seed() {
    thread_local!(static SEEN: RefCell<Vec<BTreeSet<u32>>> = RefCell::default());
    #[property(seed = 1, cases = 40)]
    #[example(set = (0..12).map(|n| n * 1000 + 7).collect())]
    fn notes<const N: usize>(set: HashSet<u32>) {
        SEEN.with_borrow_mut(|seen| seen.push(set.into_iter().collect()));
    }
    notes::<0>();
    let first = SEEN.take();
    notes::<0>();
    assert_eq!(SEEN.take(), first);
}
