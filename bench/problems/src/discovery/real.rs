//! Real bugs in published versions of crates. The one in `decimal_from_i128` shows only with
//! overflow checks on.

use std::hash::{Hash, Hasher};

use half::f16;
use heck::ToTitleCase;
use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};
use rangemap::RangeInclusiveSet;
use ropey::Rope;
use rust_decimal::Decimal;

use super::{Bug, Row};

/// Makes a `Vec` of rows, by calling the generic function `$row` on each real bug.
#[macro_export]
macro_rules! real_bugs {
    ($row:path) => {{
        use $crate::discovery::real;
        vec![
            $row(real::decimal_from_i128()),
            $row(real::decimal_is_integer()),
            $row(real::bigint_to_f64()),
            $row(real::half_min()),
            $row(real::range_set_equality()),
            $row(real::title_case()),
            $row(real::fraction_parse()),
            $row(real::map_previous()),
            $row(real::rope_hash()),
            $row(real::range_map_coalescing()),
        ]
    }};
}

/// A row for each real bug, searched for with forall's default strategies.
pub fn rows() -> Vec<Row> {
    real_bugs!(Bug::ours)
}

/// `Decimal::from_i128` should not panic.
#[inline(never)] // Inlined code takes on its caller's overflow checks, which may be off.
pub fn decimal_from_i128() -> Bug<i128> {
    Bug::new("rust_decimal 1.31.0, from_i128", |number| {
        let _ = Decimal::from_i128(number);
        false
    })
}

/// `Decimal::is_integer` should agree with integer arithmetic.
pub fn decimal_is_integer() -> Bug<(i64, u8)> {
    Bug::new("rust_decimal 1.31.0, is_integer", |(mantissa, scale)| {
        let scale = u32::from(scale % 29);
        let whole = i128::from(mantissa) % 10i128.pow(scale) == 0;
        Decimal::new(mantissa, scale).is_integer() != whole
    })
}

/// `BigUint::to_f64` should round as a cast from `u128` does.
pub fn bigint_to_f64() -> Bug<u128> {
    Bug::new("num-bigint 0.3.3, to_f64", |number| {
        BigUint::from(number).to_f64() != Some(number as f64)
    })
}

/// `f16::min` should agree with `f32::min`.
pub fn half_min() -> Bug<(f32, f32)> {
    Bug::new("half 2.6.0, min", |(a, b)| {
        let a = f16::from_f32(a);
        let b = f16::from_f32(b);
        let actual = a.min(b).to_f32();
        let expected = a.to_f32().min(b.to_f32());
        actual != expected && !(actual.is_nan() && expected.is_nan())
    })
}

/// Two range sets of one range each should be equal only when their ranges are.
pub fn range_set_equality() -> Bug<((i32, i32), (i32, i32))> {
    Bug::new("rangemap 1.7.0, equality", |(first, second)| {
        let ranges = [first, second].map(|(a, b): (i32, i32)| a.min(b)..=a.max(b));
        let sets = ranges.clone().map(|range| RangeInclusiveSet::from_iter([range]));
        (sets[0] == sets[1]) != (ranges[0] == ranges[1])
    })
}

/// Title-casing the lower-case words of a text twice should be the same as doing it once.
pub fn title_case() -> Bug<String> {
    Bug::new("heck 0.5.0, title case", |text: String| {
        let once = text.replace(|c: char| !c.is_lowercase(), " ").to_title_case();
        once.to_title_case() != once
    })
}

/// Parsing any string as a `Fraction` should not panic.
pub fn fraction_parse() -> Bug<String> {
    Bug::new("fraction 0.15.3, parse", |text: String| {
        let _ = text.parse::<fraction::Fraction>();
        false
    })
}

/// `OrdMap::get_prev` should return the largest key at or below its argument.
pub fn map_previous() -> Bug<(Vec<u32>, u32)> {
    Bug::new("im 15.1.0, get_prev", |(keys, limit): (Vec<u32>, u32)| {
        let map: im::OrdMap<u32, ()> = keys.iter().map(|&key| (key, ())).collect();
        map.get_prev(&limit).map(|(key, ())| key) != keys.iter().filter(|&&key| key <= limit).max()
    })
}

/// Equal ropes should make the same calls to a hasher, however they were built.
pub fn rope_hash() -> Bug<String> {
    Bug::new("ropey 1.5.0, hash", |text: String| {
        let mut typed = Rope::new();
        for (position, character) in text.chars().enumerate() {
            typed.insert_char(position, character);
        }
        Writes::of(&typed) != Writes::of(&Rope::from_str(&text))
    })
}

/// After each insertion into a `RangeMap`, ranges that touch should have different values.
pub fn range_map_coalescing() -> Bug<Vec<(u8, u8, bool)>> {
    Bug::new("rangemap 0.1.8, coalescing", |inserts: Vec<(u8, u8, bool)>| {
        let mut map = rangemap_old::RangeMap::new();
        inserts.into_iter().filter(|(a, b, _)| a != b).any(|(a, b, value)| {
            map.insert(a.min(b)..a.max(b), value);
            let mut neighbours = map.iter().zip(map.iter().skip(1));
            neighbours.any(|(left, right)| left.0.end == right.0.start && left.1 == right.1)
        })
    })
}

/// A hasher that records the bytes of each call separately. `Hasher` allows the result to depend on
/// how they are split.
#[derive(Default, PartialEq)]
struct Writes(Vec<Vec<u8>>);

impl Writes {
    fn of(value: &impl Hash) -> Self {
        let mut writes = Self::default();
        value.hash(&mut writes);
        writes
    }
}

impl Hasher for Writes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.push(bytes.to_vec());
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}
