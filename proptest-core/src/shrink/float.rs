//! Lowers a float: to a finite one, to fewer fraction digits, and then in magnitude.

use super::descend::{Target, descend};
use super::{Answer, Shrinker};
use crate::choice::float::{Precision, fraction_digits, halved, snap};

pub(super) fn lower(shrinker: &mut Shrinker<'_>, target: &Target<'_>, precision: Precision) {
    let node = target.node();
    let value = precision.value(node.value);
    let mut landmarks =
        vec![node.domain.simplest(), precision.key(1.0), precision.key(-1.0), !node.value];
    if !value.is_finite() {
        let infinity = precision.key(f64::INFINITY);
        landmarks.extend([infinity - 1, !(infinity - 1), infinity, !infinity]);
    }
    if landmarks.into_iter().any(|key| target.accepts(shrinker, key)) || !value.is_finite() {
        return;
    }
    let steps = shrinker.steps;
    let digits = fraction_digits(value);
    descend(digits.into(), |digits| {
        let near = [f64::trunc, away_from_zero].map(|round| snap(value, digits as u32, round));
        let is_accepted =
            near.into_iter().any(|value| target.accepts(shrinker, precision.key(value)));
        if is_accepted { Answer::Accepted } else { Answer::Refused }
    });
    let grid = Grid { precision, digits };
    let is_across_zero = node.domain.contains(0);
    let nearest_zero = precision.value(0.clamp(node.domain.min, node.domain.max));
    let first = grid.index(nearest_zero.abs());
    for sign in [value, -value].into_iter().take(1 + usize::from(is_across_zero)) {
        if shrinker.steps == steps {
            descend(grid.index(value.abs()) - first, |index| {
                target.ask(shrinker, precision.key(grid.value(first + index).copysign(sign)))
            });
        }
    }
}

/// The positive floats with exactly so many fraction digits, numbered in order.
struct Grid {
    precision: Precision,
    digits: u32,
}

impl Grid {
    /// From here up every float is whole, and their keys number them.
    fn dense_end(&self) -> f64 {
        match self.precision {
            Precision::Single => halved(1.0, f32::MANTISSA_DIGITS).recip(),
            Precision::Double => halved(1.0, f64::MANTISSA_DIGITS).recip(),
        }
    }

    fn index(&self, value: f64) -> u128 {
        let end = self.dense_end();
        match self.digits {
            0 if value > end => {
                end as u128 + self.precision.key(value).abs_diff(self.precision.key(end))
            }
            0 => value as u128,
            digits => (value / halved(1.0, digits - 1)) as u128,
        }
    }

    fn value(&self, index: u128) -> f64 {
        let end = self.dense_end();
        match self.digits {
            0 if index > end as u128 => {
                self.precision.value(self.precision.key(end) + (index - end as u128) as i128)
            }
            0 => index as f64,
            digits => halved((2 * index + 1) as f64, digits),
        }
    }
}

fn away_from_zero(value: f64) -> f64 {
    value.abs().ceil().copysign(value)
}
