//! Checks the real SQLite store against the reference model.

use anyhow::{Result, ensure};
use proptest_core::prelude::*;
use proptest_core::stateful;
use stock_model::Request;
use stock_model::testing::{self, Shelves};
use stock_store::{Shop, Store};
use tempfile::NamedTempFile;

/// A store with two shops, and what each should hold.
struct StoreTest {
    file: NamedTempFile,
    store: Store,
    shelves: [Shelves; 2],
}

impl StoreTest {
    /// Makes an empty database, and first runs the SQL `prelude` on it.
    fn new(prelude: &str) -> Result<Self> {
        let file = NamedTempFile::new()?;
        rusqlite::Connection::open(&file)?.execute_batch(prelude)?;
        Ok(Self { store: Store::open(&file)?, file, shelves: Default::default() })
    }
}

#[state_machine]
impl StoreTest {
    #[rule(weight = 8)]
    fn handle(
        &mut self,
        #[strategy(0..2)] shop: u32,
        #[strategy(testing::request())] request: Request,
    ) -> Result<()> {
        let response = self.store.handle(Shop(shop), &request)?;
        let expected = self.shelves[shop as usize].handle(&request);
        ensure!(response == expected, "the store said {response:?}, and the model {expected:?}");
        Ok(())
    }

    #[rule]
    fn restart(&mut self) -> Result<()> {
        self.store = Store::open(&self.file)?;
        Ok(())
    }
}

#[property(cases = 100)]
fn the_store_answers_as_the_model_does() -> Result<()> {
    stateful::run(StoreTest::new("")?);
    Ok(())
}

/// In SQLite, a column of the type `STRING` holds numbers where it can, so the products `1` and `01` become one.
#[test]
fn a_mistake_in_the_schema_is_found() {
    let schema = "PRAGMA synchronous = OFF;
                  CREATE TABLE stock (shop INTEGER, sku STRING, count INTEGER, PRIMARY KEY (shop, sku))";
    let report = Runner::new().seed(1).run(|| stateful::run(StoreTest::new(schema).unwrap()));
    let steps = report.failure().unwrap().shrunk();
    assert!(
        steps.len() == 2 && steps.iter().any(|step| step.value().contains("\"01\"")),
        "{report}"
    );
}
