//! The shapes that random integers take, as tables of recipes for one formula. Branching on the
//! shape of each value instead would cost more than all the rest of generating it.

use std::sync::OnceLock;

use super::Rng;

/// The value `(noise & keep) * factor + add`, perhaps from an end of the range or an earlier choice,
/// and perhaps nudged and then negated.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub keep: i128,
    pub factor: i128,
    pub add: i128,
    /// Masks, of all ones or none: whether an end of the range is added, and what follows.
    pub min: i8,
    pub max: i8,
    pub nudges: i8,
    pub negates: i8,
    /// How far back the earlier choice may be; 0 for none.
    pub reach: u32,
}

#[derive(Clone, Copy)]
enum Shape {
    Uniform,
    /// Uniform within a random number of bits.
    Width,
    /// Close to zero.
    Small,
    /// At or next to zero or an end of the range.
    Edge,
    /// At or next to a power of two.
    Binary,
    /// A few digits and then zeros, or next to that.
    Decimal,
    /// Random bits around a run of zeros or ones, which tests carries.
    Run,
    /// At or next to a multiple of a power of two: aligned, or halfway between two floats.
    Aligned,
    /// An earlier choice of the case, as it was, negated, or off by a little.
    Earlier,
    /// A step from the last choice. Steps of one recipe sort a list.
    Step,
}

/// The shape that each value of a slot selects.
const SLOTS: [Shape; 16] = {
    use Shape::*;
    [
        Uniform, Uniform, Width, Width, Small, Small, Edge, Edge, //
        Binary, Decimal, Decimal, Run, Aligned, Earlier, Earlier, Step,
    ]
};
pub(super) const UNIFORM_SLOTS: usize = 2;
/// The slot that gives way to the literals of a property.
pub(super) const LITERAL_SLOT: usize = 6;
/// For every slot of a case: the shape `Uniform`, `Step`, and a mask that leaves `Uniform` and `Width`.
pub(super) const ONLY_UNIFORM: u64 = 0;
pub(super) const ONLY_STEPS: u64 = u64::MAX;
pub(super) const ONLY_VARIED: u64 = 0x3333_3333_3333_3333;

/// Where integer types and the exact integers of floats end.
const WORD_SIZES: [u32; 12] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 96, 127];

/// The recipes for integers of one size, which are the same in every run.
pub(super) struct Recipes {
    all: Box<[Recipe]>,
    /// For the first choice of a case and for later ones: where the recipes of each slot start, and
    /// a mask of their indices.
    slots: [[(u16, u16); 16]; 2],
}

impl Recipes {
    /// For integers of `8 << class` bits.
    #[cold]
    pub fn of(class: usize) -> &'static Self {
        static TABLES: [OnceLock<Recipes>; 5] = [const { OnceLock::new() }; 5];
        TABLES[class].get_or_init(|| Self::new(8 << class))
    }

    fn new(bits: u32) -> Self {
        let mut rng = Rng::new(0, 0);
        let mut below = |end| rng.below(end as usize) as u32;
        let mut all = Vec::new();
        let mut starts = [None; 16];
        let mut later = SLOTS.map(|shape| {
            // No more than it needs, as the tables must stay in the cache.
            let count = match shape {
                Shape::Uniform => 1,
                Shape::Small => 4,
                Shape::Edge | Shape::Earlier | Shape::Step => 16,
                Shape::Width => bits,
                Shape::Binary | Shape::Decimal | Shape::Run | Shape::Aligned => 2 * bits,
            };
            let start = *starts[shape as usize].get_or_insert_with(|| {
                all.extend((0..count).map(|nth| recipe(shape, nth, bits, &mut below)));
                all.len() as u32 - count
            });
            (start as u16, count as u16 - 1)
        });
        // A whole type needs few uniform values, so one such slot takes both `Decimal` and `Run`.
        later[1] = (later[9].0, 4 * bits as u16 - 1);
        // With no earlier choice, an edge, a power of two and a multiple of one stand in.
        let mut first = later;
        first[13..].copy_from_slice(&[later[7], later[8], later[12]]);
        Self { all: all.into(), slots: [first, later] }
    }

    #[inline(always)]
    pub fn get(&self, has_earlier: bool, slot: usize, variant: usize) -> &Recipe {
        let (start, mask) = self.slots[has_earlier as usize][slot];
        &self.all[start as usize + (variant & mask as usize)]
    }
}

