//! What one property ran on, counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::Value;

use super::lines::{Case, Event, Status};
use crate::results::Ratio;

/// Up to twice as many cases are kept as samples.
const SAMPLES: usize = 8;
/// How many characters of a sample are kept.
const LONGEST_SAMPLE: usize = 1000;
/// How many rows a distribution has, before those that are left are counted together.
const ROWS: usize = 20;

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
    /// Those of `collect!`, by expression.
    collected: BTreeMap<String, Counts<String>>,
    reasons: Counts<String>,
    /// By number of binary digits.
    sizes: Counts<u32>,
}

type Counts<T> = BTreeMap<T, usize>;

pub struct Distribution {
    pub title: String,
    pub rows: Vec<(String, Ratio)>,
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
            let (counts, key) = match value {
                Value::String(value) if value.is_empty() => (&mut self.labels, name),
                Value::String(value) => (self.collected.entry(name).or_default(), value),
                value => (self.collected.entry(name).or_default(), value.to_string()),
            };
            *counts.entry(key).or_default() += 1;
        }
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&case.representation);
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
            let (least, most) = (1u128 << digits >> 1, (1u128 << digits) - 1);
            let name = if least == most { most.to_string() } else { format!("{least} to {most}") };
            (name, Ratio { part, whole: self.valid })
        };
        let sizes = self.sizes.iter().map(size).collect();
        let collected = self.collected.iter().map(|(name, it)| ranked(name, it, self.valid));
        let mut all = vec![ranked("Labels", &self.labels, self.valid)];
        all.extend(collected);
        all.push(Distribution { title: "Size of a case".to_owned(), rows: sizes });
        all.push(ranked("Why cases were rejected", &self.reasons, self.rejected));
        all.retain(|distribution| !distribution.rows.is_empty());
        all
    }
}

/// The most common values, in their own order if they are numbers.
fn ranked(title: &str, counts: &Counts<String>, whole: usize) -> Distribution {
    let mut rows: Vec<_> =
        counts.iter().map(|(it, &part)| (it.clone(), Ratio { part, whole })).collect();
    rows.sort_by_key(|(_, ratio)| Reverse(ratio.part));
    let rest = rows.split_off(ROWS.min(rows.len()));
    if rows.iter().all(|(name, _)| name.parse::<i128>().is_ok()) {
        rows.sort_by_key(|(name, _)| name.parse::<i128>().ok());
    }
    if !rest.is_empty() {
        let part = rest.iter().map(|(_, ratio)| ratio.part).sum();
        rows.push((format!("({} more)", rest.len()), Ratio { part, whole }));
    }
    Distribution { title: title.to_owned(), rows }
}
