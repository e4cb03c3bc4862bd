//! quickcheck's generators for the `speed` table. Each is an `Arbitrary` type of its own, so that
//! the timings exclude the indirection of [`check`](super::runner::check).

use std::collections::BTreeMap;

use super::api::{Arbitrary, Gen};
use forall_problems::shrinking::calculator::{DEPTH, Expr};

use super::generate::{between, expression, list, list_and_index};
use super::runner::runner;
use crate::shapes::{Header, Record, Shapes, consume};

macro_rules! shape {
    ($type:ty, |$g:ident| $generate:expr) => {
        |run| {
            #[derive(Clone, Debug)]
            struct Input($type);

            impl Arbitrary for Input {
                fn arbitrary($g: &mut Gen) -> Self {
                    Self($generate)
                }
            }

            let test: fn(Input) -> bool = |input| consume(input.0);
            runner(run).quickcheck(test);
        }
    };
}

pub const SHAPES: Shapes = [
    shape!((u64, u64), |g| Arbitrary::arbitrary(g)),
    shape!(Vec<i32>, |g| list(g, 0..=100, i32::arbitrary)),
    shape!(Vec<i32>, |g| (0..50).map(|_| i32::arbitrary(g)).collect()),
    shape!(String, |g| (0..between(g, 0..=32)).map(|_| char::arbitrary(g)).collect()),
    shape!(Record, |g| Record::new((Header::arbitrary(g), list(g, 0..=16, u8::arbitrary)))),
    shape!((Vec<i32>, usize), |g| list_and_index(g)),
    shape!(Expr, |g| expression(g, DEPTH)),
    shape!(BTreeMap<u16, u32>, |g| (0..between(g, 0..=32)).map(|_| Arbitrary::arbitrary(g)).collect()),
];
