//! Random floats, which favour whole numbers, short decimals, powers, special values and repeats.

use super::bits::highest;
use super::bits::{below, fields};
use super::integer::uniform;
use super::{Literal, Random};
use crate::choice::Domain;
use crate::choice::float::Precision;

fields! {
    // Fields of the random word of a float. Its lowest bits select the slot, and its highest give
    // the digits.
    sign: 6..7,
    variant: 7..11,
    ulp_row: 11..14,
    scale: 14..16,
}

impl Random {
    /// Returns the [key](Precision::key) of a random float in `domain`.
    pub(super) fn float(&mut self, precision: Precision, domain: &Domain) -> i128 {
        let bits = self.variate();
        let min = precision.value(domain.min);
        let max = precision.value(domain.max);
        let is_bounded = min.is_finite() && max.is_finite();
        let mut key = self.shaped_float(precision, domain, bits);
        if !domain.contains(key)
            || (is_bounded && self.style.slot(self.style.uniform_bias, bits) < 8)
        {
            key = if is_bounded {
                // As a weighted mean, since `max - min` may overflow.
                let share = unit(self.rng.derive(bits));
                domain.fit(precision.key(min * (1.0 - share) + max * share))
            } else if domain.contains(!key) {
                !key
            } else {
                uniform(&self.rng, domain, bits)
            };
        }
        let value = precision.value(key);
        let [a, b, c, _] = self.last_floats;
        self.last_floats = [value, a, b, c];
        if value.is_nan() { precision.key(value) } else { key }
    }

    /// Returns the key of a float with the shape that the style selects. It may lie outside
    /// `domain`.
    fn shaped_float(&self, precision: Precision, domain: &Domain, bits: u64) -> i128 {
        let variant = variant(bits);
        let ulps = match ulp_row(bits) {
            0 => 1,
            1 => -1,
            _ => 0,
        };
        let magnitude = match self.style.slot(self.style.shapes, bits) {
            0 | 1 => return uniform(&self.rng, domain, bits),
            2 | 3 => unit(bits) * (1u64 << (2 * variant)) as f64,
            4 | 5 => (1 + (highest(bits, 8) >> (variant & 7))) as f64,
            6 => highest(bits, 6) as f64 / (2 << (variant & 3)) as f64,
            7 => {
                (highest(bits, 16) >> variant) as f64
                    / [10.0, 100.0, 100.0, 1000.0][scale(bits) as usize]
            }
            8 | 9 => special(precision, bits),
            10 => {
                let power = match variant & 1 {
                    0 => format!("1e{}", below(bits, 61) as i32 - 30).parse().unwrap_or(1.0),
                    _ => f64::from_bits((1023 - 64 + below(bits, 193)) << 52),
                };
                return signed(precision.key(power) + ulps, bits);
            }
            11 if variant < 4 => return domain.min + ulps.abs(),
            11 if variant < 8 => return domain.max - ulps.abs(),
            11 => match self.literal(bits) {
                Some(Literal::Float(literal)) => return precision.key(literal) + ulps,
                _ => special(precision, bits),
            },
            12 => (self.rng.derive(bits) >> below(bits, 64)) as f64,
            13 => {
                return signed(
                    (highest(self.rng.derive(bits), 52) >> below(bits, 52)) as i128,
                    bits,
                );
            }
            _ => {
                let earlier = self.last_floats[(highest(bits, 2) >> scale(bits)) as usize];
                if earlier == 0.0 && variant > 1 {
                    return uniform(&self.rng, domain, bits);
                }
                return precision.key(if variant < 3 { -earlier } else { earlier }) + ulps;
            }
        };
        signed(precision.key(magnitude), bits)
    }
}

/// Negates the float with this `key` in half of all cases.
fn signed(key: i128, bits: u64) -> i128 {
    if sign(bits) == 0 { key } else { !key }
}

/// Maps a random word to a uniform number in `0.0..1.0`.
fn unit(bits: u64) -> f64 {
    highest(bits, 53) as f64 / (1u64 << 53) as f64
}

/// Returns one of the special magnitudes, such as zero, NaN, infinity or the largest finite float.
fn special(precision: Precision, bits: u64) -> f64 {
    let (max, min_positive, epsilon) = match precision {
        Precision::Single => (f32::MAX.into(), f32::MIN_POSITIVE.into(), f32::EPSILON.into()),
        Precision::Double => (f64::MAX, f64::MIN_POSITIVE, f64::EPSILON),
    };
    match below(bits, 14) {
        0..3 => 0.0,
        3..6 => f64::NAN,
        6..8 => f64::INFINITY,
        8 | 9 => max,
        10 => min_positive,
        11 => min_positive * epsilon,
        12 => epsilon,
        _ => 1.0,
    }
}
