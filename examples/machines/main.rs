//! Bugs that take a history of calls to show, each found and cut down to its shortest trace.

mod jugs;
mod lru;
mod ring;
mod store;

use proptest_core::prelude::*;

fn main() {
    let cases: [(_, fn()); 4] = [
        ("A ring buffer that miscounts once it wraps", ring::case),
        ("An LRU cache in which a read is no use", lru::case),
        ("A store on disk that forgets to write deletions", store::case),
        ("Jugs of 3 and 5 litres never hold 4", jugs::case),
    ];
    for (title, case) in cases {
        println!("# {title}\n\n{}\n", Runner::new().run(case));
    }
}

/// Asserts that at least 95 of 100 seeds end on a trace that is one of `shortest`.
#[cfg(test)]
fn assert_shortest(case: fn(), shortest: &[&str]) {
    let traces = (0..100).map(|seed| {
        let report = Runner::new().seed(seed).run(case);
        let shrunk = report.failure().map_or(&[][..], |failure| failure.shrunk());
        shrunk.iter().map(|binding| binding.value()).collect::<Vec<_>>().join("; ")
    });
    let others: Vec<_> = traces.filter(|trace| !shortest.contains(&trace.as_str())).collect();
    println!("{} of 100 seeds end on the shortest trace", 100 - others.len());
    assert!(others.len() <= 5, "{others:#?}");
}
