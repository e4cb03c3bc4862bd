//! Tests a key-value store in a real file against a map as its model.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};

use proptest_core::{prelude::*, stateful};

/// A store that appends a line to its log for each change: the key, and then the new value or
/// `deleted`.
struct Store {
    log: File,
    values: BTreeMap<u16, i32>,
    /// The keys written since the log was opened.
    written: BTreeSet<u16>,
}

impl Store {
    fn open(mut log: File) -> io::Result<Self> {
        let mut values = BTreeMap::new();
        log.rewind()?;
        for line in BufReader::new(&log).lines() {
            match line?.split_once(' ').map(|(key, value)| (key.parse(), value.parse())) {
                Some((Ok(key), Ok(value))) => values.insert(key, value),
                Some((Ok(key), Err(_))) => values.remove(&key),
                _ => return Err(io::ErrorKind::InvalidData.into()),
            };
        }
        Ok(Self { log, values, written: BTreeSet::new() })
    }

    fn put(&mut self, key: u16, value: i32) -> io::Result<()> {
        self.values.insert(key, value);
        self.written.insert(key);
        self.log.write_all(format!("{key} {value}\n").as_bytes())
    }

    /// Bug: the deletion is logged only if the key was written since the log was opened, but the
    /// log may hold the key from before.
    fn delete(&mut self, key: u16) -> io::Result<()> {
        self.values.remove(&key);
        if self.written.remove(&key) {
            self.log.write_all(format!("{key} deleted\n").as_bytes())?;
        }
        Ok(())
    }
}

struct StoreTest {
    store: Store,
    model: BTreeMap<u16, i32>,
    /// Every key that was ever put, for later steps to use.
    keys: Vec<u16>,
}

#[state_machine]
impl StoreTest {
    #[rule(weight = 2)]
    fn put(&mut self, key: u16, value: i32) -> io::Result<()> {
        self.model.insert(key, value);
        self.keys.push(key);
        self.store.put(key, value)
    }

    #[rule]
    fn get(&self, #[strategy(select(self.keys.clone()))] key: u16) {
        assert_eq!(self.store.values.get(&key), self.model.get(&key));
    }

    #[rule]
    fn delete(&mut self, #[strategy(select(self.keys.clone()))] key: u16) -> io::Result<()> {
        self.model.remove(&key);
        self.store.delete(key)
    }

    #[rule]
    fn restart(&mut self) -> io::Result<()> {
        self.store = Store::open(self.store.log.try_clone()?)?;
        Ok(())
    }
}

pub fn case() {
    let store = tempfile::tempfile().and_then(Store::open).unwrap();
    stateful::run(StoreTest { store, model: BTreeMap::new(), keys: Vec::new() });
}

#[cfg(test)]
pub const SHORTEST: &[&str] =
    &["put(key = 0, value = 0); restart(); delete(key = 0); restart(); get(key = 0)"];
