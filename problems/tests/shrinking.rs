//! Shrinking ends on the minimum, in few evaluations.

use forall_problems::shrinking::{Row, Score, everyday, ours};

/// The fewest seeds of which one may miss at a rate of 97%.
const FEW_SEEDS: u64 = 34;

/// Holds `rows` to 97 of 100 runs on the minimum each, and to 1,490 of 1,500 together.
fn assert_minimal(rows: &[Row], seeds: u64) -> Vec<Score> {
    let scores: Vec<_> = rows.iter().map(|row| row.score(seeds)).collect();
    let weak: Vec<_> = (rows.iter().zip(&scores))
        .filter(|(_, score)| score.minimal() * 100 < seeds as usize * 97)
        .map(|(row, score)| {
            format!("{}: {} of {seeds}; seed {}", row.name, score.minimal(), score.misses()[0])
        })
        .collect();
    assert!(weak.is_empty(), "too few runs end on the minimum:\n{}", weak.join("\n"));

    let minimal: usize = scores.iter().map(Score::minimal).sum();
    let runs = rows.len() * seeds as usize;
    assert!(minimal * 1500 >= runs * 1490, "{minimal} of {runs} runs end on the minimum");
    scores
}

/// Holds `scores` to 5,000 evaluations for every 15 problems.
fn assert_frugal(scores: &[Score]) {
    let evaluations: f64 = scores.iter().map(Score::evaluations).sum();
    let allowed = scores.len() as f64 * 5000.0 / 15.0;
    assert!(evaluations <= allowed, "{evaluations:.0} evaluations, of {allowed:.0} allowed");
}

#[test]
fn compared_problems_reach_their_minima_in_few_evaluations() {
    assert_frugal(&assert_minimal(&ours::compared(), 100));
}

#[test]
fn recursive_inputs_reach_their_minima_however_they_are_written() {
    assert_minimal(&ours::variants(), FEW_SEEDS);
}

#[test]
fn everyday_problems_reach_their_minima_in_few_evaluations() {
    assert_frugal(&assert_minimal(&everyday::rows(), FEW_SEEDS));
}
