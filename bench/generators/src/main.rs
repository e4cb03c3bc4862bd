//! Times the generators for serde types, grammars, addresses and I/O faults, on small and on large values. It prints a
//! table for `docs/benchmarks.md`.

use std::hint::black_box;
use std::io::Read;
use std::time::{Duration, Instant};

use proptest_core::bridges::from_serde;
use proptest_core::io::Faults;
use proptest_core::prelude::*;
use proptest_core::string::{abnf, email, hostname, url};
use serde::Deserialize;

/// Each row is the median of this many runs, with different seeds.
const RUNS: u64 = 5;
const JSON: &str = include_str!("../grammars/json.abnf");
const URI: &str = include_str!("../grammars/uri.abnf");

#[derive(Debug, Arbitrary, Deserialize)]
#[expect(dead_code, reason = "only generated")]
struct Line {
    product: u64,
    count: u16,
    is_gift: bool,
    discount: Option<u8>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type")]
#[expect(dead_code, reason = "only generated")]
enum Event {
    Added(Line),
    Batch { events: Vec<Event> },
}

/// Prints the time of the first case of `strategy`, which includes any set-up, and the time of a case in a whole run.
fn row<S: Strategy>(name: &str, cases: u64, strategy: impl Fn() -> S, body: impl Fn(S::Value)) {
    let run = |seed, cases| {
        let start = Instant::now();
        let report = Runner::new().seed(seed).cases(cases).run(|| body(draw(strategy())));
        report.assert_passed();
        start.elapsed() / report.cases() as u32
    };
    let first = run(0, 1);
    let mut times: Vec<Duration> = (1..=RUNS).map(|seed| run(seed, cases)).collect();
    times.sort();
    println!("| {name} | {first:.1?} | {:.1?} |", times[times.len() / 2]);
}

fn consume<T>(value: T) {
    black_box(value);
}

fn read(len: usize) -> impl Fn(Faults) {
    let data = vec![0; len];
    move |faults| consume(faults.reader(&data[..]).read_to_end(&mut Vec::new()))
}

fn main() {
    println!("| Value | First case | Each case |\n|---|---:|---:|");
    row("a struct of four fields, by `derive(Arbitrary)`", 256, any::<Line>, consume);
    row("the same by `from_serde`", 256, from_serde::<Line>, consume);
    row("1,000 of them, by `derive(Arbitrary)`", 16, || vec(any::<Line>(), 1000), consume);
    row("the same by `from_serde`", 16, || vec(from_serde::<Line>(), 1000), consume);
    row("a recursive tagged enum of them, by `from_serde`", 256, from_serde::<Event>, consume);
    row("a URI, by `abnf`", 256, || abnf(URI, "URI"), consume);
    row("JSON, by `abnf`", 256, || abnf(JSON, "JSON-text"), consume);
    let long = format!("{JSON}\nlong = \"[\" 1000(number \",\") \"0]\"");
    row("a JSON array of 1,000 numbers, by `abnf`", 16, || abnf(&long, "long"), consume);
    row("`hostname`", 256, hostname, consume);
    row("`email`", 256, email, consume);
    row("`url`", 256, url, consume);
    row("1,000 of `url`", 16, || vec(url(), 1000), consume);
    row("`Faults`, and reading 100 bytes through them", 256, any::<Faults>, read(100));
    row("`Faults`, and reading 100,000 bytes through them", 64, any::<Faults>, read(100_000));
}
