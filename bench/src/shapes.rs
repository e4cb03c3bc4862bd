//! The inputs whose generation is timed, and the passing property that counts their elements.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use forall_problems::Run;
use forall_problems::shrinking::calculator::Expr;
use proptest_core::prelude::*;

pub const NAMES: [&str; 8] = [
    "`(u64, u64)`",
    "`Vec<i32>` of 0..=100",
    "`Vec<i32>` of exactly 50",
    "`String` of 0..=32 chars",
    "struct of six fields",
    "length, that many `i32`, index",
    "expression tree to depth 5",
    "`BTreeMap<u16, u32>` of 0..=32",
];

/// For each input shape in [`NAMES`], a function that performs a whole run of [`consume`],
/// including its set-up.
pub type Shapes = [fn(Run); NAMES.len()];

static ELEMENTS: AtomicUsize = AtomicUsize::new(0);

/// A property that always holds, and counts the elements that it is given.
pub fn consume(input: impl Elements) -> bool {
    // Only one thread runs properties, so a load and a store avoid the cost of an atomic addition.
    ELEMENTS.store(ELEMENTS.load(Relaxed) + black_box(&input).elements(), Relaxed);
    true
}

/// Returns the number of elements that [`consume`] has counted, and resets the count.
pub fn take_count() -> usize {
    ELEMENTS.swap(0, Relaxed)
}

#[derive(Clone, Debug, Arbitrary)]
#[expect(dead_code, reason = "the fields are there to be generated")]
pub struct Record {
    pub id: u64,
    pub offset: i32,
    pub port: u16,
    pub active: bool,
    pub parent: Option<u32>,
    #[strategy(vec(any::<u8>(), 0..=16))]
    pub payload: Vec<u8>,
}

/// The fields of a [`Record`] before its payload.
pub type Header = (u64, i32, u16, bool, Option<u32>);

impl Record {
    pub fn new(((id, offset, port, active, parent), payload): (Header, Vec<u8>)) -> Self {
        Self { id, offset, port, active, parent, payload }
    }
}

/// A generated value whose elements can be counted, so that times can be compared per element.
pub trait Elements {
    fn elements(&self) -> usize;
}

macro_rules! count_elements {
    ($($value:pat_param in $type:ty => $count:expr,)*) => {$(
        impl Elements for $type {
            fn elements(&self) -> usize {
                let $value = self;
                $count
            }
        }
    )*};
}

count_elements! {
    _ in (u64, u64) => 2,
    list in Vec<i32> => list.len(),
    text in String => text.chars().count(),
    record in Record => 5 + record.payload.len(),
    (list, _) in (Vec<i32>, usize) => list.len() + 2,
    expr in Expr => expr.nodes(),
    map in BTreeMap<u16, u32> => map.len(),
}
