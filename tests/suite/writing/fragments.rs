//! A `macro_rules!` fragment means inside the macros what it means in plain Rust.

#![deny(warnings)]

use proptest_core::prelude::*;
use proptest_core::stateful;

use crate::support::{assert_shrinks_to, block_on, runner};

/// Doubles one token tree, which a fragment must still be when it arrives here.
macro_rules! doubled {
    ($value:tt $(, $check:expr)?) => {{
        $($check;)?
        $value * 2
    }};
}

/// `$n` is `1 + 2`, so `$n * 2` is 6, and would be 5 without its grouping.
macro_rules! expressions {
    ($n:expr, $either:expr, $range:expr) => {
        #[test]
        fn the_body_of_a_block() {
            assert_shrinks_to(&["_x = 0"], || forall!(_x: u8 => !$either));
            forall!(_x: u8 => $n * 2 == 6);
            forall!(_x: u8 => if !($n * 2 == 5) { forall!(_y: u8 => $n * 2 == 6) } else { panic!() });
        }

        #[test]
        fn the_strategy_of_a_block() {
            assert_shrinks_to(&["x = 5"], || forall!(x in 0..$n * 2 => x != 5));
            forall!(x in $range.prop_map(|x| x + $n * 2) => x >= 6);
            forall!(xs in Just(vec![$n * 2; $n * 2]) => xs == [6; 6]);
        }

        #[property(seed = 1, should_fail)]
        fn the_strategy_of_an_argument(#[strategy(0..$n * 2)] x: u32) -> bool {
            x != 5
        }

        #[property(seed = 1)]
        #[example(x = $n * 2, y = &($n * 2), z = &$n)]
        fn an_example(#[strategy(Just(6))] x: u32, #[strategy(Just(6))] y: &u8, #[strategy(Just(3))] z: &u8) {
            assert_eq!((x, *y, *z), (6, 6, 3));
        }

        #[property(seed = 1)]
        fn a_type_in_a_signature(owned: [u8; $n * 2], lent: &[[u8; $n * 2]], _sized: Count<{ $n * 2 }>) -> Result<(), Count<{ $n * 2 }>> {
            assert!(owned.len() == 6 && lent.iter().all(|array| array.len() == 6));
            Ok(())
        }

        #[test]
        fn an_option() {
            static CASES: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
            #[property(seed = 1, cases = $n * 2)]
            fn count<const N: usize>(_x: u128) {
                CASES.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            }
            count::<0>();
            assert_eq!(CASES.load(std::sync::atomic::Ordering::Relaxed), 6);
        }

        #[property(seed = 1)]
        fn a_body_that_holds_a_block(_x: u8) {
            #![allow(clippy::identity_op)]
            let six = $n * 2;
            forall!(_y: u8 => six == 6);
            assert_eq!(doubled!($n), 6);
            assert_eq!(doubled!($n, forall!(_y: u8 => doubled!($n) == 6)), 6);
            assert_eq!(stringify!($n), "1 + 2");
            assert!(matches!($n * 2, 6));
            let _: Count<6> = Count::<{ $n * 2 }>;
        }

        #[property(seed = 1, cases = 5)]
        #[tokio::test]
        async fn an_async_body(_x: u8) {
            let six = $n * 2;
            forall!(_y: u8 => async { six }.await == $n * 2 && six == 6);
        }

        #[tokio::test]
        #[property(seed = 1, cases = 5)]
        async fn a_strategy_below_the_executor(#[strategy(Just($n * 2))] six: u8) {
            assert_eq!((six, $n * 2), (6, 6));
        }

        #[property(seed = 1, cases = 5, executor = block_on)]
        async fn an_async_body_with_a_named_executor(_x: u8) -> bool {
            $n * 2 == 6
        }

        #[derive(Debug, Arbitrary)]
        #[generate(filter = |fields| u32::from(fields.0) != $n * 2 - 6)]
        struct Fields(#[strategy(0..$n * 2)] u8, [bool; $n * 2], Count<{ $n * 2 }>);

        #[derive(Clone, Copy, Debug, Arbitrary)]
        enum Numbered {
            Six = $n * 2,
        }

        #[test]
        fn the_attributes_and_types_of_a_derive() {
            let simplest = runner().find(any::<Fields>(), |_| true).unwrap();
            assert_eq!((simplest.0, simplest.1.len(), simplest.2), (1, 6, Count::<6>));
            assert!(runner().find(any::<Fields>(), |fields| fields.0 == 5).is_some());
            forall!(numbered: Numbered => numbered as u8 == 6);
        }

        struct Steps(u32);

        #[state_machine(max_steps = $n * 2)]
        impl Steps {
            const SIX: u32 = $n * 2;

            #[rule(when = $n * 2 == 6, weight = $n * 2 - 5)]
            fn step(&mut self, #[strategy($n * 2..7)] six: u32) {
                assume!($n * 2 == 6);
                self.0 += $n * 2 + six - Self::SIX;
            }

            #[invariant]
            fn has_under_six_steps(&self) -> bool {
                assert_eq!(self.0 % 6, 0);
                self.0 < $n * 2 * 6
            }
        }

        #[test]
        fn the_attributes_and_bodies_of_a_machine() {
            let report = runner().run(|| stateful::run(Steps(0))).to_string();
            assert!(report.contains("6. step(six = 6)") && report.contains("gave `false`"), "{report}");
        }
    };
}

#[derive(Debug, PartialEq, Arbitrary)]
struct Count<const N: usize>;

expressions!(1 + 2, 1u8.is_power_of_two() || 2u8.is_power_of_two(), 0..5u8);

#[derive(Debug)]
struct Pair<T> {
    first: T,
    double: fn(T) -> T,
}

#[derive(Debug)]
struct Wrapper<T>(T);

/// Each body holds a `forall!`, which makes the macro rebuild the statements around it.
macro_rules! other_kinds {
    (
        $negative:literal, $closure:expr, $field_of:ident => $field:expr, $literal:expr,
        $object:ty, $integer:ty, $reference:ty, $either:pat, $mutable:pat_param => $name:ident, $rest:pat,
        $path:path, $block:block, $life:lifetime, $vis:vis, $strategy:meta, $option:meta,
        $item:item, [$($statement:stmt);*] $total:ident
    ) => {
        #[property($option)]
        $vis fn a_negative_literal(#[strategy($negative..=0)] x: i32) {
            assert_eq!($negative.pow(2), 9i32);
            let square = $negative.pow(2);
            let is_in_range = match x {
                $negative..=0 => true,
                1.. => false,
                _ => panic!("too low"),
            };
            forall!(_y: u8 => is_in_range && square == 9 && $negative.abs() == 3);
        }

        #[property($option)]
        fn closures_fields_and_struct_literals(#[$strategy] x: u8) {
            let $field_of = $literal;
            let called = $closure(x) + $field(x);
            if $literal.first == 1 {
                forall!(_y: u8 => called == 3 * x + 1 && x < 10);
            }
        }

        #[property($option)]
        fn types(x: $integer, text: $reference, #[strategy(Just(1u8))] object: &$object) {
            let same: &$object = object;
            let is_small = x as $integer < 1;
            forall!(_y: u8 => is_small == (x == 0) && format!("{same:?}") == "1" && text.len() < 1 << 20);
        }

        #[property($option)]
        fn patterns(result: Result<u8, u8>) {
            let copy @ $either = result;
            let is_either = |$either: Result<u8, u8>| true;
            let &$mutable = &1;
            $name += 1;
            let [_, others @ $rest] = [1, 2, 3];
            forall!($either: Result<u8, u8> => is_either(copy) && $name == 2 && others == [2, 3]);
        }

        #[property($option)]
        fn paths_blocks_and_lifetimes<$life>(text: &$life str) {
            let $path(one) = $path(1);
            let same: &$life str = text;
            forall!(x in $block => one == 1 && x < 3 && same == text);
        }

        #[property($option)]
        fn statements_and_items(_x: u8) {
            struct Local;
            #[state_machine]
            impl Local {
                $item
            }
            $($statement)*
            forall!(_y: u8 => $total == 6);
            stateful::run(Local);
        }
    };
}

other_kinds!(
    -3i32, |x: u8| x + 1, pair => pair.double, Pair { first: 1u8, double: |x| x * 2 },
    dyn std::fmt::Debug + Send, usize, &str, Ok(_) | Err(_), mut count => count, ..,
    Wrapper<u8>, { 0..3u8 }, 'a, pub(crate), strategy(0..10), seed = 1,
    #[rule] fn step(&self, #[strategy(0..3)] x: u8) -> bool { x < 3 },
    [let mut total = 1; total += 2; total *= 2] total
);
