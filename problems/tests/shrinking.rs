//! Shrinking ends on the minimum, in few evaluations.

use forall_problems::shrinking::{Row, Score, everyday, ours};

const FEW_SEEDS: u64 = 34;

/// Every run has to end on the minimum. The mean evaluations, summed over `rows`, may be a
/// twentieth more than was `measured`.
fn assert_minimal(rows: &[Row], seeds: u64, measured: f64) {
    let scores: Vec<_> = rows.iter().map(|row| row.score(seeds)).collect();
    let weak: Vec<_> = (rows.iter().zip(&scores))
        .filter(|(_, score)| score.minimal() < seeds as usize)
        .map(|(row, score)| {
            format!("{}: {} of {seeds}; seed {}", row.name, score.minimal(), score.misses()[0])
        })
        .collect();
    assert!(weak.is_empty(), "too few runs end on the minimum:\n{}", weak.join("\n"));

    let evaluations: f64 = scores.iter().map(Score::evaluations).sum();
    assert!(evaluations <= measured * 1.05, "{evaluations:.0} evaluations, up from {measured}");
}

#[test]
fn compared_problems_reach_their_minima_in_few_evaluations() {
    assert_minimal(&ours::compared(), 100, 1570.0);
}

#[test]
fn recursive_inputs_reach_their_minima_however_they_are_written() {
    assert_minimal(&ours::variants(), FEW_SEEDS, 443.0);
}

#[test]
fn everyday_problems_reach_their_minima_in_few_evaluations() {
    assert_minimal(&everyday::rows(), FEW_SEEDS, 8648.0);
}
