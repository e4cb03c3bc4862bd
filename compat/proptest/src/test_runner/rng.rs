//! The generator of a runner. Within a case, each of its words is a choice.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::str::FromStr;

use proptest_core::ext::{self, Chooser, Supply};
use rand::TryRng;

/// There is one generator, whichever of these is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RngAlgorithm {
    XorShift,
    #[default]
    ChaCha,
    PassThrough,
    Recorder,
}

const KEYS: [(RngAlgorithm, &str); 4] = [
    (RngAlgorithm::XorShift, "xs"),
    (RngAlgorithm::ChaCha, "cc"),
    (RngAlgorithm::PassThrough, "pt"),
    (RngAlgorithm::Recorder, "rc"),
];

impl FromStr for RngAlgorithm {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        KEYS.iter().find(|key| key.1 == text).map(|key| key.0).ok_or(())
    }
}

impl Display for RngAlgorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KEYS[*self as usize].1)
    }
}

#[derive(Clone, Debug)]
pub struct TestRng(pub(super) Supply);

impl TestRng {
    pub fn from_seed(algorithm: RngAlgorithm, seed: &[u8]) -> Self {
        if algorithm == RngAlgorithm::PassThrough {
            ext::warn("forall-proptest takes the bytes of `RngAlgorithm::PassThrough` as a seed, not as choices");
        }
        let mix = |hash: u64, &byte: &u8| {
            (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Self(Supply::new(Some(seed.iter().fold(1, mix))))
    }

    pub fn deterministic_rng(_: RngAlgorithm) -> Self {
        // Any seed would do, but suites may come to rely on its values.
        Self(Supply::new(Some(3)))
    }
}

impl Chooser for TestRng {
    #[inline(always)]
    fn supply(&mut self) -> &mut Supply {
        &mut self.0
    }
}

impl TryRng for TestRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.uniform(u32::MAX.into()) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.uniform(u64::MAX))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.part(|rng| bytes.fill_with(|| rng.0.uniform(u8::MAX.into()) as u8));
        Ok(())
    }
}
