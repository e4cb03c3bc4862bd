//! Tests a least-recently-used cache against a model: a list of its entries in order of use.

use std::collections::BTreeMap;

use proptest_core::{prelude::*, stateful};

#[derive(Default)]
struct Cache {
    /// Maps each key to its value and the time of its last use.
    entries: BTreeMap<u8, (i32, u64)>,
    now: u64,
}

impl Cache {
    fn put(&mut self, key: u8, value: i32, capacity: usize) {
        self.now += 1;
        self.entries.insert(key, (value, self.now));
        if self.entries.len() > capacity {
            let oldest = self.entries.values().map(|entry| entry.1).min();
            self.entries.retain(|_, entry| Some(entry.1) != oldest);
        }
    }

    /// Bug: a read should count as a use, but the entry's time is not updated.
    fn get(&mut self, key: u8) -> Option<i32> {
        self.entries.get(&key).map(|entry| entry.0)
    }
}

#[derive(Default)]
struct CacheTest {
    cache: Cache,
    model: Vec<(u8, i32)>,
    capacity: usize,
}

#[state_machine]
impl CacheTest {
    #[rule]
    fn put(&mut self, key: u8, value: i32) {
        self.cache.put(key, value, self.capacity);
        self.model.retain(|entry| entry.0 != key);
        self.model.insert(0, (key, value));
        self.model.truncate(self.capacity);
    }

    #[rule]
    fn get(&mut self, key: u8) {
        let at = self.model.iter().position(|entry| entry.0 == key);
        assert_eq!(self.cache.get(key), at.map(|at| self.model[at].1));
        at.inspect(|&at| self.model[..=at].rotate_right(1));
    }

    #[invariant]
    fn same_keys(&self) -> bool {
        self.model.iter().all(|(key, _)| self.cache.entries.contains_key(key))
    }
}

pub fn case() {
    forall!(capacity in 1..8usize => stateful::run(CacheTest { capacity, ..CacheTest::default() }));
}

#[cfg(test)]
pub const SHORTEST: &[&str] =
    &["2; put(key = 0, value = 0); put(key = 1, value = 0); get(key = 0); put(key = 2, value = 0)"];
