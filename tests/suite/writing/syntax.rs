//! Unusual but valid Rust compiles inside the macros, and keeps its meaning.

use std::fmt::Debug;
use std::num::ParseIntError;

use proptest_core::prelude::*;
use proptest_core::stateful::{self, Bundle};

use crate::support::{assert_contains, assert_shrinks_to, runner};

fn parse(text: &str) -> Result<u8, ParseIntError> {
    text.parse()
}

#[property(seed = 1)]
#[example(f = parse as for<'a> fn(&'a str) -> Result<u8, ParseIntError>, n = 7)]
fn a_comma_in_the_type_of_a_cast_ends_no_value(
    #[strategy(Just(parse as for<'a> fn(&'a str) -> Result<u8, ParseIntError>))] f: fn(
        &str,
    )
        -> Result<
        u8,
        ParseIntError,
    >,
    n: u8,
) -> bool {
    f(&n.to_string()) == Ok(n)
}

mod attributes {
    #![deny(warnings)]

    use super::*;

    #[property(seed = 1)]
    fn an_inner_attribute_covers_the_arguments_and_the_body(unused: u8, n: u8) {
        #![allow(unused_variables)]
        let also_unused = n;
        forall!(m: u8 => {
            #![expect(unused_mut)]
            let mut copy = m;
            copy == m
        });
    }

    #[property(seed = 1)]
    fn cfg_attr_picks_the_strategy_of_an_argument(
        #[cfg_attr(test, strategy(0..3))]
        #[cfg_attr(not(test), strategy(10..13))]
        low: u8,
        #[cfg_attr(test, cfg_attr(true, allow(unused_mut), strategy(low + 20..30)))] mut high: u8,
    ) -> bool {
        low < 3 && (20..30).contains(&high)
    }

    #[property(seed = 1, should_fail)]
    fn a_false_cfg_attr_leaves_the_default_strategy(
        #[cfg_attr(false, strategy(0..3))] n: u8,
    ) -> bool {
        n < 3
    }

    #[test]
    fn a_binding_of_a_block_takes_attributes() {
        assert_shrinks_to(
            &["unused = 0", "n = 4"],
            || forall!(#[cfg(false)] absent: &Missing, #[expect(unused_variables)] unused: &u8, n: u8 => n < 4),
        );
    }

    #[derive(Default)]
    struct Conditional {
        total: u32,
        values: Bundle<u8>,
    }

    #[state_machine]
    impl Conditional {
        #[cfg_attr(test, rule(into = values))]
        fn make(&self, #[cfg_attr(test, strategy(3..5))] n: u8) -> u8 {
            n
        }

        #[cfg_attr(true, rule)]
        fn add<'a>(&'a mut self, #[cfg_attr(test, from(values))] n: u8, _label: &'a str) {
            self.total += u32::from(n);
        }

        #[cfg_attr(false, rule)]
        #[expect(dead_code)]
        fn never(&self) -> bool {
            false
        }

        #[cfg_attr(test, invariant)]
        fn is_empty(&self) -> bool {
            self.total == 0
        }
    }

    #[test]
    fn cfg_attr_makes_rules_and_invariants() {
        let report = runner().run(|| stateful::run(Conditional::default())).to_string();
        assert_contains(
            &report,
            "1. v1 = make(n = 3)  // any value: n\n    2. add(n = v1, _label = \"\")",
        );
        assert_contains(&report, "the invariant `is_empty` gave `false`");
    }

    #[property]
    #[expect(dead_code, reason = "the warning is what this pins")]
    fn a_generic_property_that_nothing_calls_gets_a_warning<T: Arbitrary>(_value: T) {}
}

#[property(seed = 1)]
#[example(text = "given", bytes = &mut vec![1])]
fn lifetimes_may_be_named<'a, 'b: 'a>(text: &'a str, bytes: &'b mut [u8]) -> Result<(), &'a str> {
    fn first<'a>(one: &'a str, _other: &str) -> &'a str {
        one
    }
    let same: &'a str = first(text, "");
    'a: for byte in bytes {
        if *byte == 0 {
            break 'a;
        }
    }
    if same == text { Ok(()) } else { Err(same) }
}

#[property(seed = 1)]
#[should_panic(expected = "n = 256")]
fn a_result_may_be_opaque(n: u16) -> Result<(), impl Debug> {
    u8::try_from(n).map(drop)
}

#[property(seed = 1)]
#[allow(unused_parens)]
fn a_reference_may_be_in_parentheses(text: (&str), bytes: &([u8])) -> bool {
    text.len() + bytes.len() < 1 << 20
}

