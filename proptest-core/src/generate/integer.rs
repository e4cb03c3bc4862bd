//! Random integers.

use super::recipe::{LITERAL_SLOT, ONLY_VARIED, Recipes, UNIFORM_SLOTS};
use super::{Domain, Kind, Literal, Random, below, fields, scramble};
use crate::choice::Log;

static NUDGES: [i8; 8] = [0, 0, 0, 1, 1, -1, -1, 2];

fields! {
    // Of an integer's variate, whose lowest bits select the slot.
    sign: 6..7,
    nudge: 7..10,
    recipe_row: 10..18,
    negation_odds: 10..12,
    earlier_choice: 0..32,
    narrow_noise: 32..64,
}

impl Random {
    /// Inlined, so that for a whole type the domain is known, and the arithmetic only as wide as it.
    #[inline(always)]
    pub(super) fn integer(&mut self, domain: &Domain, log: &Log) -> i128 {
        let bits = self.variate();
        let width = domain.width();
        let wraps = width & width.wrapping_add(1) == 0;
        // Of 16 slots, how many are uniform besides. A narrow range is soon covered, and one that
        // the user wrote is expected to be.
        let evenness = if width < 4 {
            return uniform(domain, bits);
        } else if width < 256 {
            12
        } else if wraps {
            0
        } else {
            7
        };
        let mut slot = self.slot(self.shapes, bits);
        if evenness > 0 {
            slot *= (self.slot(self.evenness, bits) >= evenness) as usize;
        }
        if !wraps && slot < UNIFORM_SLOTS {
            return uniform(domain, bits);
        }
        if self.has_literals && slot == LITERAL_SLOT {
            return self.near_literal(domain, bits);
        }
        let value = if log.len > 8 && self.shapes & !ONLY_VARIED == 0 && width <= u64::MAX as u128 {
            varied(domain, bits, slot >= UNIFORM_SLOTS)
        } else {
            self.shaped(slot, domain, bits, log)
        };
        if wraps {
            domain.min.wrapping_add(value.wrapping_sub(domain.min) & width as i128)
        } else {
            fitted(value, domain, bits)
        }
    }

    /// A value that may lie outside the domain.
    #[inline(always)]
    fn shaped(&mut self, slot: usize, domain: &Domain, bits: u64, log: &Log) -> i128 {
        let width = domain.width();
        let (class, noise) = match width {
            0..=0xFF => (0, narrow_noise(bits) as i128),
            0x100..=0xFFFF => (1, narrow_noise(bits) as i128),
            0x1_0000..=0xFFFF_FFFF => (2, narrow_noise(bits) as i128),
            0x1_0000_0000..=0xFFFF_FFFF_FFFF_FFFF => (3, scramble(bits) as i128),
            _ => (4, wide_noise(bits) as i128),
        };
        let recipes = match self.recipes[class] {
            Some(recipes) => recipes,
            None => *self.recipes[class].insert(Recipes::of(class)),
        };
        let variant = (recipe_row(bits) & self.variants ^ self.evenness) as usize;
        let recipe = recipes.get(log.len > 0, slot, variant);
        let mut value = (noise & recipe.keep).wrapping_mul(recipe.factor).wrapping_add(recipe.add);
        if log.len > 0 {
            let reach =
                if log.len < recipe.reach as usize { log.len } else { recipe.reach as usize };
            let back = earlier_choice(bits).wrapping_mul(reach as u64) >> 32;
            let earlier = log.buffer[log.len - 1 - back as usize];
            value = value.wrapping_add(earlier & -((reach > 0) as i128));
        }
        value = value
            .wrapping_add(domain.min & recipe.min as i128)
            .wrapping_add(domain.max & recipe.max as i128)
            .wrapping_add((NUDGES[nudge(bits) as usize] & recipe.nudges) as i128);
        if matches!(domain.kind, Kind::Signed) && domain.min < 0 {
            let sign = ((sign(bits) as i8).wrapping_neg() & recipe.negates) as i128;
            (value ^ sign).wrapping_sub(sign)
        } else {
            value
        }
    }

    #[cold]
    fn near_literal(&self, domain: &Domain, bits: u64) -> i128 {
        let Some(Literal::Integer(literal)) = self.literal(bits) else {
            return if sign(bits) == 0 { domain.min } else { domain.max };
        };
        let value = (literal as i128).wrapping_add(NUDGES[nudge(bits) as usize].into());
        let is_negated = domain.min < 0 && negation_odds(bits) == 0;
        fitted(if is_negated { value.wrapping_neg() } else { value }, domain, bits)
    }
}

/// The shapes `Uniform` and `Width` without a recipe, for the many large cases that have no others.
#[inline(always)]
fn varied(domain: &Domain, bits: u64, is_narrowed: bool) -> i128 {
    let unused = (domain.width() as u64).leading_zeros() as u64;
    let shift = unused + below(bits, 64 - unused) * is_narrowed as u64;
    if domain.min < 0 {
        (scramble(bits) as i64 >> shift) as i128
    } else {
        (scramble(bits) >> shift) as i128
    }
}

/// The value if it is inside, or else as an offset from the end nearer zero, or else any.
#[inline]
fn fitted(value: i128, domain: &Domain, bits: u64) -> i128 {
    if domain.contains(value) {
        return value;
    }
    let offset = value.wrapping_add(domain.simplest());
    if domain.contains(offset) { offset } else { uniform(domain, bits) }
}

#[inline(always)]
fn wide_noise(bits: u64) -> u128 {
    (scramble(!bits) as u128) << 64 | scramble(bits) as u128
}

#[inline(always)]
pub(super) fn uniform(domain: &Domain, bits: u64) -> i128 {
    let width = domain.width();
    let offset = if width < u64::MAX as u128 {
        below(scramble(bits), width as u64 + 1) as u128
    } else if width == u128::MAX {
        wide_noise(bits)
    } else {
        wide_noise(bits) % (width + 1)
    };
    domain.min.wrapping_add(offset as i128)
}
