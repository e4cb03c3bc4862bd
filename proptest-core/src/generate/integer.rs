//! Random integers, which favour edges, round numbers, bit patterns and repeats. `formula` lists
//! the shapes.

use super::bits::{below, fields};
use super::formula::{Formulas, LITERAL_SLOT, ONLY_VARIED, UNIFORM_SLOTS};
use super::{Literal, Random, Rng};
use crate::choice::{Domain, Kind, Log};

/// The equally likely small offsets that move a value next to a special one, to find off-by-one
/// errors.
static OFFSETS: [i8; 8] = [0, 0, 0, 1, 1, -1, -1, 2];

fields! {
    // Fields of the random word of an integer. Its lowest bits select the slot.
    sign: 6..7,
    offset_row: 7..10,
    formula_row: 10..18,
    negation_odds: 10..12,
    earlier_choice: 0..32,
    narrow_noise: 32..64,
}

impl Random {
    /// Returns a random integer of `domain`. When this is inlined for a whole integer type, the domain is a
    /// constant, and the optimiser narrows the 128-bit arithmetic to that type.
    #[inline(always)]
    pub(super) fn integer(&mut self, domain: &Domain, log: &Log) -> i128 {
        let bits = self.variate();
        let width = domain.width();
        let wraps = width & width.wrapping_add(1) == 0;
        // About this many of the 16 slots give uniform values instead of their shape. Users expect
        // a range that they wrote to be covered evenly, and uniform values soon cover a narrow one.
        let uniform_slots = if width < 4 {
            return uniform(&self.rng, domain, bits);
        } else if width < 256 {
            12
        } else if wraps {
            0
        } else {
            7
        };
        let mut slot = self.style.slot(self.style.shapes, bits);
        if uniform_slots > 0 {
            slot *= (self.style.slot(self.style.uniform_bias, bits) >= uniform_slots) as usize;
        }
        if !wraps && slot < UNIFORM_SLOTS {
            return uniform(&self.rng, domain, bits);
        }
        if self.has_literals && slot == LITERAL_SLOT {
            return self.near_literal(domain, bits);
        }
        let value =
            if log.len > 8 && self.style.shapes & !ONLY_VARIED == 0 && width <= u64::MAX as u128 {
                varied(&self.rng, domain, bits, slot >= UNIFORM_SLOTS)
            } else {
                self.shaped(slot, domain, width, bits, log)
            };
        if wraps {
            domain.min.wrapping_add(value.wrapping_sub(domain.min) & width as i128)
        } else {
            fitted(&self.rng, value, domain, bits)
        }
    }

    /// Returns an integer of the shape `slot`, computed by one of that shape's formulas. It may lie
    /// outside `domain`.
    #[inline(always)]
    fn shaped(&mut self, slot: usize, domain: &Domain, width: u128, bits: u64, log: &Log) -> i128 {
        let (class, noise) = if width > u64::MAX as u128 {
            (4, wide_noise(&self.rng, bits) as i128)
        } else if width as u64 > u32::MAX as u64 {
            (3, self.rng.derive(bits) as i128)
        } else {
            (
                (width as u64 > 0xFF) as usize + (width as u64 > 0xFFFF) as usize,
                narrow_noise(bits) as i128,
            )
        };
        let formulas = match self.formulas[class] {
            Some(formulas) => formulas,
            None => *self.formulas[class].insert(Formulas::of(class)),
        };
        let variant =
            (formula_row(bits) & self.style.formula_mask ^ self.style.uniform_bias) as usize;
        let formula = formulas.get(log.len > 0, slot, variant);
        let mut value =
            (noise & formula.keep).wrapping_mul(formula.factor).wrapping_add(formula.add);
        if log.len > 0 {
            let look_back = if log.len < formula.look_back as usize {
                log.len
            } else {
                formula.look_back as usize
            };
            let back = earlier_choice(bits).wrapping_mul(look_back as u64) >> 32;
            let earlier = log.buffer[log.len - 1 - back as usize];
            value = value.wrapping_add(earlier & -((look_back > 0) as i128));
        }
        value = value
            .wrapping_add(domain.min & formula.min as i128)
            .wrapping_add(domain.max & formula.max as i128)
            .wrapping_add((OFFSETS[offset_row(bits) as usize] & formula.offsets) as i128);
        if matches!(domain.kind, Kind::Signed) && domain.min < 0 {
            let sign = ((sign(bits) as i8).wrapping_neg() & formula.negates) as i128;
            (value ^ sign).wrapping_sub(sign)
        } else {
            value
        }
    }

    /// Returns a value at or near an integer literal of the property, or an end of `domain` if the
    /// literal that was picked is no integer.
    #[cold]
    fn near_literal(&self, domain: &Domain, bits: u64) -> i128 {
        let Some(Literal::Integer(literal)) = self.literal(bits) else {
            return if sign(bits) == 0 { domain.min } else { domain.max };
        };
        let value = (literal as i128).wrapping_add(OFFSETS[offset_row(bits) as usize].into());
        let is_negated = domain.min < 0 && negation_odds(bits) == 0;
        fitted(&self.rng, if is_negated { value.wrapping_neg() } else { value }, domain, bits)
    }
}

/// Returns a uniform integer, within a random number of bits if `is_narrowed`. These are the shapes
/// `Uniform` and `Width`, computed without a formula because many large cases use no others.
#[inline(always)]
fn varied(rng: &Rng, domain: &Domain, bits: u64, is_narrowed: bool) -> i128 {
    let unused = (domain.width() as u64).leading_zeros() as u64;
    let shift = unused + below(bits, 64 - unused) * is_narrowed as u64;
    if domain.min < 0 {
        (rng.derive(bits) as i64 >> shift) as i128
    } else {
        (rng.derive(bits) >> shift) as i128
    }
}

/// Brings `value` into `domain`. A value outside it is read as an offset from the simplest value,
/// and if that is outside too, a uniform value is returned.
#[inline]
fn fitted(rng: &Rng, value: i128, domain: &Domain, bits: u64) -> i128 {
    if domain.contains(value) {
        return value;
    }
    let offset = value.wrapping_add(domain.simplest());
    if domain.contains(offset) { offset } else { uniform(rng, domain, bits) }
}

/// Derives 128 uniform bits from a random word.
#[inline(always)]
fn wide_noise(rng: &Rng, bits: u64) -> u128 {
    (rng.derive(!bits) as u128) << 64 | rng.derive(bits) as u128
}

/// Maps a random word to a uniform value of `domain`.
#[inline(always)]
pub(super) fn uniform(rng: &Rng, domain: &Domain, bits: u64) -> i128 {
    let width = domain.width();
    let offset = if width < u64::MAX as u128 {
        below(rng.derive(bits), width as u64 + 1) as u128
    } else if width == u128::MAX {
        wide_noise(rng, bits)
    } else {
        wide_noise(rng, bits) % (width + 1)
    };
    domain.min.wrapping_add(offset as i128)
}
