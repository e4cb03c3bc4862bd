//! Counts, as the rows of a bar chart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::report::results::Ratio;

/// How many rows a chart has, before values are counted together.
const ROWS: usize = 20;

pub type Counts<T> = BTreeMap<T, usize>;

pub struct Distribution {
    pub title: String,
    pub rows: Vec<(String, Ratio)>,
}

impl Distribution {
    /// Numbers come in their order, and anything else by how common it is.
    pub fn new(title: &str, counts: &Counts<String>, whole: usize) -> Self {
        let rows = numbers(counts).map_or_else(|| ranked(counts), |it| histogram(&it));
        let rows = rows.into_iter().map(|(name, part)| (name, Ratio { part, whole }));
        Self { title: title.to_owned(), rows: rows.collect() }
    }
}

struct Number<'a> {
    value: f64,
    text: &'a str,
    count: usize,
}

/// In order, if all are numbers.
fn numbers(counts: &Counts<String>) -> Option<Vec<Number<'_>>> {
    let numbers = counts.iter().map(|(text, &count)| {
        Some(Number { value: text.parse().ok().filter(|it: &f64| it.is_finite())?, text, count })
    });
    let mut numbers = numbers.collect::<Option<Vec<_>>>()?;
    numbers.sort_by(|a, b| a.value.total_cmp(&b.value));
    Some(numbers)
}

/// Too many numbers share bins of equal width, each named for the least and the most in it.
fn histogram(numbers: &[Number<'_>]) -> Vec<(String, usize)> {
    let [first, .., last] = numbers else {
        return numbers.chunks(1).map(row).collect();
    };
    // Divided first, since the distance between two floats can overflow.
    let share = |it: &Number<'_>| it.value / ROWS as f64;
    let width = share(last) - share(first);
    let bin = |it: &Number<'_>| {
        (((share(it) - share(first)) / width * ROWS as f64) as usize).min(ROWS - 1)
    };
    numbers.chunk_by(|a, b| numbers.len() > ROWS && bin(a) == bin(b)).map(row).collect()
}

fn row(bin: &[Number<'_>]) -> (String, usize) {
    let name = match bin {
        [least, .., most] => format!("{} to {}", least.text, most.text),
        one => one.iter().map(|it| it.text).collect(),
    };
    (name, bin.iter().map(|it| it.count).sum())
}

fn ranked(counts: &Counts<String>) -> Vec<(String, usize)> {
    let mut rows: Vec<_> = counts.clone().into_iter().collect();
    rows.sort_by_key(|&(_, count)| Reverse(count));
    let rest = rows.split_off(ROWS.min(rows.len()));
    if !rest.is_empty() {
        rows.push((format!("({} more)", rest.len()), rest.iter().map(|it| it.1).sum()));
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    fn rows<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<(String, usize)> {
        let mut counts = Counts::new();
        values.into_iter().for_each(|it| *counts.entry(it.to_string()).or_default() += 1);
        let rows = Distribution::new("", &counts, 0).rows;
        rows.into_iter().map(|(name, ratio)| (name, ratio.part)).collect()
    }

    #[test]
    fn few_numbers_are_in_order_many_are_binned_and_words_are_ranked() {
        assert_eq!(rows([10, 9, 10, -1]), [("-1".into(), 1), ("9".into(), 1), ("10".into(), 2)]);
        assert_eq!(rows(0..100)[..2], [("0 to 4".into(), 5), ("5 to 9".into(), 5)]);
        assert_eq!(rows(["1", "b", "b"]), [("b".into(), 2), ("1".into(), 1)]);
        assert_eq!(rows('a'..='z').last(), Some(&("(6 more)".into(), 6)));
    }

    #[property(seed = 1)]
    fn every_value_is_counted_once_in_a_short_chart(values: Vec<f64>) {
        let rows = rows(&values);
        assert!(rows.len() <= ROWS + 1);
        assert_eq!(rows.iter().map(|it| it.1).sum::<usize>(), values.len());
    }
}
