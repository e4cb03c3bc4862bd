//! The code under test: an async store with transactions, which recovers from its log after a
//! crash.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::task::yield_now;

pub type Table = BTreeMap<u8, u8>;

#[derive(Clone, Copy, PartialEq)]
pub enum Bug {
    /// A commit checks for conflicts before it takes the lock.
    EarlyCheck,
    /// A cancelled commit leaves its first records in the log, and recovery treats them as part of
    /// the next commit.
    TornCommit,
}

pub enum Record {
    Begin,
    Put(u8, u8),
    Commit,
}

#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<Vec<Record>>>);

impl Disk {
    async fn append(&self, record: Record) {
        yield_now().await;
        self.0.lock().await.push(record);
    }
}

pub struct Store {
    disk: Disk,
    /// The committed data and its version, which counts the commits since recovery.
    table: Mutex<(Table, u32)>,
    bug: Option<Bug>,
}

pub struct Transaction {
    version: u32,
    pub writes: Table,
}

impl Store {
    pub async fn recover(disk: Disk, bug: Option<Bug>) -> Self {
        let mut table = Table::new();
        let mut open = Table::new();
        for record in disk.0.lock().await.iter() {
            match *record {
                Record::Begin if bug == Some(Bug::TornCommit) => {}
                Record::Begin => open.clear(),
                Record::Put(key, value) => drop(open.insert(key, value)),
                Record::Commit => table.append(&mut open),
            }
        }
        Self { disk, table: Mutex::new((table, 0)), bug }
    }

    pub async fn begin(&self) -> Transaction {
        Transaction { version: self.table.lock().await.1, writes: Table::new() }
    }

    /// Commits the transaction, and returns true. Returns false instead if another transaction has
    /// committed since this one began.
    pub async fn commit(&self, mut transaction: Transaction) -> bool {
        let early = self.table.lock().await.1;
        yield_now().await;
        let (table, version) = &mut *self.table.lock().await;
        if transaction.version != if self.bug == Some(Bug::EarlyCheck) { early } else { *version } {
            return false;
        }
        self.disk.append(Record::Begin).await;
        for (&key, &value) in &transaction.writes {
            self.disk.append(Record::Put(key, value)).await;
        }
        self.disk.append(Record::Commit).await;
        table.append(&mut transaction.writes);
        *version += 1;
        true
    }

    pub async fn table(&self) -> Table {
        self.table.lock().await.0.clone()
    }
}
