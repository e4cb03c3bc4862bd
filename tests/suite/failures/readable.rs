//! Tests of what makes a report readable for large values: differences, folding, byte strings and marked fields.

use std::collections::HashMap;
use std::fmt::Debug;

use proptest_core::prelude::*;
use proptest_core::{Outcome, laws, stateful};

use crate::support::*;

#[derive(Clone, Debug, Default, PartialEq, Arbitrary)]
struct Line {
    product: u32,
    count: u8,
    note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Arbitrary)]
struct Order {
    customer_number: u64,
    delivery_address: String,
    lines: Vec<Line>,
}

/// A set whose order counts when it is compared.
#[derive(PartialEq)]
struct Listed([u64; 4]);

impl Debug for Listed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0).finish()
    }
}

/// The report of a failed `assert_eq!` of these values.
fn unequal<T: PartialEq + Debug>(left: T, right: T) -> String {
    runner().run(|| assert_eq!(left, right)).to_string()
}

/// The report of a property that fails on `value`.
fn shown<T: Clone + Debug>(value: T) -> String {
    runner().check(Just(value), |_| false).to_string()
}

/// Asserts that, from every seed, the report of `case` contains `expected`.
#[track_caller]
fn assert_reports<T: Outcome>(expected: &str, mut case: impl FnMut() -> T) {
    for seed in SEEDS {
        assert_contains(&Runner::new().seed(seed).run(&mut case).to_string(), expected);
    }
}

#[test]
fn long_sides_of_an_assertion_show_where_they_differ() {
    let order = Order { lines: vec![Line::default(); 3], ..Order::default() };
    let mut other = order.clone();
    other.lines[2].note = Some("a, b".to_owned());
    let expected =
        "\nThey differ at `lines[2].note`:\n     left: None\n    right: Some(\"a, b\")\n";
    assert_contains(&unequal(&order, &other), expected);

    let numbers = Vec::from_iter(1000..1030);
    let expected =
        "at `[7]`:\n     left: [1007], in a list of 30\n    right: (nothing), in a list of 29\n";
    assert_contains(&unequal(numbers.clone(), [&numbers[..7], &numbers[8..]].concat()), expected);

    let text = |middle| format!("{0}{middle}{0}", "xy".repeat(40));
    let expected = "at character 80:\n     left: ...xyxyxyxyxyxy\\nxyxyxyxyxyxy...\n";
    assert_contains(&unequal(text('\n'), text('é')), expected);

    let map = |last| HashMap::<_, _>::from_iter((0..20).map(|key| (key, key == last)));
    let text = unequal(map(19), map(20));
    assert_contains(&text, "at `[19]`:\n     left: true\n    right: false\n");
    assert_eq!(text.matches("They differ").count(), 1);

    assert_contains(&unequal([f64::NAN; 20], [f64::NAN; 20]), "Both print alike");
    let reordered = |order: [u64; 4]| Listed(order.map(|key| u64::MAX - key));
    assert_contains(
        &unequal(reordered([0, 1, 2, 3]), reordered([1, 0, 2, 3])),
        "differ in that order",
    );
    assert!(!unequal([1, 2, 3], [1, 2, 4]).contains("differ"));
}

#[test]
fn a_law_and_a_stale_case_show_where_their_sides_differ() {
    let forget = |order| Order { customer_number: 0, ..order };
    assert_reports(
        "They differ at `customer_number`:\n    back(there(x)): 0\n                 x: 1\n",
        || {
            laws::round_trip(any::<Order>(), forget, |order| order);
        },
    );

    let old = "order = Order { customer_number: 900, delivery_address: \"\", lines: [] }";
    let file = Scratch::new("stale_difference", &format!("version 1\ncase 1: 900  # {old}\n"));
    let orders =
        (0..9u64).prop_map(|customer_number| Order { customer_number, ..Order::default() });
    let report =
        runner().persist(&file.name).run(|| forall!(order in &orders => order.lines.is_empty()));
    assert_contains(
        &report.to_string(),
        "They differ at `order.customer_number`:\n    was: 900\n    now: 8",
    );
}

