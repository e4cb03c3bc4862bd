//! Random integers.

use super::super::log::Log;
use super::{Domain, Kind, Literal, Random, below, scramble};

#[derive(Clone, Copy)]
enum Shape {
    Uniform,
    /// Uniform within a random number of bits.
    Width,
    /// Close to zero.
    Small,
    /// At or next to zero or an end of the range, or next to a literal.
    Edge,
    /// At or next to a power of two.
    Binary,
    /// A few digits and then zeros, or next to that.
    Decimal,
    /// Random bits around a run of zeros or ones, which tests carries and rounding.
    Run,
    /// An earlier choice of the case, as it was, negated, or off by a little.
    Earlier,
    /// A step from the last choice, always the same way, which sorts a list.
    Step,
}

static SHAPES: [Shape; 16] = {
    use Shape::*;
    [
        Uniform, Uniform, Width, Width, Width, Small, Small, Edge, //
        Edge, Binary, Decimal, Run, Earlier, Earlier, Earlier, Step,
    ]
};

/// Mostly nothing, or a little to either side.
static NUDGES: [i128; 8] = [0, 0, 0, 0, 1, -1, -1, 2];
/// Where integer types and the exact integers of floats end.
static WORD_SIZES: [u32; 12] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 96, 127];

impl Random {
    #[inline]
    pub(super) fn integer(&mut self, domain: &Domain, log: &Log) -> i128 {
        let bits = self.variate();
        let width = domain.width();
        // A narrow range is soon covered, and one that the user wrote is expected to be.
        let evenness = if width < 4 {
            16
        } else if width < 256 {
            12
        } else if width & width.wrapping_add(1) != 0 {
            7
        } else {
            0
        };
        if evenness == 0 || self.slot(self.evenness, bits) >= evenness {
            let value = self.shaped(domain, bits, log);
            if domain.contains(value) {
                return value;
            }
        }
        uniform(domain, bits)
    }

    /// A value that may lie outside the domain. Of `bits`, 0 to 5 select the shape, 6 the sign,
    /// 7 to 9 a nudge, 10 to 15 a variant, and 16 to 31 a position.
    #[inline(always)]
    fn shaped(&self, domain: &Domain, bits: u64, log: &Log) -> i128 {
        let width = domain.width();
        let variant = bits >> 10 & 63;
        let position = bits << 32;
        let nudge = NUDGES[(bits >> 7 & 7) as usize];
        let magnitude = match SHAPES[self.slot(self.shapes, bits)] {
            Shape::Uniform => return uniform(domain, bits),
            Shape::Width => {
                let digits = 128 - width.leading_zeros() as u64;
                (noise(bits, width) & u128::MAX >> (127 - below(position, digits))) as i128
            }
            Shape::Small => (bits >> 59 >> (variant & 3)) as i128,
            Shape::Edge => return self.edge(domain, bits, nudge),
            Shape::Binary => {
                let digits = 128 - width.leading_zeros();
                let word = WORD_SIZES[below(bits, 12) as usize];
                let any = below(position, digits as u64) as u32;
                let exponent = if variant & 1 == 0 && word < digits { word } else { any };
                (1i128 << exponent).wrapping_add(nudge)
            }
            Shape::Decimal => decimal(width, bits).wrapping_add(nudge * (variant & 1) as i128),
            Shape::Run => run(width, bits),
            Shape::Earlier if log.len > 0 => {
                let reach = if variant & 1 == 0 && log.len > 4 { 4 } else { log.len };
                let earlier = log.buffer[log.len - 1 - below(position, reach as u64) as usize];
                return match variant >> 1 {
                    0..3 => earlier.wrapping_neg(),
                    3..7 => earlier.wrapping_add((bits as i64 >> 60) as i128),
                    _ => earlier.wrapping_add(nudge),
                };
            }
            Shape::Step if log.len > 0 => {
                let step = (bits >> 48 >> self.slot(self.evenness >> 4, 0)) as i128;
                let step = if self.evenness >> 8 & 3 == 0 { -step } else { step };
                return log.buffer[log.len - 1].wrapping_add(step);
            }
            Shape::Earlier | Shape::Step => return self.edge(domain, bits, nudge),
        };
        match domain.kind {
            Kind::Signed if domain.min < 0 && bits & 64 != 0 => magnitude.wrapping_neg(),
            _ if magnitude < domain.min => magnitude.wrapping_add(domain.min),
            _ => magnitude,
        }
    }

    #[inline]
    fn edge(&self, domain: &Domain, bits: u64, nudge: i128) -> i128 {
        let inward = if nudge < 0 { (bits >> 63) as i128 } else { nudge };
        if !self.literals.is_empty()
            && bits >> 13 & 1 == 0
            && let Some(Literal::Integer(literal)) = self.literal(bits)
        {
            let value = (literal as i128).wrapping_add(nudge);
            let negated = domain.min < 0 && bits >> 14 & 3 == 0;
            return if negated { value.wrapping_neg() } else { value };
        }
        match bits >> 10 & 7 {
            0..3 => domain.min.wrapping_add(inward),
            3..6 => domain.max.wrapping_sub(inward),
            _ => nudge,
        }
    }
}

/// As many random bits as `width` has, none of them the lowest 32 of `bits`.
#[inline(always)]
fn noise(bits: u64, width: u128) -> u128 {
    if width <= u32::MAX as u128 {
        (bits >> 32) as u128
    } else if width <= u64::MAX as u128 {
        scramble(bits) as u128
    } else {
        (scramble(!bits) as u128) << 64 | scramble(bits) as u128
    }
}

#[inline(always)]
pub(super) fn uniform(domain: &Domain, bits: u64) -> i128 {
    let width = domain.width();
    let count = width.wrapping_add(1);
    let offset = if width & count == 0 {
        noise(bits, width) & width
    } else if width < u64::MAX as u128 {
        below(scramble(bits), count as u64) as u128
    } else {
        noise(bits, width) % count
    };
    domain.min.wrapping_add(offset as i128)
}

fn decimal(width: u128, bits: u64) -> i128 {
    static POWERS: [u128; 39] = {
        let (mut powers, mut exponent) = ([1; 39], 1);
        while exponent < 39 {
            powers[exponent] = powers[exponent - 1] * 10;
            exponent += 1;
        }
        powers
    };
    // Ten binary digits are about three decimal ones.
    let digits = (127 - width.leading_zeros() as u64) * 3 / 10;
    let zeros = 1 + below(bits << 32, digits);
    let spare = digits.saturating_sub(zeros).min(18);
    let leading = below(bits << 16, spare + 1);
    let mantissa = 1 + below(scramble(bits), POWERS[leading as usize] as u64);
    POWERS[zeros as usize].wrapping_mul(mantissa as u128) as i128
}

fn run(width: u128, bits: u64) -> i128 {
    let more = scramble(bits ^ 1);
    let all = 128 - width.leading_zeros() as u64;
    let digits = if more & 1 == 0 { all } else { 1 + below(more << 8, all) };
    let (a, b) = (below(more << 24, digits), below(more << 40, digits));
    let run = (u128::MAX << a) ^ (u128::MAX << b);
    let noise = noise(bits, width);
    let pattern = match more >> 1 & 3 {
        0 | 1 => noise & !run,
        2 => noise | run,
        _ => run ^ 1 << below(more, digits),
    };
    (pattern & u128::MAX >> (128 - digits)) as i128
}
