//! `Arbitrary` for `Uuid`. A UUID is drawn as a single choice, which holds its 128 bits.

use uuid::Uuid;

use crate::choice::{Domain, Kind};
use crate::generate::Sampler;
use crate::source::{Reject, Source};
use crate::strategy::arbitrary::Arbitrary;

const BITS: Domain = Domain { kind: Kind::Unsigned, min: 0, max: u128::MAX as i128 };

impl Arbitrary for Uuid {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let bits = source.choose_usually(&BITS, &|sampler| match sampler.below(16) {
            0 => Some(BITS.min),
            1 => Some(BITS.max),
            2..5 => None,
            _ => Some(standard(sampler) as i128),
        });
        Ok(Self::from_u128(bits as u128))
    }
}

/// Samples the bits of a well-formed UUID: it has the standard variant and a valid version, mostly
/// 4 or 7.
fn standard(sampler: &mut Sampler<'_>) -> u128 {
    let version = sampler.one_of(&[4, 4, 4, 4, 4, 4, 7, 7, 7, 1, 2, 3, 5, 6, 8]);
    sampler.bits() & !(0xF << 76 | 0b11 << 62) | version << 76 | 0b10 << 62
}
