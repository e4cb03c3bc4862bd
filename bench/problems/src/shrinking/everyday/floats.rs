//! Shrinking problems on floating-point numbers.

use proptest_core::prelude::*;

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![
        float("float, not whole", 0.5, |x| x.is_finite() && x.fract() != 0.0),
        float("float, fraction past a limit", 100.5, |&x| x > 100.25 && x.fract() > 0.0),
        float("float, below a limit", -1001.0, |&x| x < -1000.0),
        float("float, absorbs one", (1u64 << 53) as f64, |&x| x.is_finite() && x + 1.0 == x),
        float("float, whole but no f32", f64::from((1 << 24) + 1), |&x| {
            x.fract() == 0.0 && f64::from(x as f32) != x
        }),
        // The failing range contains no multiple of a quarter, and exactly one multiple of an
        // eighth.
        Problem::new("float, in a band", 0.375, |x| (0.3..0.4).contains(x)).over(0.0..1.0),
        Problem::new("float, unordered element", vec![f64::NAN], |list| {
            list.iter().any(|x| x.partial_cmp(&0.0).is_none())
        })
        .over(any::<Vec<f64>>()),
        Problem::new("float, distant point", (0.0, 11.0), |&(x, y): &(f32, f32)| x.hypot(y) > 10.0)
            .over((-100.0..100.0, -100.0..100.0)),
    ]
}

fn float(name: &'static str, minimum: f64, fails: fn(&f64) -> bool) -> Row {
    Problem::new(name, minimum, fails).over(any::<f64>())
}
