//! Testing against an oracle. An overlap test has a bug that a weak property misses, and that an
//! independent implementation finds. The fix is then checked exhaustively, and the `study` module
//! compares weak and strong test suites.

mod study;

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

/// Bug: because of `<=`, a shift overlaps the shift that starts when it ends.
fn overlaps(a: Shift, b: Shift) -> bool {
    a.start <= b.end && b.start <= a.end
}

/// The oracle: a slow but plainly correct overlap test.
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

/// Checks the fixed overlap test, which uses `<`, on every pair of shifts with ends in `0..=8`.
fn repaired(runner: &Runner) -> Report {
    let shift =
        (0..8).prop_flat_map(|start| (start + 1..=8).prop_map(move |end| Shift { start, end }));
    runner.clone().exhaustive().check([&shift, &shift], |[a, b]| {
        (a.start < b.end && b.start < a.end) == share_an_hour(a, b)
    })
}

fn main() {
    let runner = Runner::new();
    println!("# Overlap is symmetric\n\n{}\n", symmetry(&runner));
    println!("# Overlap means sharing an hour\n\n{}\n", oracle(&runner));
    println!("# With `<`, on every pair up to hour 8\n\n{}\n", repaired(&runner));
    study::print();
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
            report.failure().unwrap().shrunk().iter().map(|binding| binding.value()).collect();
        assert_eq!(shrunk, ["[0,1)", "[1,2)"], "{report}");
    }
}

#[test]
fn the_repair_holds_on_all_small_pairs() {
    assert_eq!(repaired(&Runner::new()).to_string(), "OK, passed all 1296 cases");
}
