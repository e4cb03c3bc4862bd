//! What one property ran on, counted.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde_json::Value;

use super::distribution::{Counts, Distribution};
use super::event::{Case, Event, Status};
use crate::report::results::Ratio;
use crate::util::hash::hash;

/// Up to twice as many cases are kept as samples.
const SAMPLES: usize = 8;
/// How many characters of a sample are kept.
const LONGEST_SAMPLE: usize = 1000;

#[derive(Default)]
pub struct Property {
    pub target: String,
    pub name: String,
    pub valid: usize,
    pub rejected: usize,
    pub counterexample: Option<Case>,
    /// What the test printed. There is none if it crashed.
    pub report: Option<String>,
    /// From all through the run.
    pub samples: Vec<String>,
    has_passed: bool,
    /// Of each so many distinct cases, one is a sample. This is the logarithm.
    thinning: u32,
    hashes: HashSet<u64>,
    labels: Counts<String>,
    /// Those of `collect!` and `target!`, by expression.
    collected: BTreeMap<String, Counts<String>>,
    /// The steps of state machines, by rule.
    steps: Counts<String>,
    reasons: Counts<String>,
    /// By number of binary digits.
    sizes: Counts<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Unfinished,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unfinished => "unfinished",
        })
    }
}

impl Property {
    pub fn new(target: &str, name: String) -> Self {
        Self { target: target.to_owned(), name, ..Self::default() }
    }

    pub fn add(&mut self, event: Event) {
        match event {
            Event::Info { content } => (self.report, self.has_passed) = (Some(content), true),
            Event::Alert { content } => (self.report, self.has_passed) = (Some(content), false),
            Event::TestCase(case) if case.how_generated == "minimal failing example" => {
                self.counterexample = Some(case);
            }
            Event::TestCase(case) if case.status == Status::GaveUp => {
                self.rejected += 1;
                *self.reasons.entry(case.status_reason).or_default() += 1;
            }
            Event::TestCase(case) => self.add_valid(case),
        }
    }

    fn add_valid(&mut self, case: Case) {
        self.valid += 1;
        if let Some(size) = case.metadata.size {
            *self.sizes.entry(u64::BITS - size.leading_zeros()).or_default() += 1;
        }
        for (name, value) in case.features {
            if let Some((rule, steps)) = name.strip_prefix("rule:").zip(value.as_u64()) {
                *self.steps.entry(rule.to_owned()).or_default() += steps as usize;
                continue;
            }
            let (counts, key) = match value {
                Value::String(value) if value.is_empty() => (&mut self.labels, name),
                Value::String(value) => (self.collected.entry(name).or_default(), value),
                value => (self.collected.entry(name).or_default(), value.to_string()),
            };
            *counts.entry(key).or_default() += 1;
        }
        let hash = hash(&case.representation);
        if self.hashes.insert(hash) && (self.hashes.len() - 1).trailing_zeros() >= self.thinning {
            self.add_sample(&case.representation);
        }
    }

    fn add_sample(&mut self, text: &str) {
        let more = if text.chars().nth(LONGEST_SAMPLE).is_some() { " ..." } else { "" };
        self.samples.push(format!("{text:.LONGEST_SAMPLE$}{more}"));
        if self.samples.len() > 2 * SAMPLES {
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.thinning += 1;
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self.report {
            Some(_) if self.has_passed => Outcome::Passed,
            Some(_) => Outcome::Failed,
            None => Outcome::Unfinished,
        }
    }

    pub fn validity(&self) -> Ratio {
        Ratio { part: self.valid, whole: self.valid + self.rejected }
    }

    pub fn variety(&self) -> Ratio {
        Ratio { part: self.hashes.len(), whole: self.valid }
    }

    pub fn distributions(&self) -> Vec<Distribution> {
        let size = |(&digits, &part): (&u32, _)| {
            let least = 1u128 << digits >> 1;
            let most = (1u128 << digits) - 1;
            let name = if least == most { most.to_string() } else { format!("{least} to {most}") };
            (name, Ratio { part, whole: self.valid })
        };
        let sizes = self.sizes.iter().map(size).collect();
        let mut all = vec![Distribution::new("Labels", &self.labels, self.valid)];
        all.extend(self.collected.iter().map(|(name, it)| Distribution::new(name, it, self.valid)));
        all.push(Distribution::new("Steps by rule", &self.steps, self.steps.values().sum()));
        all.push(Distribution { title: "Size of a case".to_owned(), rows: sizes });
        all.push(Distribution::new("Why cases were rejected", &self.reasons, self.rejected));
        all.retain(|distribution| !distribution.rows.is_empty());
        all
    }
}
