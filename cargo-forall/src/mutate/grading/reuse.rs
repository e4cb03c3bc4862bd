//! What tests made of mutants in earlier runs, for as long as the same code would run again.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::baseline::BaselineTest;
use crate::report::results::Kill;
use crate::util::hash::hash;

/// Prints of the code of this run.
#[derive(Default)]
pub struct Code {
    pub tests: Vec<Prints>,
    /// Of those that tell when they run, by the hooks of their entries.
    pub functions: HashMap<usize, u64>,
}

pub struct Prints {
    /// Of all that a test depends on but for the functions that it runs, and the same with the literals that a property draws.
    pub plain: u64,
    pub property: u64,
    /// Of all functions that it might run.
    pub within_reach: u64,
}

impl Code {
    /// Of a test, with all that it ran with no mutant on.
    pub fn print(&self, record: &BaselineTest) -> u64 {
        let mut ran = Vec::from_iter(record.entered.iter().filter_map(|it| self.functions.get(it)));
        ran.sort_unstable();
        let Prints { plain, property, .. } = self.tests[record.number];
        hash((if record.is_property { property } else { plain }, record.scale(), ran))
    }
}

/// What one test made of one mutant.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hearing {
    /// The print of the test, and those of the functions that only the mutant led it to.
    pub test: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detours: Vec<u64>,
    /// Whether the mutant was seen to give another value, where only a hearing could tell.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub differed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kill: Option<Kill>,
}

pub struct Memory {
    pub code: Code,
    /// The prints of its functions.
    functions: HashSet<u64>,
    /// By the numbers of the mutants. They all still hold, if their tests are the same.
    old: HashMap<usize, Vec<Hearing>>,
    /// Those that this run has held or used, each with the number of its test.
    new: Mutex<HashMap<usize, Vec<(usize, Hearing)>>>,
}

impl Memory {
    pub fn new(code: Code, mut old: HashMap<usize, Vec<Hearing>>) -> Self {
        let functions = code.functions.values().copied().collect();
        let memory = Self { code, functions, old: HashMap::new(), new: Mutex::default() };
        for hearings in old.values_mut() {
            hearings.retain(|it| memory.has_functions(&it.detours));
        }
        Self { old, ..memory }
    }

    /// Whether those of these prints are all as they were.
    pub fn has_functions<'a>(&self, prints: impl IntoIterator<Item = &'a u64>) -> bool {
        prints.into_iter().all(|it| self.functions.contains(it))
    }

    /// By the prints of their tests.
    pub(super) fn of(&self, mutant: usize) -> HashMap<u64, &Hearing> {
        self.old.get(&mutant).into_iter().flatten().map(|it| (it.test, it)).collect()
    }

    pub(super) fn keep(&self, mutant: usize, hearings: Vec<(usize, Hearing)>) {
        self.new
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(mutant)
            .or_default()
            .extend(hearings);
    }

    /// For each mutant that was tried, its hearings by tests that are `trusted`.
    pub fn hearings(&self, trusted: impl Fn(usize) -> bool) -> Vec<(usize, Vec<Hearing>)> {
        let all = self.new.lock().unwrap_or_else(PoisonError::into_inner);
        let sound = |it: &[(usize, Hearing)]| {
            it.iter().filter(|it| trusted(it.0)).map(|it| it.1.clone()).collect()
        };
        all.iter().map(|(&mutant, hearings)| (mutant, sound(hearings))).collect()
    }
}
