//! Counts the cases in each class that `classify!`, `collect!` and `cover!` name.

use std::cmp::Reverse;
use std::collections::HashMap;

use forall_protocol::wire;

use super::tally::{MAX_LABELS, OTHERS};

/// One case's statement that it is, or is not, in a class.
#[derive(Clone)]
pub(crate) struct Mark {
    /// The expression of a `collect!`, which has a table of its own. It is `None` for `classify!`
    /// and `cover!`.
    pub table: Option<String>,
    pub label: String,
    /// True if the case is in the class.
    pub holds: bool,
    /// For a `cover!`, its [key](Cover::key) and the percentage that it requires.
    pub cover: Option<(u64, f64)>,
}

wire! { struct Mark { table, label, holds, cover } }

/// A `cover!` as the macros found it in a property's source. It is enforced even if no case reaches
/// it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    /// The source text of the label.
    pub label: &'static str,
    /// The required percentage, or `None` if it is not written as a literal.
    pub percent: Option<f64>,
}

impl Cover {
    /// The number that identifies a `cover!`: a hash of its label's source text, ignoring
    /// whitespace.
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

/// The counts of all classes over the cases of a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    /// The counts by label, for the unnamed table and for that of each `collect!`, sorted by the
    /// table's name.
    tables: Vec<(Option<String>, HashMap<String, Hits>)>,
    /// The number of cases that were not random, such as enumerated ones. They say nothing about
    /// how likely a class is.
    pub non_random_cases: u64,
    /// The `cover!`s in the source that no valid case has reached.
    pub unreached: Vec<Cover>,
    /// True once some case has reached a `cover!`.
    pub is_required: bool,
}

/// The number of cases in one class: among all cases, and among the random ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hits {
    pub all: u64,
    pub random: u64,
    required: Option<f64>,
    /// The number of the last case that was counted, so that no case is counted twice.
    last_case: u64,
}

/// A class of cases that `classify!`, `collect!` or `cover!` named, and how many were in it.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    table: Option<&'a str>,
    label: &'a str,
    hits: Hits,
    cases: u64,
    /// The number of the `cases` that were random, on which a `cover!` is judged.
    random_cases: u64,
}

impl Classes {
    /// Stops waiting for a case to reach the `cover!`s with these `keys`.
    pub fn waive(&mut self, keys: &[u64]) {
        if !keys.is_empty() {
            self.unreached.retain(|cover| !keys.contains(&Cover::key(cover.label)));
        }
    }

    /// Counts none of the `cases` so far as random, since they are no fair sample of the strategies.
    pub fn discount_random(&mut self, cases: u64) {
        self.non_random_cases = cases;
        for hits in self.tables.iter_mut().flat_map(|(_, labels)| labels.values_mut()) {
            hits.random = 0;
        }
    }

    /// Adds the marks of the `nth` case, counted from 1. A case counts once in each class, however
    /// often it names that class.
    pub fn add(&mut self, nth: u64, marks: Vec<Mark>, is_random: bool) {
        self.non_random_cases += u64::from(!is_random);
        for Mark { table, label, holds, cover } in marks {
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
            let fits = table.len() < MAX_LABELS || required.is_some() || table.contains_key(&label);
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

    /// All the classes of a run of this many `cases`, table by table, and the most common first in
    /// each.
    pub fn among(&self, cases: u64) -> Vec<Class<'_>> {
        let mut classes = Vec::new();
        for (table, labels) in &self.tables {
            let table = table.as_deref();
            let start = classes.len();
            for (label, &hits) in labels {
                classes.push(Class {
                    table,
                    label,
                    hits,
                    cases,
                    random_cases: cases.saturating_sub(self.non_random_cases),
                });
            }
            // Ties are ordered by the label's length first, which puts whole numbers in order.
            classes[start..]
                .sort_by_key(|class| (Reverse(class.count()), class.label.len(), class.label));
        }
        classes
    }
}

impl<'a> Class<'a> {
    /// The expression that `collect!` was given, or `None` for a class of `classify!` or `cover!`.
    pub fn table(&self) -> Option<&'a str> {
        self.table
    }

    /// The label, or the `{:?}` text of a collected value.
    pub fn label(&self) -> &'a str {
        self.label
    }

    /// The number of valid cases that were in this class.
    pub fn count(&self) -> u64 {
        self.hits.all
    }

    /// This class's share of the valid cases, from 0 to 100.
    pub fn percent(&self) -> f64 {
        100.0 * self.hits.all as f64 / self.cases.max(1) as f64
    }

    /// The percentage that `cover!` requires, or `None` if no `cover!` names this class.
    pub fn required(&self) -> Option<f64> {
        self.hits.required
    }

    /// This class among the random cases alone, or `None` if all cases were random or none was.
    pub(crate) fn among_random(&self) -> Option<Self> {
        let hits = Hits { all: self.hits.random, ..self.hits };
        (1..self.cases).contains(&self.random_cases).then_some(Self {
            hits,
            cases: self.random_cases,
            ..*self
        })
    }

    pub(crate) fn hits(&self) -> Hits {
        self.hits
    }

    /// The percentage as text, with enough digits that a rare class does not read as 0, and one
    /// below its required share does not seem to meet it.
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
