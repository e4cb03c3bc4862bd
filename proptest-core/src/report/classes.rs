//! How many cases fell into each class that `classify!`, `collect!` and `cover!` name.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::tally::{MOST_LABELS, OTHERS};
use crate::sort::sort_by_key;

/// What one case says of a class.
#[derive(Clone)]
pub(crate) struct Mark {
    /// The text of a `collect!`, which has a table of its own.
    pub table: Option<String>,
    pub label: String,
    pub holds: bool,
    /// In percent.
    pub required: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    /// In the order of their names.
    tables: Vec<(Option<String>, HashMap<String, Counts>)>,
    /// How many cases were not independent draws, and so say nothing of the odds.
    pub steered_cases: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    all: u64,
    random: u64,
    required: Option<f64>,
    last_case: u64,
}

/// A class of cases that `classify!`, `collect!` or `cover!` named, and how many were in it.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    table: Option<&'a str>,
    label: &'a str,
    counts: Counts,
    cases: u64,
}

impl Classes {
    /// Counts the `nth` case, from 1. It is in a class once, however often it names that.
    pub fn add(&mut self, nth: u64, marks: Vec<Mark>, is_random: bool) {
        self.steered_cases += u64::from(!is_random);
        for Mark { table, label, holds, required } in marks {
            let at = self.tables.partition_point(|(name, _)| *name < table);
            if self.tables.get(at).is_none_or(|(name, _)| *name != table) {
                self.tables.insert(at, (table, HashMap::new()));
            }
            let table = &mut self.tables[at].1;
            let fits =
                table.len() < MOST_LABELS || required.is_some() || table.contains_key(&label);
            let counts = table.entry(if fits { label } else { OTHERS.to_owned() }).or_default();
            if holds && counts.last_case != nth {
                counts.last_case = nth;
                counts.all += 1;
                counts.random += u64::from(is_random);
            }
            if required > counts.required {
                counts.required = required;
            }
        }
    }

    /// Table by table, the most common first.
    pub fn among(&self, cases: u64) -> Vec<Class<'_>> {
        let mut classes = Vec::new();
        for (table, labels) in &self.tables {
            let (table, start) = (table.as_deref(), classes.len());
            for (label, &counts) in labels {
                classes.push(Class { table, label, counts, cases });
            }
            // By length first, which puts whole numbers in order.
            sort_by_key(&mut classes[start..], |it| {
                (Reverse(it.count()), it.label.len(), it.label)
            });
        }
        classes
    }

    pub fn required(&self) -> impl Iterator<Item = Class<'_>> {
        self.among(0).into_iter().filter(|class| class.required().is_some())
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
