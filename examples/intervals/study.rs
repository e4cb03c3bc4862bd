//! Compares how three test suites, each with the same number of cases, detect three planted faults.
//!
//! The first two suites check the same property, that overlapping spans have a part in common, but
//! generate different inputs. The third has the inputs of the second, and stronger properties.

use std::ops::Range;

use proptest_core::Report;
use proptest_core::prelude::*;

const CASES: u64 = 100;
const SEEDS: u64 = 20;
const DAY: u32 = 24 * 60;

/// A span of time, in minutes from the start of a day.
type Span = Range<u32>;
type Overlaps = fn(&Span, &Span) -> bool;

const CORRECT: Overlaps = |a, b| a.start < b.end && b.start < a.end;
const FAULTS: [(&str, Overlaps); 3] = [
    ("swapped ends", |a, b| a.start < b.start && b.end < a.end),
    ("a closed interval", |a, b| a.start <= b.end && b.start <= a.end),
    ("hours for minutes", |a, b| {
        a.start / 60 < b.end.div_ceil(60) && b.start / 60 < a.end.div_ceil(60)
    }),
];

#[derive(Clone, Copy)]
enum Suite {
    Uniform,
    Biased,
    Oracle,
}

const SUITES: [(&str, Suite); 3] = [
    ("uniform inputs", Suite::Uniform),
    ("inputs biased to touching and nested pairs", Suite::Biased),
    ("the oracle, symmetry and translation", Suite::Oracle),
];

/// Generates a span whose ends are uniformly distributed. A range strategy would favour its bounds,
/// whereas `select` makes every minute equally likely, though some cases repeat one.
fn uniform() -> impl Strategy<Value = Span> {
    let minute = || select(Vec::from_iter(0..=DAY));
    (minute(), minute())
        .prop_filter_map("not empty", |(start, end)| (start < end).then_some(start..end))
}

/// Generates pairs of spans that touch, nest, cross or lie apart, by arranging four sorted minutes.
fn biased() -> impl Strategy<Value = (Span, Span)> {
    let cuts = collection::btree_set(0..=DAY, 4).prop_map(Vec::from_iter);
    let orders = select([
        [0, 1, 1, 2],
        [1, 2, 0, 1],
        [0, 3, 1, 2],
        [1, 2, 0, 3],
        [0, 2, 1, 3],
        [0, 1, 2, 3],
    ]);
    (orders, cuts).prop_map(|([a, b, c, d], cuts)| (cuts[a]..cuts[b], cuts[c]..cuts[d]))
}

fn classify(a: &Span, b: &Span) {
    let gap_start = a.end.min(b.end);
    let gap_end = a.start.max(b.start);
    let is_nested = a.start <= b.start && b.end <= a.end || b.start <= a.start && a.end <= b.end;
    classify!(gap_start < gap_end, "apart");
    classify!(gap_start == gap_end, "touching");
    classify!(gap_start > gap_end && !is_nested, "crossing");
    classify!(is_nested, "nested");
}

fn run(suite: Suite, overlaps: Overlaps, seed: u64) -> Report {
    let pairs = match suite {
        Suite::Uniform => (uniform(), uniform()).boxed(),
        Suite::Biased | Suite::Oracle => biased().boxed(),
    };
    Runner::new().cases(CASES).seed(seed).check(pairs, |(a, b)| {
        classify(&a, &b);
        let found = overlaps(&a, &b);
        let Suite::Oracle = suite else {
            return !found || a.end.min(b.end) > a.start.max(b.start);
        };
        let by = draw(0..DAY);
        let later = |span: &Span| span.start + by..span.end + by;
        found == a.clone().any(|minute| b.contains(&minute))
            && found == overlaps(&b, &a)
            && found == overlaps(&later(&a), &later(&b))
    })
}

/// Returns the shrunk counterexample of each seed with which `suite` detects `fault`.
fn counterexamples(suite: Suite, fault: Overlaps) -> Vec<String> {
    let shrunk = |seed| Some(run(suite, fault, seed).failure()?.shrunk()[0].value().to_owned());
    (0..SEEDS).filter_map(shrunk).collect()
}

/// Returns the largest number in the text of a counterexample.
fn size(pair: &str) -> u32 {
    pair.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .max()
        .unwrap_or(0)
}

pub fn print() {
    for (name, suite) in SUITES {
        println!("# A suite of {name}\n\n{}\n", run(suite, CORRECT, 0));
        for (fault, overlaps) in FAULTS {
            let mut found = counterexamples(suite, overlaps);
            found.sort_by_key(|pair| size(pair));
            print!("{fault:>20}: caught by {:>2} of {SEEDS} seeds", found.len());
            match found.get(found.len() / 2) {
                Some(pair) => println!("; median size {}, as in {pair}", size(pair)),
                None => println!(),
            }
        }
        println!();
    }
}

#[test]
fn better_inputs_and_stronger_relations_each_catch_more() {
    let caught = SUITES.map(|(_, suite)| {
        assert_eq!(run(suite, CORRECT, 0).cases(), CASES);
        FAULTS.map(|(_, fault)| counterexamples(suite, fault).len())
    });
    let [uniform, biased, oracle] = caught;
    assert!(uniform[0] == 0 && uniform[1] < 15, "{caught:?}");
    assert_eq!((biased, oracle), ([0, 20, 20], [20, 20, 20]));
}
