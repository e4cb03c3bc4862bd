//! Checks that huge failing lists shrink to the minimum, at a cost in proportion to their length.

use forall_problems::scale::{Progress, Scale, Shape};

fn shrink_to_minimum(shape: Shape, limit: usize, seed: u64) -> Progress {
    let end = Scale { shape, limit }.measure(seed).expect("a long list fails");
    assert!(end.minimal, "{shape:?} of {limit}, seed {seed}: {end:?}");
    end
}

/// The number of elements passed to the body during shrinking, for each element of the first
/// failing list, over three seeds.
fn cost(shape: Shape, limit: usize) -> f64 {
    let ends = [0, 1, 2].map(|seed| shrink_to_minimum(shape, limit, seed));
    let elements: usize = ends.iter().map(|end| end.elements).sum();
    elements as f64 / ends.iter().map(|end| end.first_length).sum::<usize>() as f64
}

#[test]
fn ten_times_the_length_costs_at_most_fifteen_times_as_much() {
    let [short, long] = [10_000, 100_000].map(|limit| cost(Shape::Counted, limit));
    // A cost below 1 is less than one run on the first failure, and says nothing about scaling.
    assert!(
        long <= short.max(1.0) * 1.5,
        "the cost of an element goes from {short:.1} to {long:.1}"
    );
}

#[test]
fn a_list_that_must_stay_long_reaches_the_minimum() {
    shrink_to_minimum(Shape::Bounded, 10_000, 0);
}

#[test]
fn rare_elements_are_picked_out_of_a_long_list() {
    shrink_to_minimum(Shape::Rare, 100_000, 0);
}
