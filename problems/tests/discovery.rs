//! The default generators find bugs.

use forall_problems::Run;
use forall_problems::discovery::{Row, planted, real};

/// Holds `rows` to `percent` of their runs finding the bug within `cases`.
fn assert_found(rows: &[Row], seeds: u64, cases: u32, percent: usize) {
    let finds: Vec<_> = rows.iter().map(|row| (row.name, row.found_within(cases, seeds))).collect();
    let found: usize = finds.iter().map(|(_, found)| found).sum();
    let runs = rows.len() * seeds as usize;
    assert!(found * 100 >= runs * percent, "{found} of {runs} runs find their bug: {finds:?}");
}

#[test]
fn short_runs_find_most_real_bugs() {
    assert_found(&real::rows(), 30, Run::SHORT, 80);
}

#[test]
fn long_runs_find_all_real_bugs() {
    assert_found(&real::rows(), 30, Run::LONG, 100);
}

#[test]
fn short_runs_find_most_planted_bugs() {
    assert_found(&planted::rows(), 10, Run::SHORT, 83);
}

#[test]
fn long_runs_find_all_planted_bugs() {
    assert_found(&planted::rows(), 10, Run::LONG, 100);
}
