//! Bridges for code that is written against other crates' sources of values: `arbitrary`, `rand`
//! and `serde`.

#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(any(feature = "rand_08", feature = "rand_09", feature = "rand_010"))]
mod rand;
#[cfg(feature = "serde")]
mod serde;

#[cfg(feature = "arbitrary")]
pub use arbitrary::{FromArbitrary, from_arbitrary};
#[cfg(any(feature = "rand_08", feature = "rand_09", feature = "rand_010"))]
pub use rand::DrawnRng;
#[cfg(feature = "serde")]
pub use serde::{FromSerde, from_serde};
