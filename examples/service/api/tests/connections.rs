//! Tests the whole service through its connections. One runtime and one running service serve all cases of all tests.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use proptest_core::io::{self, Faults};
use proptest_core::prelude::*;
use stock_api::Service;
use stock_model::testing::{Shelves, request};
use stock_model::{Request, Response};
use stock_store::{Shop, Store};
use tokio::runtime::Runtime;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
static SERVICE: LazyLock<Service> =
    LazyLock::new(|| Service::start(Store::open(":memory:").unwrap()));

/// Runs a case. Under `#[tokio::test]` each case has a runtime of its own, and `SERVICE` would die with the first.
fn shared<F: Future>(case: F) -> F::Output {
    RUNTIME.block_on(case)
}

/// A shop that no other case has used, so that no case sees what another has left in the store.
fn new_shop() -> Shop {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    Shop(NEXT.fetch_add(1, Ordering::Relaxed))
}

fn encode(requests: &[Request]) -> Result<String> {
    requests.iter().map(|request| Ok(serde_json::to_string(request)? + "\n")).collect()
}

fn decode(output: &[u8]) -> Result<Vec<Response>> {
    Ok(serde_json::Deserializer::from_slice(output).into_iter().collect::<Result<_, _>>()?)
}

#[property(executor = shared)]
async fn a_slow_connection_gets_the_answers_of_the_model(
    #[strategy(vec(request(), 0..12))] requests: Vec<Request>,
    incoming: Faults,
    outgoing: Faults,
) -> Result<()> {
    let input = encode(&requests)?;
    let mut output = Vec::new();
    SERVICE
        .serve(new_shop(), incoming.reader(input.as_bytes()), outgoing.writer(&mut output))
        .await?;

    let mut shelves = Shelves::default();
    assert_eq!(
        decode(&output)?,
        Vec::from_iter(requests.iter().map(|request| shelves.handle(request)))
    );
    Ok(())
}

#[property(executor = shared)]
async fn a_broken_connection_is_an_error(
    #[strategy(vec(request(), 0..12))] requests: Vec<Request>,
    #[strategy(io::faults().with_errors())] incoming: Faults,
    #[strategy(io::faults().with_errors())] outgoing: Faults,
) -> Result<bool> {
    let input = encode(&requests)?;
    let mut reader = incoming.reader(input.as_bytes());
    let mut writer = outgoing.writer(Vec::new());
    let result = SERVICE.serve(new_shop(), &mut reader, &mut writer).await;
    Ok(result.is_err() == (reader.has_failed() || writer.has_failed()))
}

#[property(executor = shared)]
async fn every_line_gets_one_answer(input: Vec<u8>) -> Result<()> {
    let mut output = Vec::new();
    SERVICE.serve(new_shop(), &input[..], &mut output).await?;
    assert_eq!(decode(&output)?.len(), input.split_inclusive(|&byte| byte == b'\n').count());
    Ok(())
}
