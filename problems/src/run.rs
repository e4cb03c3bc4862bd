//! One seeded run of a property, and how forall carries it out.

use std::rc::Rc;

use proptest_core::prelude::*;

/// A property's body, which tells whether the property holds for an input.
pub type Body<T> = Rc<dyn Fn(T) -> bool>;

/// The settings that every library is given; the rest stay at their defaults.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub seed: u64,
    pub cases: u32,
}

impl Run {
    /// The cases of an everyday test.
    pub const SHORT: u32 = 256;
    /// The cases of a thorough search.
    pub const LONG: u32 = 10_000;

    /// A thorough search from `seed`.
    pub fn long(seed: u64) -> Self {
        let cases = Self::LONG;
        Self { seed, cases }
    }

    /// A forall runner with these settings.
    pub fn runner(self) -> Runner {
        Runner::new().cases(self.cases.into()).seed(self.seed)
    }

    /// Checks `body` with forall. The body keeps its own record, so the report is dropped.
    pub fn check<S: Strategy>(self, strategy: S, body: impl Fn(S::Value) -> bool) {
        let _ = self.runner().check(strategy, body);
    }
}
