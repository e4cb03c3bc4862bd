//! Counts occurrences of text labels, such as the reasons for which cases were rejected.

use std::cmp::Reverse;
use std::collections::HashMap;

/// Once there are this many different labels, further ones are counted together, so that memory
/// stays bounded.
pub(super) const MAX_LABELS: usize = 1000;
pub(super) const OTHERS: &str = "(others)";

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    counts: HashMap<String, u64>,
    total: u64,
}

impl Tally {
    pub fn add(&mut self, label: &str) {
        self.total += 1;
        if let Some(count) = self.counts.get_mut(label) {
            *count += 1;
        } else {
            let label = if self.counts.len() < MAX_LABELS { label } else { OTHERS };
            *self.counts.entry(label.to_owned()).or_default() += 1;
        }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// Each label with its count, the most frequent first.
    pub fn by_count(&self) -> Vec<(&str, u64)> {
        let mut counts: Vec<_> =
            self.counts.iter().map(|(label, &count)| (label.as_str(), count)).collect();
        counts.sort_by_key(|&(label, count)| (Reverse(count), label));
        counts
    }
}
