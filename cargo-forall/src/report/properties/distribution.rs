//! Turns counts of values into the rows of a bar chart, for the page of the command `report`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::report::results::Ratio;

/// A chart has at most this many rows of values. Further values are counted together.
const MAX_ROWS: usize = 20;

/// How often each value occurred.
pub type Counts<T> = BTreeMap<T, usize>;

/// A bar chart, whose rows each have a label and a share.
pub struct Distribution {
    pub title: String,
    pub rows: Vec<(String, Ratio)>,
}

impl Distribution {
    /// Charts `counts` as shares of `whole`. If all values are numbers they are shown in order, and
    /// otherwise the commonest come first.
    pub fn new(title: &str, counts: &Counts<String>, whole: usize) -> Self {
        let rows = numbers(counts).map_or_else(|| ranked(counts), |numbers| histogram(&numbers));
        let rows = rows.into_iter().map(|(name, part)| (name, Ratio { part, whole }));
        Self { title: title.to_owned(), rows: rows.collect() }
    }
}

/// A value that is a number, and how often it occurred.
struct Number<'a> {
    value: f64,
    text: &'a str,
    count: usize,
}

/// The values in ascending order, or `None` if any of them is not a finite number.
fn numbers(counts: &Counts<String>) -> Option<Vec<Number<'_>>> {
    let numbers = counts.iter().map(|(text, &count)| {
        Some(Number {
            value: text.parse().ok().filter(|value: &f64| value.is_finite())?,
            text,
            count,
        })
    });
    let mut numbers = numbers.collect::<Option<Vec<_>>>()?;
    numbers.sort_by(|a, b| a.value.total_cmp(&b.value));
    Some(numbers)
}

/// A row for each of the sorted `numbers`. If there are too many, they are grouped into bins of
/// equal width.
fn histogram(numbers: &[Number<'_>]) -> Vec<(String, usize)> {
    let [first, .., last] = numbers else {
        return numbers.chunks(1).map(row).collect();
    };
    // Values are divided before they are subtracted, since the distance between two floats can
    // overflow.
    let share = |number: &Number<'_>| number.value / MAX_ROWS as f64;
    let width = share(last) - share(first);
    let bin = |number: &Number<'_>| {
        (((share(number) - share(first)) / width * MAX_ROWS as f64) as usize).min(MAX_ROWS - 1)
    };
    numbers.chunk_by(|a, b| numbers.len() > MAX_ROWS && bin(a) == bin(b)).map(row).collect()
}

/// The label and the total count of a bin. The label gives the smallest and the largest number in
/// it.
fn row(bin: &[Number<'_>]) -> (String, usize) {
    let name = match bin {
        [least, .., most] => format!("{} to {}", least.text, most.text),
        one => one.iter().map(|number| number.text).collect(),
    };
    (name, bin.iter().map(|number| number.count).sum())
}

/// A row for each of the commonest values, and one for all the others together.
fn ranked(counts: &Counts<String>) -> Vec<(String, usize)> {
    let mut rows: Vec<_> = counts.clone().into_iter().collect();
    rows.sort_by_key(|&(_, count)| Reverse(count));
    let rest = rows.split_off(MAX_ROWS.min(rows.len()));
    if !rest.is_empty() {
        rows.push((format!("({} more)", rest.len()), rest.iter().map(|(_, count)| count).sum()));
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    fn rows<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<(String, usize)> {
        let mut counts = Counts::new();
        for value in values {
            *counts.entry(value.to_string()).or_default() += 1;
        }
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
        assert!(rows.len() <= MAX_ROWS + 1);
        assert_eq!(rows.iter().map(|(_, count)| count).sum::<usize>(), values.len());
    }
}
