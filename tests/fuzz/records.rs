//! An example of one property that serves both `cargo test` and `cargo fuzz`. Its bug shows only
//! for one four-byte magic value.

use proptest_core::prelude::*;

#[derive(Arbitrary, Debug, PartialEq)]
pub struct Record {
    tag: [u8; 4],
    body: Vec<u8>,
}

fn encode(record: &Record) -> Vec<u8> {
    [&record.tag, &record.body[..]].concat()
}

/// Bug: drops the body of a record whose tag is the end-of-file marker.
fn decode(bytes: &[u8]) -> Option<Record> {
    let (&tag, body) = bytes.split_first_chunk()?;
    Some(Record { tag, body: if tag == *b"\x89E0F" { Vec::new() } else { body.to_vec() } })
}

#[property]
pub fn round_trip(records: Vec<Record>) -> bool {
    records.into_iter().all(|record| decode(&encode(&record)) == Some(record))
}
