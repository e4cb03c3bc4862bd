//! proptest's `TestRng`, the random generator of a runner. Within a case, each word that it gives
//! is a choice.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::str::FromStr;

use proptest_core::ext::{self, Chooser, Supply};
use rand::TryRng;

/// proptest's choice of generator. It is accepted for compatibility, but every variant gives the
/// same generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RngAlgorithm {
    XorShift,
    #[default]
    ChaCha,
    PassThrough,
    Recorder,
}

/// The name of each algorithm in proptest's configuration, in the order of the variants.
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

/// The generator that strategies and `prop_perturb` closures take random bits from.
#[derive(Clone, Debug)]
pub struct TestRng(pub(super) Supply);

impl TestRng {
    /// Makes a generator whose words depend only on `seed`.
    pub fn from_seed(algorithm: RngAlgorithm, seed: &[u8]) -> Self {
        if algorithm == RngAlgorithm::PassThrough {
            ext::warn("forall-proptest takes the bytes of `RngAlgorithm::PassThrough` as a seed, not as choices");
        }
        // A strategy may draw `seed`, so that a saved case holds it. Like the words that follow from a
        // seed, this folding of its bytes is therefore part of the saved format, and must not change.
        let fold_byte = |hash: u64, &byte: &u8| {
            (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Self(Supply::new(Some(seed.iter().fold(1, fold_byte))))
    }

    /// Makes a generator with a fixed seed.
    pub fn deterministic_rng(_: RngAlgorithm) -> Self {
        // Any seed would do, but it must not change, since test suites may rely on the values that
        // it gives.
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
