//! Jobs for the quickcheck layer, whose lists are shorter than the size.

use std::hint::black_box;

use forall_quickcheck::{Gen, QuickCheck};

use crate::SIZE;

fn runner() -> QuickCheck {
    QuickCheck::new().rng(Gen::from_size_and_seed(*SIZE, 1))
}

#[test]
fn passing() {
    fn property(pairs: Vec<(u32, bool)>) {
        black_box(pairs);
    }
    runner().quickcheck(property as fn(_));
}

#[test]
#[should_panic(expected = "[quickcheck]")]
fn failing() {
    fn property(pairs: Vec<(u32, bool)>) -> bool {
        pairs.iter().filter(|(number, flag)| *flag && number % 7 == 3).count() < 5
    }
    runner().quickcheck(property as fn(_) -> _);
}
