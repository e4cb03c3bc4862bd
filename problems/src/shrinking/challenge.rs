//! The flat problems of the comparison with other libraries. All but the last two restate
//! problems of the public Shrinking Challenge (jlink/shrinking-challenge).

use std::collections::BTreeSet;
use std::ops::Range;

use super::Problem;

/// The filter on each list of [`bound5`].
pub fn has_small_sum(list: &[i16]) -> bool {
    wrapping_sum(list) < 256
}

/// Five lists, each with a small sum, whose total overflows.
pub fn bound5() -> Problem<[Vec<i16>; 5]> {
    let minimum = [vec![], vec![], vec![], vec![-1], vec![i16::MIN]];
    Problem::new("bound5", minimum, |lists| wrapping_sum(&lists.concat()) >= 5 * 256)
        .ties(|lists| matches!(lists.concat()[..], [-1, i16::MIN] | [i16::MIN, -1]))
}

/// Lists with more than four distinct values among them.
pub fn large_union_list() -> Problem<Vec<Vec<i32>>> {
    let minimum = vec![vec![0, 1, -1, 2, -2]];
    Problem::new("large union list", minimum, |lists| distinct_values(&lists.concat()) > 4)
        .ties(|lists| lists.len() == 1 && is_run_through_zero(&lists[0], 5))
}

/// A list that is not a palindrome.
pub fn reverse() -> Problem<Vec<i32>> {
    Problem::new("reverse", vec![0, 1], |list| *list != reversed(list))
        .ties(|list| is_run_through_zero(list, 2))
}

/// A length in `1..=100`, then that many of `0..=1000`, one of them large.
pub fn length_list() -> Problem<Vec<i32>> {
    Problem::new("length list", vec![900], |list| list.iter().any(|&x| x >= 900))
}

/// Two positive numbers that are equal.
pub fn difference_zero() -> Problem<(i32, i32)> {
    Problem::new("difference, zero", (10, 10), |&(a, b)| a >= 10 && a == b)
}

/// Two positive numbers that are close.
pub fn difference_small() -> Problem<(i32, i32)> {
    Problem::new("difference, small", (10, 6), |&(a, b)| {
        a >= 10 && (1..=4).contains(&a.abs_diff(b))
    })
}

/// Two positive numbers that are neighbours.
pub fn difference_one() -> Problem<(i32, i32)> {
    Problem::new("difference, one", (10, 9), |&(a, b)| a >= 10 && a.abs_diff(b) == 1)
}

/// The filter on the list of [`coupling`].
pub fn indexes_itself(list: &[usize]) -> bool {
    list.iter().all(|&index| index < list.len())
}

/// A list of `0..=10`, all valid indices, in which two elements point at each other.
pub fn coupling() -> Problem<Vec<usize>> {
    Problem::new("coupling", vec![1, 0], |list| {
        list.iter().enumerate().any(|(i, &j)| i != j && list[j] == i)
    })
}

/// A list, and the index of an element that occurs in it twice.
pub fn deletion() -> Problem<(Vec<i32>, usize)> {
    Problem::new("deletion", (vec![0, 0], 0), |(list, index)| {
        list.iter().filter(|&&x| x == list[*index]).count() > 1
    })
    .ties(|(list, _)| *list == [0, 0])
}

/// A list with three distinct values.
pub fn distinct() -> Problem<Vec<i32>> {
    Problem::new("distinct", vec![0, 1, -1], |list| distinct_values(list) >= 3)
        .ties(|list| is_run_through_zero(list, 3))
}

/// Lists with more than ten elements among them.
pub fn nested_lists() -> Problem<Vec<Vec<()>>> {
    Problem::new("nested lists", vec![vec![(); 11]], |lists| {
        lists.iter().map(Vec::len).sum::<usize>() > 10
    })
}

/// Two lists that show that reversing does not distribute over concatenation.
pub fn reverse_concat() -> Problem<(Vec<i32>, Vec<i32>)> {
    Problem::new("reverse concat", (vec![0], vec![1]), |(xs, ys)| {
        reversed(&[&xs[..], ys].concat()) != [reversed(xs), reversed(ys)].concat()
    })
    .ties(|(xs, ys)| is_run_through_zero(&[&xs[..], ys].concat(), 2))
}

/// Two intervals within `0..1000`, one of which ends where the other starts.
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

/// Whether `list` is `length` consecutive integers, in any order, with zero among them:
/// no distinct values can then move towards zero without changing sign.
fn is_run_through_zero(list: &[i32], length: usize) -> bool {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    let consecutive = sorted.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
    list.len() == length && list.contains(&0) && consecutive
}
