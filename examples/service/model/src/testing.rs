//! The strategies and the reference model that the tests of all crates share.

use std::collections::BTreeMap;

use proptest_core::bridges::from_serde;
use proptest_core::prelude::*;

use crate::{Line, Request, Response, Sku};

/// Mostly one of a few codes, so that requests meet the same product. Two of them differ only in case, and two are the
/// same number, which a database might each take for one key.
pub fn sku() -> impl Strategy<Value = Sku> {
    let usual = select(["a", "A", "1", "01"]).prop_map(|code| Sku(code.to_owned()));
    one_of![7 => usual, 1 => from_serde()]
}

/// Mostly small counts, so that orders can be met.
pub fn line() -> impl Strategy<Value = Line> {
    (sku(), one_of![7 => 0..10u32, 1 => any()]).prop_map(|(sku, count)| Line { sku, count })
}

pub fn request() -> impl Strategy<Value = Request> {
    one_of![
        line().prop_map(Request::Receive),
        vec(line(), 0..4).prop_map(|lines| Request::Order { lines }),
        sku().prop_map(|sku| Request::Count { sku }),
    ]
}

/// What one shop should answer. It shares no code with the store, or a mistake in that code would go unnoticed.
#[derive(Default)]
pub struct Shelves(BTreeMap<Sku, u64>);

impl Shelves {
    pub fn handle(&mut self, request: &Request) -> Response {
        match request {
            Request::Receive(line) => {
                *self.0.entry(line.sku.clone()).or_default() += u64::from(line.count)
            }
            Request::Count { sku } => {
                return Response::InStock(self.0.get(sku).copied().unwrap_or(0));
            }
            Request::Order { lines } => {
                let mut after = self.0.clone();
                for line in lines {
                    let stock = after.entry(line.sku.clone()).or_default();
                    match stock.checked_sub(line.count.into()) {
                        Some(rest) => *stock = rest,
                        None => return Response::Lacks(line.sku.clone()),
                    }
                }
                self.0 = after;
            }
        }
        Response::Done
    }
}
