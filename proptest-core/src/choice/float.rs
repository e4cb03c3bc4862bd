//! Floats as choices. A float is stored as an integer *key*, which sorts as the floats do.
//!
//! Simplicity is a different order: whole numbers come first, then those with fewer binary fraction
//! digits, then smaller magnitudes, then the positive sign. Infinities and NaN come last.

use forall_protocol::wire;

/// Whether a float is an `f32` or an `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

wire! { enum Precision { Single, Double } }

impl Precision {
    /// Returns the key of a float. Keys number the floats consecutively, from negative NaN through
    /// `-0.0` (key -1) and `0.0` (key 0) to positive NaN. So `!key` negates a float, and `key + 1`
    /// is the next float up.
    pub(crate) fn key(self, value: f64) -> i128 {
        let magnitude = match self {
            Self::Single if value.is_nan() => f32::NAN.abs().to_bits() as i128,
            Self::Double if value.is_nan() => f64::NAN.abs().to_bits() as i128,
            Self::Single => (value.abs() as f32).to_bits() as i128,
            Self::Double => value.abs().to_bits() as i128,
        };
        if value.is_sign_negative() { !magnitude } else { magnitude }
    }

    /// Returns the float that has this `key`.
    pub(crate) fn value(self, key: i128) -> f64 {
        let magnitude = if key < 0 { !key } else { key };
        let value = match self {
            Self::Single => f32::from_bits(magnitude as u32) as f64,
            Self::Double => f64::from_bits(magnitude as u64),
        };
        value.copysign(if key < 0 { -1.0 } else { 1.0 })
    }

    /// Returns the same key, but without the payload if it is a NaN, so that it survives being
    /// saved as text.
    pub(crate) fn canonical(self, key: i128) -> i128 {
        self.key(self.value(key))
    }
}

/// The number of binary digits that `value` has after the point.
pub(crate) fn fraction_digits(value: f64) -> u32 {
    if value == 0.0 {
        return 0;
    }
    let bits = value.abs().to_bits();
    let exponent = (bits >> 52).max(1) as u32;
    let trailing_zeros = (bits | 1 << 52).trailing_zeros();
    1075u32.saturating_sub(exponent + trailing_zeros)
}

/// Rounds `value` to `digits` binary fraction digits. `round` sets the direction, and may be
/// `f64::ceil` or the like.
pub(crate) fn snap(value: f64, digits: u32, round: fn(f64) -> f64) -> f64 {
    if fraction_digits(value) <= digits {
        return value;
    }
    let unit = halved(1.0, digits);
    round(value / unit) * unit
}

/// Divides `value` by two to the power of `times`, exactly. It takes two steps, as that power may
/// exceed `f64::MAX`.
pub(crate) fn halved(value: f64, times: u32) -> f64 {
    let power = |exponent: u32| f64::from_bits(u64::from(exponent + 1023) << 52);
    value / power(times / 2) / power(times - times / 2)
}

/// The place of a float in the order of simplicity, where lower is simpler.
pub(super) fn rank(value: f64) -> u128 {
    let digits = if value.is_finite() { fraction_digits(value) } else { u32::MAX };
    u128::from(digits) << 64 | u128::from(value.to_bits().rotate_left(1))
}

/// The key of the simplest float among the keys `min..=max`.
pub(super) fn simplest(precision: Precision, min: i128, max: i128) -> i128 {
    if max < 0 {
        return !simplest(precision, !max, !min);
    }
    if min <= 0 {
        return 0;
    }
    let low = precision.value(min);
    (0..fraction_digits(low))
        .map(|digits| precision.key(snap(low, digits, f64::ceil)))
        .find(|&key| key <= max)
        .unwrap_or(min)
}

/// Converts `value` to an integer, or returns `None` if it has a fraction, is not finite or is too
/// large.
pub(super) fn whole(value: f64) -> Option<i128> {
    (value.fract() == 0.0 && value.abs() < 1e37).then_some(value as i128)
}

#[cfg(test)]
mod tests {
    use super::Precision::Double;
    use super::*;

    #[test]
    fn whole_numbers_are_simpler_than_fractions() {
        let in_order = [0.0, -0.0, 1.0, -1.0, 1e300, 0.5, 7.5, 0.25, 0.1, 5e-324];
        let last = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        assert!(in_order.into_iter().chain(last).map(rank).is_sorted());
    }

    #[test]
    fn the_simplest_of_a_range_has_the_fewest_digits() {
        let of = |min, max| Double.value(simplest(Double, Double.key(min), Double.key(max)));
        assert_eq!(of(0.1, 0.9), 0.5);
        assert_eq!(of(-7.3, -1.1), -2.0);
        assert_eq!(of(0.1, 0.1), 0.1);
        assert_eq!(of(5e-324, 1e-323), 1e-323);
    }
}
