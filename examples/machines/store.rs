//! A key-value store on real files, against a map.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use proptest_core::{prelude::*, stateful};

/// Keeps changes in memory until a flush, which writes a file for each key.
struct Store {
    folder: PathBuf,
    pending: BTreeMap<u16, Option<Vec<u8>>>,
}

impl Store {
    fn get(&self, key: u16) -> Option<Vec<u8>> {
        let on_disk = || fs::read(self.folder.join(key.to_string())).ok();
        self.pending.get(&key).cloned().unwrap_or_else(on_disk)
    }

    /// Wrong: a deleted key keeps its file.
    fn flush(&mut self) -> io::Result<()> {
        for (key, value) in std::mem::take(&mut self.pending) {
            if let Some(value) = value {
                fs::write(self.folder.join(key.to_string()), value)?;
            }
        }
        Ok(())
    }
}

struct StoreTest {
    store: Store,
    model: BTreeMap<u16, Vec<u8>>,
    /// Every key that was ever put, for later steps to use.
    keys: Vec<u16>,
}

#[state_machine]
impl StoreTest {
    #[rule(weight = 2)]
    fn put(&mut self, key: u16, value: Vec<u8>) {
        self.store.pending.insert(key, Some(value.clone()));
        self.model.insert(key, value);
        self.keys.push(key);
    }

    #[rule]
    fn get(&self, #[strategy(select(self.keys.clone()))] key: u16) {
        assert_eq!(self.store.get(key).as_ref(), self.model.get(&key));
    }

    #[rule]
    fn delete(&mut self, #[strategy(select(self.keys.clone()))] key: u16) {
        self.store.pending.insert(key, None);
        self.model.remove(&key);
    }

    #[rule]
    fn flush(&mut self) -> io::Result<()> {
        self.store.flush()
    }
}

pub fn case() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store { folder: folder.path().to_owned(), pending: BTreeMap::new() };
    stateful::run(StoreTest { store, model: BTreeMap::new(), keys: Vec::new() });
}

#[test]
fn a_deleted_key_comes_back_after_five_steps() {
    let shortest = "put(key = 0, value = []); flush(); delete(key = 0); flush(); get(key = 0)";
    crate::assert_shortest(case, &[shortest]);
}
