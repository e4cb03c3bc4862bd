//! Solves the water jug puzzle: measure 4 litres with jugs of 3 and 5. The invariant claims that
//! this is impossible, so the shrunk failure is a solution.

use proptest_core::{prelude::*, stateful};

#[derive(Default)]
struct Jugs {
    small: u8,
    big: u8,
}

#[state_machine]
impl Jugs {
    #[rule]
    fn fill_small(&mut self) {
        self.small = 3;
    }

    #[rule]
    fn fill_big(&mut self) {
        self.big = 5;
    }

    #[rule]
    fn empty_small(&mut self) {
        self.small = 0;
    }

    #[rule]
    fn empty_big(&mut self) {
        self.big = 0;
    }

    #[rule]
    fn small_into_big(&mut self) {
        let poured = self.small.min(5 - self.big);
        self.small -= poured;
        self.big += poured;
    }

    #[rule]
    fn big_into_small(&mut self) {
        let poured = self.big.min(3 - self.small);
        self.small += poured;
        self.big -= poured;
    }

    #[invariant]
    fn never_four(&self) -> bool {
        self.big != 4
    }
}

pub fn case() {
    stateful::run(Jugs::default());
}

#[cfg(test)]
pub const SHORTEST: &[&str] = &[
    "fill_big(); big_into_small(); empty_small(); big_into_small(); fill_big(); big_into_small()",
];
