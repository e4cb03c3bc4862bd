//! The shapes that random integers take, as tables of coefficients for one arithmetic formula.
//! Branching on the shape of each value instead would cost more than all the rest of generating it.

use std::sync::OnceLock;

use super::Rng;

/// One way to compute an integer from random bits: `(noise & keep) * factor + add`. An end of the
/// range, an earlier choice and a small offset may be added to that, and the sum may be negated.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    pub keep: i128,
    pub factor: i128,
    pub add: i128,
    /// All ones if the minimum of the range is added, and otherwise 0.
    pub min: i8,
    /// All ones if the maximum of the range is added, and otherwise 0.
    pub max: i8,
    /// All ones if a random offset from -1 to 2 is added, and otherwise 0.
    pub offsets: i8,
    /// All ones if the result is negated half of the time, and otherwise 0.
    pub negates: i8,
    /// The number of latest choices from which one is picked and added, or 0 to add none.
    pub look_back: u32,
}

/// A family of integers that tends to find one kind of bug.
#[derive(Clone, Copy)]
enum Shape {
    Uniform,
    /// A uniform value within a random number of bits.
    Width,
    /// A value close to zero.
    Small,
    /// A value at or next to zero or an end of the range.
    Edge,
    /// A value at or next to a power of two.
    Binary,
    /// A few digits followed by zeros, or a value next to that.
    Decimal,
    /// Random bits around a run of zeros or ones, which tests carries.
    Run,
    /// A value at or next to a multiple of a power of two, such as an aligned address or a number
    /// halfway between two floats.
    Aligned,
    /// An earlier choice of the case, as it was, negated, or off by a little.
    Earlier,
    /// The previous choice plus a step. If a whole list uses one such formula, the list is sorted.
    Step,
}

/// The shape that each of the 16 values of a style's slot stands for.
const SLOTS: [Shape; 16] = {
    use Shape::*;
    [
        Uniform, Uniform, Width, Width, Small, Small, Edge, Edge, //
        Binary, Decimal, Decimal, Run, Aligned, Earlier, Earlier, Step,
    ]
};
/// A slot whose value is below this number gives uniform integers.
pub(super) const UNIFORM_SLOTS: usize = 2;
/// A slot with this value gives the property's own literals instead of its shape, if the property
/// has any.
pub(super) const LITERAL_SLOT: usize = 6;
/// The slots of a style that has only the shape `Uniform`.
pub(super) const ONLY_UNIFORM: u64 = 0;
/// The slots of a style that has only the shape `Step`.
pub(super) const ONLY_STEPS: u64 = u64::MAX;
/// A mask for the slots of a style that leaves only the shapes `Uniform` and `Width`.
pub(super) const ONLY_VARIED: u64 = 0x3333_3333_3333_3333;

/// The exponents of the powers of two at which integer types end, or floats stop holding every
/// integer.
const WORD_SIZES: [u32; 12] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 96, 127];

/// All formulas for integers of one bit width. The table is the same in every run.
pub(super) struct Formulas {
    all: Box<[Formula]>,
    /// For each value of a slot, the index of its first formula in `all` and a mask for the offset
    /// from there. Row 0 is for the first choice of a case, which has no earlier one to repeat, and
    /// row 1 for the rest.
    slots: [[(u16, u16); 16]; 2],
}

