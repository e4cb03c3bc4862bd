//! Typed, bounded choices: where they come from, and how they are recorded.
//! This layer knows nothing of strategies, shrinking or running.

mod alphabet;
mod alternative;
mod bytes;
#[cfg(feature = "regex")]
mod class;
mod domain;
pub(crate) mod float;
mod log;
mod nesting;
mod random;
mod recorder;
mod recording;
mod reject;
mod retry;
mod script;
mod sequence;
mod source;
mod steps;
mod walk;

pub use alternative::Odds;
#[cfg(feature = "regex")]
pub(crate) use class::Class;
pub use domain::{Domain, Kind};
pub use random::Literal;
pub(crate) use random::{CaseSeed, Dice, MAX_SIZE};
pub(crate) use recording::{Node, Recording, absorb, fingerprint};
pub(crate) use reject::Cause;
pub use reject::Reject;
pub(crate) use sequence::Lengths;
pub(crate) use source::Input;
pub use source::Source;
pub(crate) use steps::Steps;
pub(crate) use walk::{End, Obstacle, Trail, Walk};
