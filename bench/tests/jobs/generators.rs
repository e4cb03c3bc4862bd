//! One job for each way of making inputs from something other than a type's own strategy.

use std::hint::black_box;
use std::io::{BufReader, Read};

use proptest_core::bridges::from_serde;
use proptest_core::prelude::*;
use proptest_core::string::abnf;
use proptest_core::{io, laws};

use crate::SIZE;

#[derive(Debug, serde::Deserialize)]
#[serde(tag = "kind")]
#[expect(dead_code, reason = "it is only generated")]
enum Event {
    Login { user: String, attempts: Option<u8> },
    Purchase { cents: u64, items: Vec<u16> },
}

#[property(seed = 1, cases = 20)]
fn serde(#[strategy(vec(from_serde(), *SIZE))] events: Vec<Event>) {
    black_box(events);
}

/// A grammar of query strings with as many pairs as the size.
fn queries() -> impl Strategy<Value = String> {
    let pair = r#"pair = 1*8ALPHA "=" (1*DIGIT / "%" 2HEXDIG)"#;
    abnf(format!("query = {}(pair \"&\")\n{pair}", *SIZE), "query")
}

#[property(seed = 1, cases = 20)]
fn grammar(#[strategy(queries())] query: String) {
    black_box(query);
}

#[property(seed = 1, should_fail)]
fn failing_grammar(#[strategy(queries())] query: String) -> bool {
    !query.contains("=%")
}

#[property(seed = 1, cases = 100)]
fn faults(#[strategy(io::faults().within(*SIZE))] faults: io::Faults) -> bool {
    let data = std::vec![7; *SIZE];
    BufReader::new(faults.reader(&data[..])).bytes().count() == data.len()
}

#[property(seed = 1, cases = 20)]
fn reader_law() {
    laws::chunk_independent(vec(any(), *SIZE), |reader| std::io::read_to_string(reader).ok());
}