/// The `nth` recipe of a shape, for integers of `bits` bits.
fn recipe(shape: Shape, nth: u32, bits: u32, below: &mut dyn FnMut(u32) -> u32) -> Recipe {
    let ones = |count: u32| u128::MAX.checked_shr(128 - count).unwrap_or(0) as i128;
    let plain =
        Recipe { keep: 0, factor: 1, add: 0, min: 0, max: 0, nudges: 0, negates: -1, reach: 0 };
    let nudged = Recipe { nudges: -1, ..plain };
    let exact = Recipe { negates: 0, ..plain };
    match shape {
        Shape::Uniform => Recipe { keep: -1, ..exact },
        Shape::Width => Recipe { keep: ones(1 + nth % bits), ..plain },
        Shape::Small => Recipe { keep: ones(2 + nth % 4), ..plain },
        Shape::Edge => match nth % 16 {
            0..4 => Recipe { min: -1, ..exact },
            4..8 => Recipe { max: -1, ..exact },
            8 => Recipe { min: -1, add: 1, ..exact },
            9 => Recipe { max: -1, add: -1, ..exact },
            10 | 11 => plain,
            _ => Recipe { add: 1, ..plain },
        },
        Shape::Binary => {
            let words = WORD_SIZES.partition_point(|&word| word < bits) as u32;
            let exponent = if nth < bits { nth } else { WORD_SIZES[(nth % words) as usize] };
            Recipe { add: 1 << exponent, ..nudged }
        }
        Shape::Decimal => {
            let zeros = 1 + nth % (ones(bits - 1).ilog10());
            let power = 10i128.pow(zeros);
            let keep = ones(below(bits - 1 - power.ilog2()));
            Recipe { keep, factor: power, add: power, nudges: -i8::from(below(4) == 0), ..plain }
        }
        Shape::Run => {
            let length = if nth.is_multiple_of(2) { bits } else { 1 + below(bits) };
            let run = ones(below(length + 1)) ^ ones(below(length + 1));
            match below(4) {
                0 => Recipe { add: run ^ 1 << below(length), ..plain },
                1 => Recipe { keep: ones(length) & !run, add: run, ..plain },
                _ => Recipe { keep: ones(length) & !run, ..plain },
            }
        }
        Shape::Aligned => {
            let halfway =
                [f32::MANTISSA_DIGITS + 1, f64::MANTISSA_DIGITS + 1].get(nth as usize % 4).copied();
            let length = halfway
                .filter(|&length| length < bits)
                .unwrap_or_else(|| 1 + (below(bits) >> below(4)));
            let ends = 1 | 1 << (length - 1);
            let zeros = below(bits - length + 1);
            Recipe { keep: (ones(length) & !ends) << zeros, add: ends << zeros, ..nudged }
        }
        Shape::Earlier => {
            let reach = if nth.is_multiple_of(2) { 4 } else { u32::MAX };
            let same = Recipe { reach, ..exact };
            match nth / 2 % 8 {
                0 | 1 => Recipe { negates: -1, ..same },
                2 => Recipe { keep: 15, add: -8, ..same },
                _ => Recipe { nudges: -1, ..same },
            }
        }
        Shape::Step => {
            let factor = if nth % 5 % 2 == 1 { -1 } else { 1 };
            Recipe {
                keep: ones(nth * bits / 26),
                factor,
                add: factor * i128::from(below(2)),
                reach: 1,
                ..exact
            }
        }
    }
}
