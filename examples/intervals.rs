//! An overlap test with a bug that a weak property misses and an independent oracle finds.

use std::collections::BTreeSet;
use std::fmt;

use proptest_core::Report;
use proptest_core::prelude::*;

/// The hours from `start` up to, but not including, `end`.
#[derive(Arbitrary, Clone, Copy)]
struct Shift {
    #[strategy(0..24)]
    start: u8,
    #[strategy(start + 1..=24)]
    end: u8,
}

impl fmt::Debug for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{})", self.start, self.end)
    }
}

/// Wrong: with `<=`, a shift overlaps the one that starts as it ends.
fn overlaps(a: Shift, b: Shift) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn share_an_hour(a: Shift, b: Shift) -> bool {
    let hours = |shift: Shift| (shift.start..shift.end).collect::<BTreeSet<_>>();
    !hours(a).is_disjoint(&hours(b))
}

fn symmetry(runner: &Runner) -> Report {
    runner.run(|| forall!(a: Shift, b: Shift => overlaps(a, b) == overlaps(b, a)))
}

fn oracle(runner: &Runner) -> Report {
    runner.run(|| forall!(a: Shift, b: Shift => assert_eq!(overlaps(a, b), share_an_hour(a, b))))
}

fn main() {
    let runner = Runner::new();
    println!("# Overlap is symmetric\n\n{}\n", symmetry(&runner));
    println!("# Overlap means sharing an hour\n\n{}", oracle(&runner));
}

#[test]
fn symmetry_misses_the_bug() {
    symmetry(&Runner::new().seed(1)).assert_passed();
}

#[test]
fn the_oracle_finds_two_touching_shifts() {
    for seed in 0..100 {
        let report = oracle(&Runner::new().seed(seed));
        let shrunk: Vec<_> =
            report.failure().unwrap().shrunk().iter().map(|it| it.value()).collect();
        assert_eq!(shrunk, ["[0,1)", "[1,2)"], "{report}");
    }
}
