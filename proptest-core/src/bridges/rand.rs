//! Random number generators for `rand` whose every output is a choice, and so replays and shrinks.

use crate::engine::case::body::running;
use crate::source::{Reject, Source};
use crate::strategy::arbitrary::Arbitrary;

/// A random number generator for code under test that takes one from `rand`. Its outputs are
/// choices of the running case, so they replay, and shrink towards 0. They are not shown in the
/// report.
///
/// It needs the feature `rand_08`, `rand_09` or `rand_010`, for that version of `rand`. Within a
/// strategy, [`Source`] is such a generator itself.
///
/// ```
/// use proptest_core::{bridges::DrawnRng, prelude::*};
///
/// # #[cfg(feature = "rand_010")] {
/// # use rand_core_010::Rng;
/// fn jitter(rng: &mut impl Rng) -> u32 {
///     rng.next_u32() % 100
/// }
/// forall!(delay in 0..1000u32 => delay + jitter(&mut DrawnRng) < 1100);
/// # }
/// ```
///
/// # Panics
///
/// If it is used on a thread that runs no case.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawnRng;

impl Arbitrary for DrawnRng {
    fn arbitrary(_: &mut Source) -> Result<Self, Reject> {
        Ok(Self)
    }
}

/// What the implementations of all three versions of `rand`'s trait are built on.
trait Words {
    fn up_to(&mut self, max: u64) -> u64;

    fn fill(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.up_to(u8::MAX.into()) as u8);
    }
}

impl Words for Source {
    fn up_to(&mut self, max: u64) -> u64 {
        self.uniform(max)
    }
}

impl Words for DrawnRng {
    fn up_to(&mut self, max: u64) -> u64 {
        running("DrawnRng").source().uniform(max)
    }
}

macro_rules! generators {
    ($($generator:ty),*) => {$(
        #[cfg(feature = "rand_08")]
        impl rand_core_06::RngCore for $generator {
            words!();

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
                Words::fill(self, bytes);
                Ok(())
            }
        }

        #[cfg(feature = "rand_09")]
        impl rand_core_09::RngCore for $generator {
            words!();
        }

        #[cfg(feature = "rand_010")]
        impl rand_core_010::TryRng for $generator {
            type Error = std::convert::Infallible;

            fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
                Ok(self.up_to(u32::MAX.into()) as u32)
            }

            fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
                Ok(self.up_to(u64::MAX))
            }

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
                Words::fill(self, bytes);
                Ok(())
            }
        }
    )*};
}

#[cfg(any(feature = "rand_08", feature = "rand_09"))]
macro_rules! words {
    () => {
        fn next_u32(&mut self) -> u32 {
            self.up_to(u32::MAX.into()) as u32
        }

        fn next_u64(&mut self) -> u64 {
            self.up_to(u64::MAX)
        }

        fn fill_bytes(&mut self, bytes: &mut [u8]) {
            Words::fill(self, bytes);
        }
    };
}

generators!(Source, DrawnRng);
