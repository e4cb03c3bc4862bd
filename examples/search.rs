//! Metamorphic testing. The right results of a product search are unknown, but adding a condition
//! must never add a result. A search that finds nothing obeys that rule too, so `cover!` demands
//! that some cases have results.

use proptest_core::prelude::*;
use proptest_core::{Report, laws};

#[derive(Arbitrary, Clone, Debug, PartialEq)]
struct Product {
    #[strategy(0..100)]
    price: u32,
    in_stock: bool,
}

#[derive(Arbitrary, Clone, Debug)]
enum Condition {
    InStock,
    AtMost(#[strategy(0..100)] u32),
    AtLeast(#[strategy(0..100)] u32),
}

impl Condition {
    fn admits(&self, product: &Product) -> bool {
        match *self {
            Self::InStock => product.in_stock,
            Self::AtMost(price) => product.price <= price,
            Self::AtLeast(price) => product.price >= price,
        }
    }
}

/// A search implementation: returns true if the product matches the query.
type Filter = fn(&[Condition], &Product) -> bool;

const CORRECT: Filter = |query, product| query.iter().all(|condition| condition.admits(product));
const ANY_CONDITION: Filter =
    |query, product| query.iter().any(|condition| condition.admits(product));
const FINDS_NOTHING: Filter = |_, _| false;

/// Checks that adding a condition to a query adds no result. At least `percent` percent of the
/// cases must still have results afterwards.
fn narrows(runner: &Runner, filter: Filter, percent: u8) -> Report {
    runner.run(|| {
        forall!(products: Vec<Product> => {
            laws::metamorphic(
                vec(any::<Condition>(), 1..4),
                |query| {
                    let query = query.clone();
                    any().prop_map(move |extra| [&query[..], &[extra]].concat())
                },
                |query| products.iter().filter(|product| filter(&query, product)).collect::<Vec<_>>(),
                |before, after| {
                    cover!(percent, !after.is_empty(), "has results");
                    after.iter().all(|product| before.contains(product))
                },
            );
        })
    })
}

fn main() {
    let runner = Runner::new();
    println!("# A correct search\n\n{}\n", narrows(&runner, CORRECT, 25));
    println!("# One that ORs its conditions\n\n{}\n", narrows(&runner, ANY_CONDITION, 0));
    println!("# One that finds nothing\n\n{}\n", narrows(&runner, FINDS_NOTHING, 0));
    println!(
        "# The same, when a quarter must have results\n\n{}",
        narrows(&runner, FINDS_NOTHING, 25)
    );
}

#[test]
fn the_relation_catches_an_or() {
    for seed in 0..20 {
        let runner = Runner::new().seed(seed);
        narrows(&runner, CORRECT, 25).assert_passed();
        let report = narrows(&runner, ANY_CONDITION, 0);
        let [products, query, _] = report.failure().unwrap().shrunk() else { panic!("{report}") };
        assert_eq!(products.value().matches("Product").count(), 1, "{report}");
        assert!(!query.value().contains(','), "{report}");
    }
}

#[test]
fn only_coverage_catches_an_empty_result() {
    let runner = Runner::new().seed(1);
    narrows(&runner, FINDS_NOTHING, 0).assert_passed();
    let report = narrows(&runner, FINDS_NOTHING, 25);
    assert_eq!(report.failure().unwrap().kind(), proptest_core::FailureKind::Uncovered);
}
