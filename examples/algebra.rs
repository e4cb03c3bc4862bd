//! Testing algebraic laws. This `add` multiplies by mistake, yet is commutative and associative.
//! Only the identity law shows the bug.

use proptest_core::prelude::*;
use proptest_core::{Report, laws};

fn add(x: u32, y: u32) -> u32 {
    x.wrapping_mul(y)
}

fn reports(runner: &Runner) -> [Report; 3] {
    [
        runner.run(|| laws::commutative(any(), add)),
        runner.run(|| laws::associative(any(), add)),
        runner.run(|| laws::identity(any(), add, 0)),
    ]
}

fn main() {
    let [commutative, associative, identity] = reports(&Runner::new());
    println!("# `add` is commutative\n\n{commutative}\n");
    println!("# `add` is associative\n\n{associative}\n");
    println!("# 0 is its identity\n\n{identity}");
}

#[test]
fn only_the_identity_law_fails() {
    for seed in 0..100 {
        let [commutative, associative, identity] = reports(&Runner::new().seed(seed));
        commutative.assert_passed();
        associative.assert_passed();
        assert_eq!(identity.failure().unwrap().shrunk()[0].to_string(), "x = 1");
    }
}
