//! Names for hooks that outlive edits of other functions.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;

use crate::mutate::plan::Plan;
use crate::util::hash::hash;

pub struct Keys {
    /// By the numbers of the hooks.
    keys: HashMap<usize, u64>,
    numbers: HashMap<u64, usize>,
}

impl Keys {
    pub fn new(plan: &Plan) -> Self {
        let mut keys = HashMap::new();
        let mut numbers = HashMap::new();
        for source in &plan.sources {
            let mut functions = HashMap::new();
            let mut counts = HashMap::new();
            for (id, hook) in source.hooks() {
                let function = *functions
                    .entry(&hook.function)
                    .or_insert_with(|| hash(&source.text[hook.function.clone()]));
                let change = hook.mutation().map(|it| (&it.description, &it.replacement));
                let place = hook.range.start.wrapping_sub(hook.function.start);
                let key = hash((&source.name, function, discriminant(&hook.kind), change, place));
                let key = hash((key, *counts.entry(key).and_modify(|it| *it += 1).or_insert(0)));
                keys.insert(id, key);
                numbers.insert(key, id);
            }
        }
        Self { keys, numbers }
    }

    pub fn of(&self, hook: usize) -> u64 {
        self.keys[&hook]
    }

    pub(super) fn has(&self, key: u64) -> bool {
        self.numbers.contains_key(&key)
    }

    /// What is said of the hooks that are still there, by their numbers.
    pub(super) fn numbered<T: Clone>(&self, all: &BTreeMap<u64, T>) -> HashMap<usize, T> {
        all.iter().filter_map(|(key, it)| Some((*self.numbers.get(key)?, it.clone()))).collect()
    }
}
