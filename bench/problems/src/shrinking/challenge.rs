//! The non-recursive problems on which forall is compared with other libraries. All but the last
//! two restate problems of the public Shrinking Challenge (jlink/shrinking-challenge).

use std::collections::BTreeSet;
use std::ops::Range;

use super::Problem;

/// The filter that each list of the [`bound5`] problem must pass.
pub fn has_small_sum(list: &[i16]) -> bool {
    wrapping_sum(list) < 256
}

/// Fails for five lists that each have a small sum, but whose total is large through overflow.
pub fn bound5() -> Problem<[Vec<i16>; 5]> {
    let minimum = [vec![], vec![], vec![], vec![-1], vec![i16::MIN]];
    Problem::new("bound5", minimum, |lists| wrapping_sum(&lists.concat()) >= 5 * 256)
        .ties(|lists| matches!(lists.concat()[..], [-1, i16::MIN] | [i16::MIN, -1]))
}

/// Fails for a list of lists that holds more than four distinct values.
pub fn large_union_list() -> Problem<Vec<Vec<i32>>> {
    let minimum = vec![vec![0, 1, -1, 2, -2]];
    Problem::new("large union list", minimum, |lists| distinct_values(&lists.concat()) > 4)
        .ties(|lists| lists.len() == 1 && is_run_through_zero(&lists[0], 5))
}

/// Fails for a list that is not a palindrome.
pub fn reverse() -> Problem<Vec<i32>> {
    Problem::new("reverse", vec![0, 1], |list| *list != reversed(list))
        .ties(|list| is_run_through_zero(list, 2))
}

/// Fails for a list with an element of at least 900. The input is a length in `1..=100`, and then
/// that many of `0..=1000`.
pub fn length_list() -> Problem<Vec<i32>> {
    Problem::new("length list", vec![900], |list| list.iter().any(|&x| x >= 900))
}

/// Fails for two equal numbers of at least 10.
pub fn difference_zero() -> Problem<(i32, i32)> {
    Problem::new("difference, zero", (10, 10), |&(a, b)| a >= 10 && a == b)
}

/// Fails for a number of at least 10 and a positive number that differs from it by 1 to 4.
pub fn difference_small() -> Problem<(i32, i32)> {
    Problem::new("difference, small", (10, 6), |&(a, b)| {
        a >= 10 && (1..=4).contains(&a.abs_diff(b))
    })
}

/// Fails for a number of at least 10 and a number that differs from it by 1.
pub fn difference_one() -> Problem<(i32, i32)> {
    Problem::new("difference, one", (10, 9), |&(a, b)| a >= 10 && a.abs_diff(b) == 1)
}

/// The filter that the list of the [`coupling`] problem must pass: each element is an index into
/// the list.
pub fn indexes_itself(list: &[usize]) -> bool {
    list.iter().all(|&index| index < list.len())
}

/// Fails for a list of indices into itself in which two elements point at each other. The elements
/// are in `0..=10`.
pub fn coupling() -> Problem<Vec<usize>> {
    Problem::new("coupling", vec![1, 0], |list| {
        list.iter().enumerate().any(|(i, &j)| i != j && list[j] == i)
    })
}

/// Fails for a list and an index whose element occurs in the list more than once.
pub fn deletion() -> Problem<(Vec<i32>, usize)> {
    Problem::new("deletion", (vec![0, 0], 0), |(list, index)| {
        list.iter().filter(|&&x| x == list[*index]).count() > 1
    })
    .ties(|(list, _)| *list == [0, 0])
}

/// Fails for a list with at least three distinct values.
pub fn distinct() -> Problem<Vec<i32>> {
    Problem::new("distinct", vec![0, 1, -1], |list| distinct_values(list) >= 3)
        .ties(|list| is_run_through_zero(list, 3))
}

/// Fails for a list of lists that holds more than ten elements in all.
pub fn nested_lists() -> Problem<Vec<Vec<()>>> {
    Problem::new("nested lists", vec![vec![(); 11]], |lists| {
        lists.iter().map(Vec::len).sum::<usize>() > 10
    })
}

/// Fails for two lists whose reversed concatenation differs from the concatenation of their
/// reversals.
pub fn reverse_concat() -> Problem<(Vec<i32>, Vec<i32>)> {
    Problem::new("reverse concat", (vec![0], vec![1]), |(xs, ys)| {
        reversed(&[&xs[..], ys].concat()) != [reversed(xs), reversed(ys)].concat()
    })
    .ties(|(xs, ys)| is_run_through_zero(&[&xs[..], ys].concat(), 2))
}

/// Fails for two intervals within `0..1000` of which one ends where the other starts.
pub fn intervals() -> Problem<(Range<i32>, Range<i32>)> {
    Problem::new("intervals", (0..1, 1..2), |(a, b)| a.end == b.start || b.end == a.start)
        .ties(|pair| *pair == (1..2, 0..1))
}

fn wrapping_sum(list: &[i16]) -> i16 {
    list.iter().fold(0, |sum, &x| sum.wrapping_add(x))
}

fn reversed(list: &[i32]) -> Vec<i32> {
    list.iter().rev().copied().collect()
}

fn distinct_values(list: &[i32]) -> usize {
    BTreeSet::from_iter(list).len()
}

/// Whether `list` consists of `length` consecutive integers, in any order, that include zero. None
/// of those distinct values can then move towards zero without changing its sign.
fn is_run_through_zero(list: &[i32], length: usize) -> bool {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    let consecutive = sorted.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
    list.len() == length && list.contains(&0) && consecutive
}
