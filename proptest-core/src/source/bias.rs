//! Changes how often random cases give a value, without changing which choices stand for it. The
//! compatibility layers and the bridges use this, because their choices are a stored format.

use super::{Reject, Source};
use crate::generate::Sampler;

/// The most times that an unwanted random value is drawn again.
const MAX_REDRAWS: usize = 100;

impl Source {
    /// Lets `suggest` decide the results of the next choices, if those would be random. It gets a function
    /// that gives a random number below its argument. A list's first choice is its length.
    pub(crate) fn suggest(
        &mut self,
        suggest: impl FnOnce(&mut dyn FnMut(usize) -> usize) -> Vec<i128>,
    ) {
        if self.feed.is_random() && !self.random.has_plan() {
            let mut sampler = Sampler::new(&mut self.random, &self.log);
            let results = suggest(&mut |count| sampler.uniform(count));
            self.shortcuts.direct_choices &= results.is_empty();
            self.random.plan_results(results);
        }
    }

    /// Generates a value with `generate`, and does so again while it is random and not `is_wanted`.
    #[inline]
    pub(crate) fn prefer<T>(
        &mut self,
        generate: impl Fn(&mut Self) -> Result<T, Reject>,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Result<T, Reject> {
        let mut redraws = 0;
        loop {
            let checkpoint = self.checkpoint();
            let value = generate(self)?;
            if is_wanted(&value)
                || !self.feed.is_random()
                || redraws == MAX_REDRAWS
                || !self.retry(&checkpoint)
            {
                return Ok(value);
            }
            redraws += 1;
        }
    }
}
