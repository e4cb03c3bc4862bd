//! forall's strategies for the problems on which it is compared with other libraries.

use std::array;

use proptest_core::prelude::*;

use super::challenge::*;
use super::{Row, calculator, heap};

/// Rows for the fifteen problems of the comparison with other libraries.
pub fn compared() -> Vec<Row> {
    let small_sum = |_| any::<Vec<i16>>().prop_filter("a small sum", |list| has_small_sum(list));
    let positives = || (1..=i32::MAX, 1..=i32::MAX);
    let indices = vec(0..=10usize, ..).prop_filter("valid indices", |list| indexes_itself(list));
    let with_index = from_fn(|source| {
        let list = source.draw(&vec(any::<i32>(), 1..))?;
        let index = source.draw(&(0..list.len()))?;
        Ok((list, index))
    });
    let interval = || {
        from_fn(|source| {
            let start = source.draw(&(0..1000))?;
            Ok(start..source.draw(&(start + 1..=1000))?)
        })
    };
    vec![
        bound5().over(array::from_fn::<_, 5, _>(small_sum)),
        large_union_list().over(any::<Vec<Vec<i32>>>()),
        reverse().over(any::<Vec<i32>>()),
        calculator::problem().over(calculator::layered(calculator::DEPTH)),
        length_list().over((1..=100usize).prop_flat_map(|length| vec(0..=1000, length))),
        difference_zero().over(positives()),
        difference_small().over(positives()),
        difference_one().over(positives()),
        heap::problem().over(heap::flat_mapped(i32::MIN, heap::DEPTH)),
        coupling().over(indices),
        deletion().over(with_index),
        distinct().over(any::<Vec<i32>>()),
        nested_lists().over(any::<Vec<Vec<()>>>()),
        reverse_concat().over(any::<(Vec<i32>, Vec<i32>)>()),
        intervals().over((interval(), interval())),
    ]
}

/// Rows for the two recursive problems, with strategies in each of the styles that the comparison
/// does not use.
pub fn variants() -> Vec<Row> {
    calculator::variants().into_iter().chain(heap::variants()).collect()
}