mod shadowing {
    use super::*;

    fn order() -> impl Strategy<Value = u8> {
        0..5
    }

    fn double(n: u8) -> u8 {
        n * 2
    }

    type Operation = fn(u8) -> u8;

    #[property(seed = 1)]
    fn an_argument_hides_no_strategy(
        #[strategy(order())] order: u8,
        #[strategy(order().prop_map(move |n| n + order))] sum: u8,
        vec: Vec<bool>,
        #[strategy(vec(order(), vec.len()))] list: Vec<u8>,
    ) -> bool {
        (order..order + 5).contains(&sum) && list.len() == vec.len()
    }

    #[property(seed = 1)]
    fn an_argument_that_is_a_function_can_be_called(
        #[strategy(Just((|n| n + 1) as Operation))] double: Operation,
        #[strategy(Just(double(5)))] six: u8,
    ) -> bool {
        six == 6 && self::double(5) == 10
    }

    #[derive(Debug, Arbitrary)]
    struct Orders {
        #[strategy(order())]
        order: u8,
        #[strategy(order().prop_map(move |n| n + order))]
        sum: u8,
    }

    struct Machine;

    #[state_machine]
    impl Machine {
        #[rule]
        fn step(&self, #[strategy(order())] order: u8, #[strategy(order())] other: u8) -> bool {
            order + other < 10
        }
    }

    #[property(seed = 1)]
    fn nor_does_a_field_a_binding_or_the_argument_of_a_rule(orders: Orders) {
        assert!(orders.order <= orders.sum);
        forall!(order in order(), other in order() => order + other < 10);
        stateful::run(Machine);
    }
}

mod strict_surroundings {
    #![forbid(non_snake_case, unused_mut, unused_variables)]
    #![allow(non_upper_case_globals, dead_code)]

    use super::*;

    static value: u8 = 1;
    static reject: u8 = 1;
    static call: u8 = 1;
    static holds: u8 = 1;
    const field0: u8 = 1;
    const _source: u8 = 1;
    const _trace: u8 = 1;

    #[derive(Debug, Arbitrary)]
    struct Range {
        low: u8,
        #[strategy(low..)]
        high: u8,
    }

    #[derive(Default)]
    struct Stock {
        items: Bundle<u8>,
    }

    #[state_machine]
    impl Stock {
        #[rule(into = items, when = self.items.len() < 9)]
        fn make(&self) -> u8 {
            value
        }

        #[rule]
        fn take(&self, #[from(items)] item: u8) -> bool {
            item == 1
        }
    }

    #[property(seed = 1)]
    fn generated_code_needs_no_allow_and_clashes_with_no_static(range: &Range) {
        assume!(range.low > 0);
        assert!(range.low <= range.high);
        stateful::run(Stock::default());
    }
}

mod awaiting {
    use super::*;

    macro_rules! join {
        ($($part:expr),*) => { [$($part.to_string()),*].concat() };
    }

    macro_rules! ready {
        ($value:expr) => {
            std::future::ready($value).await
        };
    }

    #[test]
    fn an_async_closure_does_not_make_its_block_async() {
        assert_shrinks_to(&["n = 3"], || {
            forall!(n: u8 => {
                let _closure = async |x: u8| async { x }.await;
                n < 3
            })
        });
    }

    #[test]
    fn a_plain_macro_may_be_called_join() {
        forall!(a: u8, b: u8 => join!(a, b).len() >= 2);
        forall!(a in 0..9 => join!(a, "!").len() == 2);
        forall!(!async a in 0..9, b in 0..9 => join!(a, b).len() == 2);
    }

    async fn helper() {
        forall!(n: u8 => {
            let n = std::future::ready(n);
            tokio::join!(n).0 < 200
        });
    }

    #[property(seed = 1)]
    #[tokio::test]
    #[should_panic(expected = "n = 200")]
    async fn a_binding_that_is_shadowed_by_a_future_is_still_joined() {
        helper().await;
    }

    #[property(seed = 1)]
    #[tokio::test]
    #[should_panic(expected = "a = 0\n    b = 7")]
    async fn a_block_may_say_that_it_awaits() {
        forall!(a: u8 => forall!(async b: u8 => ready!(b) < 7 || a > 0));
    }

    #[property(seed = 1, cases = 20)]
    #[tokio::test]
    async fn a_body_that_awaits_is_an_expression() {
        forall!(n: u8 => match std::future::ready(n).await { 0 => 0, other => other } == n);
    }
}
