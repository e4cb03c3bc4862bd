//! Stands in for `std::time::Instant` where there is no clock, and `Instant::now` would panic.

use std::ops::Add;
use std::time::Duration;

/// A time on a clock that never moves, so that no deadline is ever reached.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::ZERO)
    }

    pub fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration)
    }
}
