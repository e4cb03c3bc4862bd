//! The settings of one seeded run of a property, and the helpers that carry it out with forall.

use std::rc::Rc;

use proptest_core::prelude::*;

/// The body of a property. It returns true if the property holds for the input.
pub type Body<T> = Rc<dyn Fn(T) -> bool>;

/// The settings that every library is given for one run. All its other settings stay at their
/// defaults.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub seed: u64,
    pub cases: u32,
    /// Whether forall looks for the fields that do not matter, as it does by default. Only tests turn this off.
    pub marks_fields: bool,
}

impl Run {
    /// The number of cases in an everyday test.
    pub const SHORT: u32 = 256;
    /// The number of cases in a thorough search.
    pub const LONG: u32 = 10_000;

    pub fn new(seed: u64, cases: u32) -> Self {
        Self { seed, cases, marks_fields: true }
    }

    /// The settings for a thorough search from `seed`.
    pub fn long(seed: u64) -> Self {
        Self::new(seed, Self::LONG)
    }

    /// A forall runner with these settings.
    pub fn runner(self) -> Runner {
        Runner::new().cases(self.cases.into()).seed(self.seed).mark_fields(self.marks_fields)
    }

    /// Checks `body` with forall, on inputs from `strategy`. The body records what it sees, so the
    /// report is dropped.
    pub fn check<S: Strategy>(self, strategy: S, body: impl Fn(S::Value) -> bool) {
        let _ = self.runner().check(strategy, body);
    }
}
