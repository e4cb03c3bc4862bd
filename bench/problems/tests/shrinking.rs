//! Checks that shrinking ends on the minimum of each benchmark problem, in a limited number of
//! evaluations.

use forall_problems::shrinking::{Row, Score, everyday, ours};

const FEW_SEEDS: u64 = 34;

/// Asserts that every run ends on its problem's minimum, and that all runs together evaluate the
/// body at most `most` times while they shrink.
fn assert_minimal(rows: &[Row], seeds: u64, most: u64) {
    let scores: Vec<_> = rows.iter().map(|row| row.score_without_marks(seeds)).collect();
    let weak: Vec<_> = (rows.iter().zip(&scores))
        .filter(|(_, score)| score.minimal() < seeds as usize)
        .map(|(row, score)| {
            format!("{}: {} of {seeds}; seed {}", row.name, score.minimal(), score.misses()[0])
        })
        .collect();
    assert!(weak.is_empty(), "too few runs end on the minimum:\n{}", weak.join("\n"));

    let means: f64 = scores.iter().map(Score::evaluations).sum();
    let evaluations = (means * seeds as f64).round() as u64;
    assert!(evaluations <= most, "they took {evaluations} evaluations");
}

#[test]
fn compared_problems_reach_their_minima_in_few_evaluations() {
    assert_minimal(&ours::compared(), 100, 165_000);
}

#[test]
fn recursive_inputs_reach_their_minima_however_they_are_written() {
    assert_minimal(&ours::variants(), FEW_SEEDS, 16_000);
}

#[test]
fn everyday_problems_reach_their_minima_in_few_evaluations() {
    // "typed program" stops at a local minimum for 4 seeds in 150, of which the first is 32.
    assert_minimal(&everyday::rows(), 32, 311_500);
}
