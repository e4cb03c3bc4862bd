//! Counts the variants of an enum that has `#[serde(other)]`, and that serde has buffered.
//!
//! Such an enum lists no variants and accepts any index, so their number is first guessed. Once whole values can be made,
//! their `Debug` text shows which index is the first to select the `other` variant. If the guess was too low, the type is
//! learnt again.

use std::collections::HashMap;

use super::Learner;
use crate::bridges::serde::schema::NodeId;
use crate::bridges::serde::value::Value;
use crate::panics;

/// The number of variants that an enum is taken to have, unless it is known to have more.
pub(super) const ASSUMED_VARIANTS: u128 = 16;
/// The most variants that are looked for by their index. This index itself selects the `other` variant.
pub(super) const MAX_VARIANTS: u128 = 1000;

/// The number of variants of each enum that has more than [`ASSUMED_VARIANTS`], by the path of its place.
pub(super) type VariantCounts = HashMap<String, u128>;

/// An enum whose number of variants has been guessed.
pub(super) struct Guess {
    /// The node of the enum, or of its tag.
    pub node: NodeId,
    /// The arm for the `other` variant.
    pub other: NodeId,
    /// True if `node` is a tag, whose values are bare indices.
    pub is_tag: bool,
}

impl Learner<'_> {
    /// Returns the variant counts for the next attempt to learn the type: the current counts,
    /// raised for each enum that has turned out to have more variants.
    pub(super) fn raised_variant_counts(&self) -> VariantCounts {
        let mut counts = self.corrections.variant_counts.clone();
        let reachable = self.schema.reachable(|node| self.schema.has_example(node));
        for &Guess { other, is_tag, .. } in &self.guesses {
            let Some(position) = reachable.iter().position(|&(node, _)| node == other) else {
                continue;
            };
            let text_of = |index| {
                let key = Value::Unsigned(index);
                let variant = if is_tag { key } else { Value::Map(vec![(key, Value::Unit)]) };
                let input = self.input_through(&reachable, position, variant)?;
                panics::catch(|| (self.subject.describe)(&input)).ok()?
            };
            let Some(others_text) = text_of(MAX_VARIANTS) else { continue };
            let count = (ASSUMED_VARIANTS..MAX_VARIANTS)
                .find(|&index| text_of(index).as_ref() == Some(&others_text));
            if let Some(count) = count.filter(|&count| count > ASSUMED_VARIANTS) {
                let known = counts.entry(self.schema[other].place.path()).or_default();
                *known = count.max(*known);
            }
        }
        counts
    }
}
