//! A state machine test of an async store, whose transactions race, are cancelled, and are
//! interrupted by crashes.

mod store;

use proptest_core::concurrent::{cancellable, interleave};
use proptest_core::prelude::*;
use proptest_core::stateful::{self, Bundle};
use store::{Bug, Disk, Store, Table, Transaction};

struct StoreTest {
    store: Store,
    disk: Disk,
    bug: Option<Bug>,
    transactions: Bundle<Transaction>,
    model: Table,
}

#[state_machine(max_steps = 40)]
impl StoreTest {
    async fn new(bug: Option<Bug>) -> Self {
        let disk = Disk::default();
        let store = Store::recover(disk.clone(), bug).await;
        Self { store, disk, bug, transactions: Bundle::default(), model: Table::new() }
    }

    #[rule(into = transactions, weight = 2)]
    async fn begin(&mut self) -> Transaction {
        self.store.begin().await
    }

    #[rule(weight = 2)]
    fn put(
        &mut self,
        #[from(transactions)] txn: &mut Transaction,
        #[strategy(0..4)] key: u8,
        value: u8,
    ) {
        txn.writes.insert(key, value);
    }

    /// Commits a transaction. The commit may be cancelled at any `.await`, as by a timeout.
    #[rule(weight = 2)]
    async fn commit(&mut self, #[from(transactions)] txn: Transaction) {
        let writes = txn.writes.clone();
        if cancellable(self.store.commit(txn)).await == Some(true) {
            self.model.extend(writes);
        }
    }

    /// Commits two transactions concurrently. At most one may succeed.
    #[rule]
    async fn race(
        &mut self,
        #[from(transactions)] a: Transaction,
        #[from(transactions)] b: Transaction,
    ) {
        let writes = [a.writes.clone(), b.writes.clone()];
        let wins = interleave([self.store.commit(a), self.store.commit(b)]).await;
        assert_ne!(wins, [true, true], "both won");
        for (writes, has_won) in writes.into_iter().zip(wins) {
            if has_won {
                self.model.extend(writes);
            }
        }
    }

    #[rule]
    async fn crash(&mut self) {
        self.transactions.clear();
        self.store = Store::recover(self.disk.clone(), self.bug).await;
    }

    #[invariant]
    async fn has_what_was_committed(&self) -> bool {
        self.store.table().await == self.model
    }
}

#[tokio::main(flavor = "current_thread")]
async fn case(bug: Option<Bug>) {
    stateful::run_async(StoreTest::new(bug).await).await;
}

fn main() {
    for bug in [Bug::EarlyCheck, Bug::TornCommit] {
        println!("{}\n", Runner::new().run(|| case(Some(bug))));
    }
}

#[property]
#[tokio::test]
async fn the_sound_store_keeps_what_was_committed() {
    stateful::run_async(StoreTest::new(None).await).await;
}

#[test]
fn each_bug_shrinks_to_its_shortest_trace() {
    for (bug, steps) in [(Bug::EarlyCheck, 3), (Bug::TornCommit, 6)] {
        for seed in 0..3 {
            let report = Runner::new().seed(seed).run(|| case(Some(bug)));
            let shrunk = report.failure().map_or(&[][..], |failure| failure.shrunk());
            assert_eq!(
                shrunk.iter().filter(|binding| binding.name().starts_with("step")).count(),
                steps,
                "{report}"
            );
        }
    }
}
