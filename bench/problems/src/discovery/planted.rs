//! Artificial bugs, each of which is just a test for the kind of input that triggers it. Most
//! exclude the trivial inputs of their kind, such as empty strings and zeros, which any generator
//! reaches.

use std::collections::{BTreeMap, BTreeSet};

use proptest_core::prelude::*;

use super::{Bug, Row};

/// A row for each planted bug, searched for with forall's default strategies.
pub fn rows() -> Vec<Row> {
    [integers(), floats(), text(), collections(), derived()].into_iter().flatten().collect()
}

fn bug<T: Arbitrary + 'static>(name: &'static str, shows: fn(T) -> bool) -> Row {
    Bug::new(name, shows).ours()
}

/// Whether a number is large, yet far from every power of two and so from every bound.
fn is_ordinary(number: i64) -> bool {
    (0..64).all(|power| number.unsigned_abs().abs_diff(1 << power) > 1000)
}

fn integers() -> Vec<Row> {
    vec![
        bug("neighbouring integers", |(a, b): (i64, i64)| is_ordinary(a) && a.abs_diff(b) == 1),
        bug("negated integers", |(a, b): (i64, i64)| is_ordinary(a) && b == -a),
        bug("three equal integers", |[a, b, c]: [i64; 3]| is_ordinary(a) && a == b && b == c),
        bug("just past 2^53", |x: u64| (1..=8).contains(&x.wrapping_sub(1 << 53))),
        bug("zero when cut to 32 bits", |x: u64| x != 0 && x < 1 << 40 && x as u32 == 0),
        bug("minimum over minus one", |pair: (i32, i32)| pair == (i32::MIN, -1)),
        bug("whole thousands", |x: u32| {
            x.is_multiple_of(1000) && x > 0 && 10u32.pow(x.ilog10()) != x
        }),
    ]
}

fn floats() -> Vec<Row> {
    vec![
        bug("subnormal", f64::is_subnormal),
        bug("zeros of both signs", |(a, b): (f64, f64)| a == b && a.to_bits() != b.to_bits()),
        bug("nearly equal floats", |(a, b): (f64, f64)| {
            a.is_normal() && a != b && ((a - b) / a).abs() < 1e-9
        }),
        bug("rounding a half", |x: f64| x.abs() > 1.0 && x.round() != x.round_ties_even()),
    ]
}

fn text() -> Vec<Row> {
    vec![
        bug("equal strings", |(a, b): (String, String)| a.chars().count() >= 4 && a == b),
        bug("string with a prefix", |(a, b): (String, String)| {
            a.chars().count() >= 3 && b.len() > a.len() && b.starts_with(&a)
        }),
        bug("CRLF", |text: String| text.contains("\r\n")),
        bug("combining mark on a letter", |text: String| {
            let mut pairs = text.chars().zip(text.chars().skip(1));
            pairs
                .any(|(base, mark)| base.is_alphabetic() && ('\u{300}'..='\u{36f}').contains(&mark))
        }),
        bug("lower case of another length", |text: String| text.to_lowercase().len() != text.len()),
        bug("number with a leading zero", |text: String| {
            text.starts_with('0') && text.parse::<u32>().is_ok_and(|number| number > 0)
        }),
        bug("character across byte 255", |text: String| {
            text.len() > 255 && !text.is_char_boundary(255)
        }),
    ]
}

fn collections() -> Vec<Row> {
    vec![
        bug("sorted list", |list: Vec<i32>| {
            list.is_sorted() && BTreeSet::from_iter(list).len() >= 10
        }),
        bug("descending list", |list: Vec<i32>| {
            list.iter().rev().is_sorted() && BTreeSet::from_iter(list).len() >= 10
        }),
        bug("constant list", |list: Vec<u32>| {
            list.len() >= 8 && list.iter().all(|&x| x == list[0] && x > 1)
        }),
        bug("long list", |list: Vec<u8>| list.len() > 512),
        bug("duplicate in a list", |mut list: Vec<i64>| {
            list.sort_unstable();
            list.windows(2).any(|pair| pair[0] == pair[1] && is_ordinary(pair[0]))
        }),
        bug("equal lists", |(a, b): (Vec<i32>, Vec<i32>)| {
            a == b && BTreeSet::from_iter(a).len() >= 3
        }),
        bug("key that is present", |(map, key): (BTreeMap<String, u8>, String)| {
            key.chars().count() >= 3 && map.len() >= 3 && map.contains_key(&key)
        }),
    ]
}

#[derive(Debug, PartialEq, Arbitrary)]
struct User {
    id: i64,
    name: String,
    admin: bool,
}

#[derive(Debug, Arbitrary)]
enum Tree {
    Leaf,
    Fork(Box<Tree>, Box<Tree>),
}

impl Tree {
    fn depth(&self) -> usize {
        match self {
            Self::Leaf => 0,
            Self::Fork(left, right) => 1 + left.depth().max(right.depth()),
        }
    }
}

#[derive(Debug, PartialEq, Arbitrary)]
enum Step {
    Peek,
    Pop,
    Push,
    Clear,
}

fn derived() -> Vec<Row> {
    vec![
        bug("equal structs", |(a, b): (User, User)| {
            is_ordinary(a.id) && !a.name.is_empty() && a == b
        }),
        bug("structs with one id", |(a, b): (User, User)| {
            is_ordinary(a.id) && a.id == b.id && a != b
        }),
        bug("deep tree", |tree: Tree| tree.depth() >= 12),
        bug("long run of one operation", |steps: Vec<Step>| {
            steps.split(|step| *step != Step::Push).any(|run| run.len() >= 20)
        }),
    ]
}
