//! Lowers a float: first to a finite one, then to fewer fraction digits, and then in magnitude.

use super::search::{Target, descend};
use super::{Answer, Shrinker};
use crate::choice::float::{Precision, fraction_digits, halved, snap};

/// Searches for a simpler value of the float choices in `target`.
pub(super) fn lower(shrinker: &mut Shrinker<'_>, target: &Target<'_>, precision: Precision) {
    let node = target.node();
    let value = precision.value(node.value);
    let mut special_keys =
        vec![node.domain.simplest(), precision.key(1.0), precision.key(-1.0), !node.value];
    if !value.is_finite() {
        let infinity = precision.key(f64::INFINITY);
        special_keys.extend([infinity - 1, !(infinity - 1), infinity, !infinity]);
    }
    if special_keys.into_iter().any(|key| target.accepts(shrinker, key)) || !value.is_finite() {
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

/// Numbers the positive floats that have exactly `digits` binary fraction digits, so that they can
/// be searched as integers are.
struct Grid {
    precision: Precision,
    digits: u32,
}

impl Grid {
    /// The size up to which every integer is a float. Above it all floats are whole, and are
    /// numbered by their keys.
    fn dense_end(&self) -> f64 {
        match self.precision {
            Precision::Single => halved(1.0, f32::MANTISSA_DIGITS).recip(),
            Precision::Double => halved(1.0, f64::MANTISSA_DIGITS).recip(),
        }
    }

    /// The number of the float `value` in this grid.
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

    /// The float with the number `index` in this grid.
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
