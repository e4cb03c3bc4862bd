//! Decides whether each class that `cover!` requires is as common as it asks.
//!
//! For random cases this is a sequential test on the Chernoff bound: the chance that `n` cases show
//! a share as far from the true one as `seen` is at most `exp(-n * divergence(seen, true))`. The
//! test is applied at several *looks*, each after twice as many cases. Each look gets half the risk
//! of the one before, so that the risks add up to the stated one.

use std::mem;

use super::{Explorer, Next};
use crate::engine::search::run::{Abort, Run};
use crate::report::{Cover, Extent, Failure, FailureKind, Hits, Report};

/// The highest chance that a run fails although its class is as common as `cover!` requires.
const FALSE_ALARM: f64 = 1e-9;
/// The highest chance that a run passes although its class is rarer than [`TOLERANCE`] times what
/// `cover!` requires.
const FALSE_PASS: f64 = 1e-6;
/// A class whose true share is between this fraction of the required share and all of it may pass
/// or fail.
const TOLERANCE: f64 = 0.9;

/// Whether the cases so far show that a `cover!` is met, show that it is not, or are too few to
/// tell.
#[derive(Debug, PartialEq)]
enum Decision {
    Met,
    Unmet,
    Open,
}

/// The percentage that is assumed for a `cover!` that no case has reached, if its argument is not a
/// literal.
const UNKNOWN_PERCENT: f64 = 1.0;

/// Checks each `cover!` against the exact shares of its class, after the whole domain has been
/// enumerated.
pub(in crate::engine::search) fn judge_exactly(report: &mut Report) -> Result<(), Abort> {
    if report.extent != Extent::Part {
        let cases = report.cases as f64;
        return fail_if_unmet(report, &|hits, required| 100.0 * hits.all as f64 / cases < required);
    } else if report.classes.is_required || !report.classes.unreached.is_empty() {
        report.warn("`cover!` is not judged in a shard of an enumeration".to_owned());
    }
    Ok(())
}

/// The explorer that runs more random cases until every `cover!` is decided. Sizes grow over each
/// round of `cases`, so a class is found too rare only at the end of a whole round.
#[derive(Default)]
pub(super) struct CoverCheck {
    /// The number of times that the shares have been examined.
    looks: i32,
    /// The index of the random case before which the shares are next examined.
    goal: u64,
}

impl Explorer for CoverCheck {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let Run { plan, report, index, has_counted_edit, .. } = run;
        let has_cover = report.classes.is_required || !report.classes.unreached.is_empty();
        // Edits have displaced random cases of some sizes more than of others. So the shares are measured
        // afresh, from the start of the next round.
        if mem::take(has_counted_edit) && has_cover && report.extent == Extent::Sample {
            report.classes.discount_random(report.cases);
            let round = index.next_multiple_of(plan.cases);
            *index += (round - *index).next_multiple_of(plan.shard.count);
            self.goal = round + plan.cases;
        }
        while *index >= self.goal {
            self.looks += 1;
            let trials = report.cases - report.classes.non_random_cases;
            let decide = |hits: Hits, required: f64| {
                decision(hits.random, trials, required / 100.0, self.looks)
            };
            let is_met = |hits, required| decide(hits, required) == Decision::Met;
            if report.extent != Extent::Sample
                || fail_if_unmet(report, &|hits, required| !is_met(hits, required)).is_ok()
            {
                return Ok(Next::Done);
            } else if self.looks == 1 {
                self.goal = (*index).max(1).next_multiple_of(plan.cases);
            }
            if *index >= self.goal {
                fail_if_unmet(report, &|hits, required| decide(hits, required) == Decision::Unmet)?;
                self.goal = self.goal.saturating_mul(2);
            }
        }
        Ok(Next::Random)
    }
}

/// Fails the run, listing each `cover!` for which `is_unmet` is true. That function gets the hits
/// of a class and the percentage that it needs.
fn fail_if_unmet(report: &Report, is_unmet: &dyn Fn(Hits, f64) -> bool) -> Result<(), Abort> {
    let mut lines = String::new();
    for class in report.classes() {
        if let Some(required) =
            class.required().filter(|&required| is_unmet(class.hits(), required))
        {
            let label = class.label();
            let seen = match class.among_random().filter(|_| report.extent == Extent::Sample) {
                Some(random) => format!("{}% of the random ones", random.rounded_percent()),
                None => format!("{}%", class.rounded_percent()),
            };
            lines += &format!(
                "`cover!` requires {required}% of the cases to be \"{label}\", and {seen} were.\n"
            );
        }
    }
    for Cover { label, percent, .. } in &report.classes.unreached {
        if is_unmet(Hits::default(), percent.unwrap_or(UNKNOWN_PERCENT)) {
            let share = percent.map_or("a share".to_owned(), |percent| format!("{percent}%"));
            lines += &format!(
                "`cover!` requires {share} of the cases to be {label}, and 0% were: no valid case \
                 reached it on its own thread.\n"
            );
        }
    }
    let advice = "Make the strategies give such cases more often, or see why the code never does.";
    if lines.is_empty() {
        Ok(())
    } else {
        Err(Failure::new(FailureKind::Uncovered, lines + advice))
    }
}

/// Decides a class that `hits` of `trials` cases had. `required` is a fraction of 1, and `look`
/// counts from 1.
fn decision(hits: u64, trials: u64, required: f64, look: i32) -> Decision {
    let seen = hits as f64 / trials as f64;
    let rules_out = |share: f64, risk: f64| {
        trials as f64 * divergence(seen, share) > -(risk * 0.5f64.powi(look)).ln()
    };
    let tolerated = required * TOLERANCE;
    if seen < required && rules_out(required, FALSE_ALARM) {
        Decision::Unmet
    } else if required == 0.0 || seen > tolerated && rules_out(tolerated, FALSE_PASS) {
        Decision::Met
    } else {
        Decision::Open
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
    fn chance(wanted: &Decision, share: f64, required: f64, trials: u64, look: i32) -> f64 {
        let mut log_chance = trials as f64 * (1.0 - share).ln();
        let chances = (0..=trials).map(|hits| {
            let here = log_chance.exp();
            log_chance += ((trials - hits) as f64 / (hits + 1) as f64 * share / (1.0 - share)).ln();
            if decision(hits, trials, required, look) == *wanted { here } else { 0.0 }
        });
        chances.sum()
    }

    #[test]
    fn the_risks_of_all_looks_stay_within_the_stated_ones() {
        for required in [0.01, 0.1, 0.5, 0.99] {
            let total = |wanted, share| -> f64 {
                (1..=9).map(|look| chance(&wanted, share, required, 128 << look, look)).sum()
            };
            assert!(total(Decision::Unmet, required) < FALSE_ALARM);
            assert!(total(Decision::Met, required * TOLERANCE) < FALSE_PASS);
            assert!(total(Decision::Unmet, required / 2.0) > 0.999);
        }
    }

    #[test]
    fn the_extremes_are_decided_at_once() {
        assert_eq!(decision(0, 0, 0.0, 1), Decision::Met);
        assert_eq!(decision(0, 0, 0.5, 1), Decision::Open);
        assert_eq!(decision(256, 256, 1.0, 1), Decision::Met);
        assert_eq!(decision(255, 256, 1.0, 1), Decision::Unmet);
    }
}
