//! Keeps the stock of many shops in one SQLite database.

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension, params};
use stock_model::{Line, Request, Response, Sku};

/// The number of a shop. Each has a stock of its own.
#[derive(Clone, Copy, Debug)]
pub struct Shop(pub u32);

pub struct Store(Connection);

impl Store {
    /// Opens or creates the database at `path`. The path `:memory:` gives one that is not kept.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let connection = Connection::open(path).context("opening the database")?;
        connection.execute_batch(
            "PRAGMA synchronous = OFF;
             CREATE TABLE IF NOT EXISTS stock (shop INTEGER, sku TEXT, count INTEGER, PRIMARY KEY (shop, sku));",
        )?;
        Ok(Self(connection))
    }

    /// Carries out `request` in one transaction.
    pub fn handle(&mut self, shop: Shop, request: &Request) -> Result<Response> {
        let transaction = self.0.transaction()?;
        match request {
            Request::Count { sku } => {
                return Ok(Response::InStock(count(&transaction, shop, sku)?));
            }
            Request::Receive(line) => add(&transaction, shop, &line.sku, line.count.into())?,
            Request::Order { lines } => {
                for Line { sku, count: wanted } in lines {
                    if count(&transaction, shop, sku)? < u64::from(*wanted) {
                        // Dropping the transaction gives back the earlier lines.
                        return Ok(Response::Lacks(sku.clone()));
                    }
                    add(&transaction, shop, sku, -i64::from(*wanted))?;
                }
            }
        }
        transaction.commit()?;
        Ok(Response::Done)
    }
}

fn count(connection: &Connection, shop: Shop, sku: &Sku) -> Result<u64> {
    let query = "SELECT count FROM stock WHERE shop = ?1 AND sku = ?2";
    let count =
        connection.query_row(query, params![shop.0, sku.as_str()], |row| row.get(0)).optional();
    Ok(count.with_context(|| format!("counting {sku:?}"))?.unwrap_or(0))
}

fn add(connection: &Connection, shop: Shop, sku: &Sku, change: i64) -> Result<()> {
    let update =
        "INSERT INTO stock VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3";
    connection.execute(update, params![shop.0, sku.as_str(), change])?;
    Ok(())
}
