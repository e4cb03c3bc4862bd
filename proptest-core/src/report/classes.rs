//! How many cases fell into each class that `classify!`, `collect!` and `cover!` name.

use std::cmp::Reverse;
use std::collections::HashMap;

use forall_protocol::wire;

use super::tally::{MOST_LABELS, OTHERS};

/// What one case says of a class.
#[derive(Clone)]
pub(crate) struct Mark {
    /// The text of a `collect!`, which has a table of its own.
    pub table: Option<String>,
    pub label: String,
    pub holds: bool,
    /// The [key](Cover::key) of a `cover!`, and the percentage that it asks for.
    pub cover: Option<(u64, f64)>,
}

wire! { struct Mark { table, label, holds, cover } }

/// A `cover!` as it is written, which counts even if no case reaches it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    /// The source text of the label.
    pub label: &'static str,
    /// If it is a literal.
    pub percent: Option<f64>,
}

impl Cover {
    /// Tells it by the source text of its label, however that is spaced.
    pub const fn key(label: &str) -> u64 {
        let mut bytes = label.as_bytes();
        let mut key = 0u64;
        while let [byte, rest @ ..] = bytes {
            if !byte.is_ascii_whitespace() {
                key = key.wrapping_mul(257).wrapping_add(*byte as u64);
            }
            bytes = rest;
        }
        key
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    /// In the order of their names.
    tables: Vec<(Option<String>, HashMap<String, Hits>)>,
    /// How many cases were not independent draws, and so say nothing of the odds.
    pub steered_cases: u64,
    /// The written ones that no valid case has reached.
    pub unreached: Vec<Cover>,
    /// Whether any `cover!` has been reached.
    pub is_required: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hits {
    pub all: u64,
    pub random: u64,
    required: Option<f64>,
    last_case: u64,
}

/// A class of cases that `classify!`, `collect!` or `cover!` named, and how many were in it.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    table: Option<&'a str>,
    label: &'a str,
    hits: Hits,
    cases: u64,
}

impl Classes {
    /// Counts the `nth` case, from 1. It is in a class once, however often it names that.
    pub fn add(&mut self, nth: u64, annotations: Vec<Mark>, is_random: bool) {
        self.steered_cases += u64::from(!is_random);
        for Mark { table, label, holds, cover } in annotations {
            let required = cover.map(|(_, percent)| percent);
            if let Some((key, _)) = cover {
                self.is_required = true;
                self.unreached.retain(|cover| Cover::key(cover.label) != key);
            }
            let at = self.tables.partition_point(|(name, _)| *name < table);
            if self.tables.get(at).is_none_or(|(name, _)| *name != table) {
                self.tables.insert(at, (table, HashMap::new()));
            }
            let table = &mut self.tables[at].1;
            let fits =
                table.len() < MOST_LABELS || required.is_some() || table.contains_key(&label);
            let hits = table.entry(if fits { label } else { OTHERS.to_owned() }).or_default();
            if holds && hits.last_case != nth {
                hits.last_case = nth;
                hits.all += 1;
                hits.random += u64::from(is_random);
            }
            if required > hits.required {
                hits.required = required;
            }
        }
    }

    /// Table by table, the most common first.
    pub fn among(&self, cases: u64) -> Vec<Class<'_>> {
        let mut classes = Vec::new();
        for (table, labels) in &self.tables {
            let table = table.as_deref();
            let start = classes.len();
            for (label, &hits) in labels {
                classes.push(Class { table, label, hits, cases });
            }
            // By length first, which puts whole numbers in order.
            classes[start..].sort_by_key(|it| (Reverse(it.count()), it.label.len(), it.label));
        }
        classes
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
        self.hits.all
    }

    /// Its share of the valid cases, from 0 to 100.
    pub fn percent(&self) -> f64 {
        100.0 * self.hits.all as f64 / self.cases.max(1) as f64
    }

    /// The percentage that `cover!` asks for.
    pub fn required(&self) -> Option<f64> {
        self.hits.required
    }

    pub(crate) fn hits(&self) -> Hits {
        self.hits
    }

    /// With enough digits that a miss looks like neither nothing nor a hit.
    pub(crate) fn rounded_percent(&self) -> String {
        let percent = self.percent();
        let required = self.required().unwrap_or(100.0);
        let is_clear = |text: &String| {
            let shown: f64 = text.parse().unwrap_or(percent);
            (shown == 0.0) == (percent == 0.0) && (shown < required) == (percent < required)
        };
        let mut texts = (1..9).map(|digits| format!("{percent:.digits$}"));
        texts.find(is_clear).unwrap_or_else(|| percent.to_string())
    }
}