#[test]
fn long_runs_are_folded_in_the_report_only() {
    let order = Order {
        delivery_address: format!("x{}\n", "a".repeat(908)),
        lines: vec![Line::default(); 20],
        ..Order::default()
    };
    let expected = "
    value = Order {
        customer_number: 0,
        delivery_address: \"x\" + \"a\" × 908 + \"\\n\",
        lines: [Line { product: 0, count: 0, note: None } × 20],
    }
";
    assert_contains(&shown(order), expected);
    assert_contains(
        &shown([vec![1000], vec![0; 5000], vec![7]].concat()),
        "value = [1000, 0 × 5000, 7]\n",
    );
    assert_contains(&shown([0; 20]), &format!("value = {:?}\n", [0; 20]));

    let file = Scratch::new("folded", "version 1\n");
    let report = runner().persist(&file.name).check(vec(0..9u8, 100), |_| false);
    assert_contains(&report.to_string(), "value = [0 × 100]");
    assert_eq!(report.failure().unwrap().shrunk()[0].value(), format!("{:?}", [0; 100]));
    assert_contains(&file.text(), &format!("# value = {:?}", [0; 100]));
}

#[test]
fn bytes_that_are_mostly_text_also_show_as_a_byte_string() {
    assert_contains(
        &shown(*b"/\0\0\0,t\0\x01"),
        "value = [47, 0, 0, 0, 44, 116, 0, 1]  // b\"/\\0\\0\\0,t\\0\\x01\"\n",
    );
    assert_contains(
        &shown([&b"GET /"[..], &[b'a'; 500]].concat()),
        "value = b\"GET /\" + b\"a\" × 500\n",
    );
    assert_contains(&shown(*b"abc"), "value = [97, 98, 99]\n");
    let wide = runner().check(vec(97..1000u32, 9), |_| false).to_string();
    assert!(!wide.contains("b\""), "{wide}");
}

#[test]
fn lists_of_indices_and_of_small_numbers_are_not_shown_as_bytes() {
    assert_contains(&unequal(Vec::from_iter(0..100usize), Vec::new()), "left: [0, 1, 2, ");
    let percentages = runner().check(vec(50..=100u32, 40), |_| false).to_string();
    assert_contains(&percentages, "[50 × 40]");
}

#[test]
fn fields_that_do_not_matter_are_marked() {
    assert_reports(
        "line = Line { product: 0, count: 9, note: None }  // any value: product, note\n",
        || {
            forall!(line: Line => line.count < 9);
        },
    );
    let expected = "
    order = Order {
        customer_number: 0,  // any value
        delivery_address: \"\",  // any value
        lines: [Line { product: 0, count: 9, note: None }],  // any value: [0].note
    }
";
    assert_reports(expected, || {
        forall!(order: Order => order.lines.iter().all(|line| line.count < 9 || line.product > 1000));
    });
}

#[test]
fn marking_fields_can_be_turned_off() {
    let report = runner().mark_fields(false).check(any(), |line: Line| line.count < 9);
    assert_contains(&report.to_string(), "value = Line { product: 0, count: 9, note: None }\n");
}

#[test]
fn a_field_is_not_marked_for_a_choice_that_only_has_a_share_in_it() {
    let lines = (any::<u8>(), any::<u8>(), any()).prop_map(|(high, low, count)| Line {
        product: u32::from(high) << 8 | u32::from(low),
        count,
        note: None,
    });
    assert_reports("product: 256, count: 0, note: None }  // any value: count\n", || {
        forall!(line in &lines => line.product < 256);
    });
}

#[derive(Default)]
struct Till {
    total: u32,
}

#[state_machine]
impl Till {
    #[rule]
    fn sell(&mut self, _customer: String, line: Line) -> bool {
        self.total += u32::from(line.count);
        self.total < 200
    }
}

#[test]
fn arguments_of_steps_that_do_not_matter_are_marked() {
    let expected = "count: 200, note: None })  // any value: _customer, line.product, line.note\n";
    assert_reports(expected, || stateful::run(Till::default()));
}
