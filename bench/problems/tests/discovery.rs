//! Checks that the default strategies find the benchmark's bugs often enough.

use forall_problems::Run;
use forall_problems::discovery::{Row, planted, real};

/// Asserts that at least `least` runs, over all rows and seeds, find their bug within `cases`.
/// Raise the figure when generation improves.
fn assert_found(rows: &[Row], seeds: u64, cases: u32, least: usize) {
    let finds: Vec<_> = rows.iter().map(|row| (row.name, row.found_within(cases, seeds))).collect();
    let found: usize = finds.iter().map(|(_, found)| found).sum();
    assert!(found >= least, "only {found}: {finds:?}");
}

#[test]
fn short_runs_find_most_real_bugs() {
    // Over 300 seeds, 88.6% of runs find their bug. The floor is two standard deviations below that.
    assert_found(&real::rows(), 100, Run::SHORT, 870);
}

#[test]
fn long_runs_find_all_real_bugs() {
    assert_found(&real::rows(), 30, Run::LONG, 300);
}

#[test]
fn short_runs_find_most_planted_bugs() {
    assert_found(&planted::rows(), 10, Run::SHORT, 247);
}

#[test]
fn long_runs_find_all_planted_bugs() {
    assert_found(&planted::rows(), 10, Run::LONG, 290);
}
