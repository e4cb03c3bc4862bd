//! State machine tests. Each bug shows only after a sequence of calls, which forall finds and
//! shrinks to the shortest such trace.

mod jugs;
mod lru;
mod ring;
mod store;

use proptest_core::prelude::*;

fn main() {
    let cases: [(_, fn()); 4] = [
        ("A ring buffer that miscounts once it wraps", ring::case),
        ("An LRU cache in which a read is no use", lru::case),
        ("A store on disk that forgets some deletions", store::case),
        ("Jugs of 3 and 5 litres never hold 4", jugs::case),
    ];
    for (title, case) in cases {
        println!("# {title}\n\n{}\n", Runner::new().run(case));
    }
}

/// Runs each machine with `seeds` seeds, and asserts that at least 95% of them shrink to a shortest
/// trace. Returns the total number of test cases that were run.
#[cfg(test)]
fn assert_shortest(seeds: usize) -> usize {
    let mut runs = 0;
    let machines: [(_, fn(), _); 4] = [
        ("ring", ring::case, ring::SHORTEST),
        ("lru", lru::case, lru::SHORTEST),
        ("store", store::case, store::SHORTEST),
        ("jugs", jugs::case, jugs::SHORTEST),
    ];
    for (name, case, shortest) in machines {
        let traces = (0..seeds as u64).map(|seed| {
            let report = Runner::new().seed(seed).run(|| {
                runs += 1;
                case();
            });
            let shrunk = report.failure().map_or(&[][..], |failure| failure.shrunk());
            shrunk.iter().map(|binding| binding.value()).collect::<Vec<_>>().join("; ")
        });
        let others: Vec<_> = traces.filter(|trace| !shortest.contains(&trace.as_str())).collect();
        println!("{name}: {} of {seeds} seeds end on a shortest trace", seeds - others.len());
        assert!(others.len() <= seeds / 20, "{others:#?}");
    }
    runs
}

#[test]
fn each_failure_shrinks_to_its_shortest_trace() {
    let runs = assert_shortest(5);
    assert!(runs <= 29_000, "finding and shrinking them took {runs} runs");
}

#[test]
#[ignore = "takes a minute"]
fn so_it_does_on_95_of_100_seeds() {
    assert_shortest(100);
}
