//! Drawing again after a value was refused.

use std::borrow::Cow;

use super::source::{Feed, Mark};
use super::{Obstacle, Reject, Source};

/// How many values in a row may be refused before the case is rejected.
pub(super) const ATTEMPTS: usize = 1000;

/// For each filter of the run, by its reason: how many cases it has rejected, or `None` once it has
/// let a value through.
#[derive(Default)]
pub(super) struct Filters(Vec<(String, Option<u64>)>);

impl Filters {
    fn rejections(&mut self, reason: &str) -> &mut Option<u64> {
        let known = self.0.iter().position(|(known, _)| known == reason);
        let at = known.unwrap_or_else(|| {
            self.0.push((reason.to_owned(), Some(0)));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }
}

impl Source {
    /// Runs `attempt` until it gives a value. Only the choices of that last try are kept.
    #[expect(clippy::ptr_arg, reason = "a borrowed reason is cloned for free")]
    pub(crate) fn filter<T>(
        &mut self,
        reason: &Cow<'static, str>,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, Reject>,
    ) -> Result<T, Reject> {
        let was_improvising = self.improvising;
        for _ in 0..ATTEMPTS {
            let mark = self.mark();
            if let Some(value) = attempt(self)? {
                *self.filters.rejections(reason) = None;
                self.improvising = was_improvising;
                return Ok(value);
            }
            if self.prunes() {
                self.filters.rejections(reason);
                return Err(Reject::new(reason.clone()));
            }
            if !self.retry(&mark) {
                break;
            }
        }
        self.cut(Obstacle::Refusals);
        if let Some(rejections) = self.filters.rejections(reason) {
            *rejections += 1;
        }
        Err(Reject::new(reason.clone()))
    }

    /// The filter that has rejected most cases without ever passing a value, and how many.
    pub(crate) fn dead_filter(&self) -> Option<(String, u64)> {
        let (reason, rejections) = self.filters.0.iter().max_by_key(|filter| filter.1)?;
        rejections.map(|rejections| (reason.clone(), rejections))
    }

    /// Returns to `mark`, if a second try could differ. Choices that were dictated could not.
    pub(super) fn retry(&mut self, mark: &Mark) -> bool {
        match &self.feed {
            Feed::Random => {}
            Feed::Bytes(bytes) => self.improvising = bytes.is_spent(),
            Feed::Script(script) if script.supplied == mark.supplied => self.improvising = true,
            _ => return false,
        }
        self.rewind(mark);
        self.random.restyle();
        true
    }
}
