//! Keys that identify hooks from run to run. A hook's number changes when code is added before it,
//! but its key changes only when its own function does.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;

use crate::mutate::plan::Plan;
use crate::util::hash::hash;

/// Converts between the numbers of this run's hooks and their keys.
pub struct HookKeys {
    keys: HashMap<usize, u64>,
    numbers: HashMap<u64, usize>,
}

impl HookKeys {
    /// A key covers the hook's file name, the text of its function, its place in that, and its
    /// change.
    pub fn new(plan: &Plan) -> Self {
        let mut keys = HashMap::new();
        let mut numbers = HashMap::new();
        for source in &plan.sources {
            let mut functions = HashMap::new();
            let mut occurrences = HashMap::<_, usize>::new();
            for (id, hook) in source.hooks() {
                let function = *functions
                    .entry(&hook.function)
                    .or_insert_with(|| hash(&source.text[hook.function.clone()]));
                let change =
                    hook.mutation().map(|mutation| (&mutation.description, &mutation.replacement));
                let offset = hook.range.start.wrapping_sub(hook.function.start);
                let identity =
                    hash((&source.name, function, discriminant(&hook.kind), change, offset));
                // A file may have two identical functions.
                let occurrence = occurrences.entry(identity).or_default();
                *occurrence += 1;
                let key = hash((identity, occurrence));
                keys.insert(id, key);
                numbers.insert(key, id);
            }
        }
        Self { keys, numbers }
    }

    /// The key of the hook with this number.
    pub(super) fn of(&self, hook: usize) -> u64 {
        self.keys[&hook]
    }

    /// Whether a hook of this run has this key.
    pub(super) fn contains(&self, key: u64) -> bool {
        self.numbers.contains_key(&key)
    }

    /// Converts a map by hook key to one by hook number, dropping the hooks that this run does not
    /// have.
    pub(super) fn by_number<T: Clone>(&self, by_key: &BTreeMap<u64, T>) -> HashMap<usize, T> {
        by_key
            .iter()
            .filter_map(|(key, value)| Some((*self.numbers.get(key)?, value.clone())))
            .collect()
    }
}
