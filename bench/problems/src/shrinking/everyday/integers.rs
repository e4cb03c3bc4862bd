//! Shrinking problems on integers that are related by arithmetic, or restricted by a filter.

use std::collections::BTreeSet;

use proptest_core::prelude::*;

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![
        Problem::new("integer, remainder", 107, |&x| x > 100 && x % 17 == 5).over(any::<u32>()),
        Problem::new("integer, bit flags", (1 << 20) + 0b11, |x: &u64| {
            x & (1 << 20) != 0 && x.count_ones() >= 3
        })
        .over(any::<u64>()),
        // No smaller first number works, since 5 * 999 is still too small.
        Problem::new("integer, product", (6, 834), |(a, b)| a * b >= 5000).over((0..1000, 0..1000)),
        Problem::new("integer, overflow", (1, i32::MAX), |&(a, b): &(i32, i32)| {
            a.checked_add(b).is_none()
        })
        .over(any::<(i32, i32)>()),
        Problem::new("integer, sum of bytes", vec![236, 255, 255, 255], |list| total(list) > 1000)
            .over(any::<Vec<u8>>()),
        Problem::new("filter, odd", 1001, |&x| x > 1000)
            .over(any::<u32>().prop_filter("odd", |x| x % 2 == 1)),
        Problem::new("filter, multiple of seven", 504, |&x| x >= 500)
            .over((0..100_000).prop_filter("a multiple of seven", |x| x % 7 == 0)),
        no_repeats(),
        assumed_ascending(),
    ]
}

fn total(bytes: &[u8]) -> u32 {
    bytes.iter().copied().map(u32::from).sum()
}

fn no_repeats() -> Row {
    let lists = vec(0..100u8, 0..=8)
        .prop_filter("no repeats", |list| BTreeSet::from_iter(list).len() == list.len());
    Problem::new("filter, no repeats", vec![51, 99], |list| total(list) >= 150).over(lists)
}

fn assumed_ascending() -> Row {
    Problem::new("assume, ascending", [0, 1, 10], |&[low, _, high]: &[i32; 3]| {
        low.abs_diff(high) >= 10
    })
    .driven_by(|run, body| {
        run.check(any::<[i32; 3]>(), |[low, middle, high]| {
            assume!(low < middle && middle < high);
            body([low, middle, high])
        });
    })
}
