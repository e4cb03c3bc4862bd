//! Every syntax that proptest's macros accept compiles and runs.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::strategy::{TupleUnion, WA};

use crate::{assert_always, minimal_failure};

#[derive(Debug, PartialEq)]
struct NotClone(u8, u8);

prop_compose! {
    fn below(limit: &u8)(a in 0..*limit, mut b: u8) -> NotClone {
        b %= 2;
        NotClone(a, b)
    }
}

prop_compose! {
    /// A composed strategy with a doc comment and a second list of arguments.
    pub(crate) fn ordered()(low in 0..9u8)(high in low..9, low in Just(low),) -> (u8, u8) {
        (low, high)
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(8) })]

    #[test]
    fn arguments_have_patterns_and_types((a, b) in ordered(), mut c: u8, ref d: String, [e, _]: [u8; 2], _ in 0..1,) {
        c /= 2;
        prop_assume!(a != b, "they are both {}", a);
        if d.is_empty() {
            return Ok(());
        }
        prop_assert!(a < b && c < 128, "{a} {}", b);
        prop_assert_eq!(e.to_string().parse::<u8>()?, e,);
        prop_assert_ne!(a, b, "{c}");
    }

    #[test]
    #[should_panic(expected = "minimal failing input: n = 9")]
    fn a_test_may_expect_proptests_words(n: u8) {
        prop_assert!(n < 9);
    }
}

#[test]
fn a_closure_runs_as_many_cases_as_it_is_told_to() {
    let runs = Cell::new(0);
    let config = ProptestConfig::with_cases(40);
    proptest!(&config, |(_: bool)| runs.set(runs.get() + 1));
    proptest!(config, |(_ in any::<u64>())| runs.set(runs.get() + 1));
    assert_eq!(runs.get(), 80);
    let text = String::from("kept");
    proptest!(move |(n in 0..4usize)| prop_assert!(text.len() > n));
}

#[test]
fn a_composed_strategy_borrows_nothing() {
    let strategy = below(&u8::from_be(9)).boxed();
    assert_eq!(minimal_failure(strategy, |pair| pair.0 > 4), NotClone(5, 0));
    assert_always(ordered(), |(low, high)| low <= high);
}

#[test]
fn a_union_has_a_type_that_can_be_named_and_any_number_of_options() {
    type Two = TupleUnion<(WA<Just<u8>>, WA<std::ops::Range<u8>>)>;
    let two: Two = prop_oneof![Just(7), 1..3];
    assert_eq!(minimal_failure(two, |_| true), 7);
    let many =
        prop_oneof![0..1, Just(1), 2..3, 3..4, 4..5, 5..6, 6..7, 7..8, 8..9, 9..10, Just(10)];
    assert_eq!(minimal_failure(many, |&n| n > 9), 10);
}

#[test]
fn a_filter_is_its_own_tree() {
    use proptest::strategy::{Filter, ValueTree};
    let evens = (0..99u8).prop_filter("even", |n| n % 2 == 0);
    let tree: Filter<_, _> = evens.new_tree(&mut crate::runner()).unwrap();
    assert_eq!(tree.current() % 2, 0);
}

#[test]
#[should_panic(expected = "minimal failing input: n = 9")]
fn another_macro_may_call_the_hidden_helper() {
    let mut config =
        ProptestConfig { failure_persistence: None, ..crate::runner().config().clone() };
    proptest::proptest_helper!(@_BODY config (n in 0..99u8) [] prop_assert!(n < 9));
}

#[test]
fn shrinking_keeps_to_one_question_mark() {
    let is_shrinking = std::cell::Cell::new(false);
    let result = crate::runner().run(&(0..1u32 << 30), |n| {
        is_shrinking.set(is_shrinking.get() || n > 255);
        if is_shrinking.get() && (2..100).contains(&n) {
            "x".parse::<u8>()?;
        }
        u8::try_from(n)?;
        Ok(())
    });
    assert!(matches!(result, Err(proptest::test_runner::TestError::Fail(_, 256))), "{result:?}");
}
