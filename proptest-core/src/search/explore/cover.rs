//! Decides whether each class that `cover!` requires is as common as it asks.
//!
//! Among random cases that is a sequential test on the Chernoff bound: the chance that `n` cases show
//! a share as far from the true one as `seen` is at most `exp(-n * divergence(seen, true))`. Each
//! look gets half the risk of the one before, so that all of them add up to the stated one.

use super::{Explorer, Next};
use crate::report::{Class, Extent, Failure, FailureKind, Report};
use crate::search::run::Run;

/// The chance that a class as common as required fails.
const FALSE_ALARM: f64 = 1e-9;
/// The chance that a class passes, though its share is below this part of the required one.
const FALSE_PASS: f64 = 1e-6;
const TOLERANCE: f64 = 0.9;

#[derive(Debug, PartialEq)]
enum Verdict {
    Met,
    Unmet,
    Open,
}

/// After an enumeration, which needs no more cases to tell.
pub(super) struct ExactShares;

impl Explorer for ExactShares {
    fn next(&mut self, Run { report, .. }: &mut Run) -> Next {
        let is_unmet = |class: &Class| class.percent() < class.required().unwrap_or(0.0);
        match report.extent {
            Extent::Whole(_) => return refusal(report, &is_unmet).unwrap_or(Next::Done),
            Extent::Part if report.classes.required().next().is_some() => {
                report.warn("`cover!` is not judged in a shard of an enumeration".to_owned());
            }
            _ => {}
        }
        Next::Done
    }
}

/// Samples on until it can tell. Sizes grow over each round of `cases`, so only whole rounds can show
/// that a class is too rare.
#[derive(Default)]
pub(super) struct LikelyShares {
    looks: i32,
    /// The index of the case before which the next look comes.
    goal: u64,
}

impl Explorer for LikelyShares {
    fn next(&mut self, Run { plan, report, index, .. }: &mut Run) -> Next {
        while *index >= self.goal {
            self.looks += 1;
            let trials = report.cases - report.classes.steered_cases;
            let verdict = |class: &Class| {
                verdict(
                    class.random_count(),
                    trials,
                    class.required().unwrap_or(0.0) / 100.0,
                    self.looks,
                )
            };
            if report.extent != Extent::Sample
                || report.classes.required().all(|class| verdict(&class) == Verdict::Met)
            {
                return Next::Done;
            } else if self.looks == 1 {
                self.goal = index.next_multiple_of(plan.cases);
            }
            if *index >= self.goal {
                if let Some(abort) = refusal(report, &|class| verdict(class) == Verdict::Unmet) {
                    return abort;
                }
                self.goal = self.goal.saturating_mul(2);
            }
        }
        Next::Random
    }
}

fn refusal(report: &Report, is_unmet: &dyn Fn(&Class) -> bool) -> Option<Next> {
    let unmet = report.classes().filter(|class| class.required().is_some() && is_unmet(class));
    let lines: String = unmet
        .map(|class| {
            let (label, required) = (class.label(), class.required().unwrap_or(0.0));
            let seen = class.rounded_percent();
            format!(
                "`cover!` requires {required}% of the cases to be \"{label}\", and {seen}% were.\n"
            )
        })
        .collect();
    let advice = "Make the strategies give such cases more often, or see why the code never does.";
    (!lines.is_empty()).then(|| Next::Abort(Failure::new(FailureKind::Uncovered, lines + advice)))
}

/// `required` is a share of 1, and `look` counts from 1.
fn verdict(hits: u64, trials: u64, required: f64, look: i32) -> Verdict {
    let seen = hits as f64 / trials as f64;
    let rules_out = |share: f64, risk: f64| {
        trials as f64 * divergence(seen, share) > -(risk * 0.5f64.powi(look)).ln()
    };
    let tolerated = required * TOLERANCE;
    if seen < required && rules_out(required, FALSE_ALARM) {
        Verdict::Unmet
    } else if required == 0.0 || seen > tolerated && rules_out(tolerated, FALSE_PASS) {
        Verdict::Met
    } else {
        Verdict::Open
    }
}

/// The Kullback-Leibler divergence between two coins.
fn divergence(seen: f64, share: f64) -> f64 {
    let term = |seen: f64, share: f64| if seen == 0.0 { 0.0 } else { seen * (seen / share).ln() };
    term(seen, share) + term(1.0 - seen, 1.0 - share)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exact chance that a look at `trials` cases of a class with this `share` gives `wanted`.
    fn chance(wanted: &Verdict, share: f64, required: f64, trials: u64, look: i32) -> f64 {
        let mut log_chance = trials as f64 * (1.0 - share).ln();
        let chances = (0..=trials).map(|hits| {
            let here = log_chance.exp();
            log_chance += ((trials - hits) as f64 / (hits + 1) as f64 * share / (1.0 - share)).ln();
            if verdict(hits, trials, required, look) == *wanted { here } else { 0.0 }
        });
        chances.sum()
    }

    #[test]
    fn the_risks_of_all_looks_stay_within_the_stated_ones() {
        for required in [0.01, 0.1, 0.5, 0.99] {
            let total = |wanted, share| -> f64 {
                (1..=9).map(|look| chance(&wanted, share, required, 128 << look, look)).sum()
            };
            assert!(total(Verdict::Unmet, required) < FALSE_ALARM);
            assert!(total(Verdict::Met, required * TOLERANCE) < FALSE_PASS);
            assert!(total(Verdict::Unmet, required / 2.0) > 0.999);
        }
    }

    #[test]
    fn the_extremes_are_decided_at_once() {
        assert_eq!(verdict(0, 0, 0.0, 1), Verdict::Met);
        assert_eq!(verdict(0, 0, 0.5, 1), Verdict::Open);
        assert_eq!(verdict(256, 256, 1.0, 1), Verdict::Met);
        assert_eq!(verdict(255, 256, 1.0, 1), Verdict::Unmet);
    }
}
