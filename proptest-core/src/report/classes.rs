//! How many cases fell into each class that `classify!`, `collect!` and `cover!` name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tally::{MOST_LABELS, OTHERS};

/// The text of a `collect!`, which has a table of its own, and a label.
pub(crate) type Key = (Option<String>, String);

/// What one case says of a class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub holds: bool,
    /// In percent.
    pub required: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    tables: BTreeMap<Option<String>, BTreeMap<String, Counts>>,
    /// How many cases were not independent draws, and so say nothing of the odds.
    pub steered_cases: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    all: u64,
    random: u64,
    required: Option<f64>,
}

/// A class of cases that `classify!`, `collect!` or `cover!` named, and how many were in it.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    table: Option<&'a str>,
    label: &'a str,
    counts: Counts,
    cases: u64,
}

impl Mark {
    pub fn join(&mut self, other: Self) {
        self.holds |= other.holds;
        self.required = stricter(self.required, other.required);
    }
}

fn stricter(this: Option<f64>, that: Option<f64>) -> Option<f64> {
    this.into_iter().chain(that).reduce(f64::max)
}

impl Classes {
    pub fn add(&mut self, marks: BTreeMap<Key, Mark>, is_random: bool) {
        self.steered_cases += u64::from(!is_random);
        for ((table, label), mark) in marks {
            let table = self.tables.entry(table).or_default();
            let fits =
                table.len() < MOST_LABELS || mark.required.is_some() || table.contains_key(&label);
            let counts = table.entry(if fits { label } else { OTHERS.to_owned() }).or_default();
            counts.all += u64::from(mark.holds);
            counts.random += u64::from(mark.holds && is_random);
            counts.required = stricter(counts.required, mark.required);
        }
    }

    /// Table by table, the most common first.
    pub fn among(&self, cases: u64) -> impl Iterator<Item = Class<'_>> {
        self.tables.iter().flat_map(move |(table, labels)| {
            let table = table.as_deref();
            let mut classes: Vec<_> = labels
                .iter()
                .map(|(label, &counts)| Class { table, label, counts, cases })
                .collect();
            // By length first, which puts whole numbers in order.
            classes.sort_by_key(|class| (Reverse(class.count()), class.label.len()));
            classes
        })
    }

    pub fn required(&self) -> impl Iterator<Item = Class<'_>> {
        self.among(0).filter(|class| class.required().is_some())
    }
}

impl<'a> Class<'a> {
    /// The expression that `collect!` was given. Other classes have none.
    pub fn table(&self) -> Option<&'a str> {
        self.table
    }

    /// The label, or the `{:?}` text of a collected value.
    pub fn label(&self) -> &'a str {
        self.label
    }

    /// How many valid cases were in it.
    pub fn count(&self) -> u64 {
        self.counts.all
    }

    /// Its share of the valid cases, from 0 to 100.
    pub fn percent(&self) -> f64 {
        100.0 * self.counts.all as f64 / self.cases.max(1) as f64
    }

    /// The percentage that `cover!` asks for.
    pub fn required(&self) -> Option<f64> {
        self.counts.required
    }

    pub(crate) fn random_count(&self) -> u64 {
        self.counts.random
    }

    /// With enough digits that a miss looks like neither nothing nor a hit.
    pub(crate) fn rounded_percent(&self) -> String {
        let (percent, required) = (self.percent(), self.required().unwrap_or(100.0));
        let is_clear = |text: &String| {
            let shown: f64 = text.parse().unwrap_or(percent);
            (shown == 0.0) == (percent == 0.0) && (shown < required) == (percent < required)
        };
        let mut texts = (1..9).map(|digits| format!("{percent:.digits$}"));
        texts.find(is_clear).unwrap_or_else(|| percent.to_string())
    }
}