impl Formulas {
    /// Returns the table for integers of `8 << class` bits, and builds it on first use.
    #[cold]
    pub fn of(class: usize) -> &'static Self {
        static TABLES: [OnceLock<Formulas>; 5] = [const { OnceLock::new() }; 5];
        TABLES[class].get_or_init(|| Self::new(8 << class))
    }

    fn new(bits: u32) -> Self {
        // The table is a constant of the distributions. A stream that never changes keeps it the same
        // whichever version of `rand` is in use.
        let mut rng = Rng::format_v1(0);
        let mut below = |end| rng.below(end as usize) as u32;
        let mut all = Vec::new();
        let mut starts = [None; 16];
        let mut later = SLOTS.map(|shape| {
            // Each shape gets no more formulas than it needs, so that the tables stay in the
            // processor's cache.
            let count = match shape {
                Shape::Uniform => 1,
                Shape::Small => 4,
                Shape::Edge | Shape::Earlier | Shape::Step => 16,
                Shape::Width => bits,
                Shape::Binary | Shape::Decimal | Shape::Run | Shape::Aligned => 2 * bits,
            };
            let start = *starts[shape as usize].get_or_insert_with(|| {
                all.extend((0..count).map(|nth| formula(shape, nth, bits, &mut below)));
                all.len() as u32 - count
            });
            (start as u16, count as u16 - 1)
        });
        // A whole integer type needs few uniform values, so the second uniform slot serves
        // `Decimal` and `Run`.
        later[1] = (later[9].0, 4 * bits as u16 - 1);
        // The first choice cannot repeat an earlier one, so those slots give `Edge`, `Binary` and
        // `Aligned`.
        let mut first = later;
        first[13..].copy_from_slice(&[later[7], later[8], later[12]]);
        Self { all: all.into(), slots: [first, later] }
    }

    /// Returns one of the formulas for the shape `slot`, selected by the random number `variant`.
    #[inline(always)]
    pub fn get(&self, has_earlier: bool, slot: usize, variant: usize) -> &Formula {
        let (start, mask) = self.slots[has_earlier as usize][slot];
        &self.all[start as usize + (variant & mask as usize)]
    }
}

/// Builds the `nth` formula of a shape, for integers of `bits` bits. `below(n)` gives a random
/// number below `n`.
fn formula(shape: Shape, nth: u32, bits: u32, below: &mut dyn FnMut(u32) -> u32) -> Formula {
    let ones = |count: u32| u128::MAX.checked_shr(128 - count).unwrap_or(0) as i128;
    let plain = Formula {
        keep: 0,
        factor: 1,
        add: 0,
        min: 0,
        max: 0,
        offsets: 0,
        negates: -1,
        look_back: 0,
    };
    let offset = Formula { offsets: -1, ..plain };
    let exact = Formula { negates: 0, ..plain };
    match shape {
        Shape::Uniform => Formula { keep: -1, ..exact },
        Shape::Width => Formula { keep: ones(1 + nth % bits), ..plain },
        Shape::Small => Formula { keep: ones(2 + nth % 4), ..plain },
        Shape::Edge => match nth % 16 {
            0..4 => Formula { min: -1, ..exact },
            4..8 => Formula { max: -1, ..exact },
            8 => Formula { min: -1, add: 1, ..exact },
            9 => Formula { max: -1, add: -1, ..exact },
            10 | 11 => plain,
            _ => Formula { add: 1, ..plain },
        },
        Shape::Binary => {
            let words = WORD_SIZES.partition_point(|&word| word < bits) as u32;
            let exponent = if nth < bits { nth } else { WORD_SIZES[(nth % words) as usize] };
            Formula { add: 1 << exponent, ..offset }
        }
        Shape::Decimal => {
            let zeros = 1 + nth % (ones(bits - 1).ilog10());
            let power = 10i128.pow(zeros);
            let keep = ones(below(bits - 1 - power.ilog2()));
            Formula { keep, factor: power, add: power, offsets: -i8::from(below(4) == 0), ..plain }
        }
        Shape::Run => {
            let length = if nth.is_multiple_of(2) { bits } else { 1 + below(bits) };
            let run = ones(below(length + 1)) ^ ones(below(length + 1));
            match below(4) {
                0 => Formula { add: run ^ 1 << below(length), ..plain },
                1 => Formula { keep: ones(length) & !run, add: run, ..plain },
                _ => Formula { keep: ones(length) & !run, ..plain },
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
            Formula { keep: (ones(length) & !ends) << zeros, add: ends << zeros, ..offset }
        }
        Shape::Earlier => {
            let look_back = if nth.is_multiple_of(2) { 4 } else { u32::MAX };
            let same = Formula { look_back, ..exact };
            match nth / 2 % 8 {
                0 | 1 => Formula { negates: -1, ..same },
                2 => Formula { keep: 15, add: -8, ..same },
                _ => Formula { offsets: -1, ..same },
            }
        }
        Shape::Step => {
            let factor = if nth % 5 % 2 == 1 { -1 } else { 1 };
            Formula {
                keep: ones(nth * bits / 26),
                factor,
                add: factor * i128::from(below(2)),
                look_back: 1,
                ..exact
            }
        }
    }
}
