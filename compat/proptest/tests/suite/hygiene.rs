//! The macros keep the grouping of `macro_rules!` fragments, and their variables clash with no static.

#![allow(non_upper_case_globals, dead_code)]

use proptest::prelude::*;

static form: u8 = 0;
static values: u8 = 0;
static reason: u8 = 0;
static message: u8 = 0;
static left: u8 = 0;
static right: u8 = 0;

macro_rules! with_fragment {
    ($n:expr) => {
        prop_compose! {
            fn twelve()(a in Just($n * 2))(b in prop_oneof![Just(a), $n * 2..7]) -> i32 {
                b + $n * 2
            }
        }

        proptest! {
            #[test]
            fn a_fragment_keeps_its_grouping(sum in twelve(), bytes: [u8; $n * 2]) {
                prop_assume!($n * 2 == bytes.len());
                prop_assert!(sum - $n * 2 == 6);
                prop_assert_eq!(sum, $n * 4);
            }
        }
    };
}

with_fragment!(1 + 2);
