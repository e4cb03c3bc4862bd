//! Lists the *features* of a case that has run, for the corpus to compare with those of earlier ones.
//!
//! A feature is something that a case can achieve: taking an edge, taking it a certain number of
//! times, a high `target!` score, or bringing the operands of a comparison close together. A case's
//! *distance* for a feature says how far it is from the best possible, so lower is better.

use std::mem;

use forall_protocol::regressions::stable_hash;

use super::focus::Focus;
use crate::engine::case::Status;
use crate::engine::case::trace::{Edge, IntComparison};
use crate::engine::execute::Execution;

/// Each feature has an integer key, and each comparison site and each edge has a group of this many. A site uses
/// six: three measures of distance, with and without a preceding match. An edge uses one for being taken at all,
/// and six for ranges of two or more hits.
pub(super) const KEYS_PER_GROUP: usize = 8;
/// The first key of the features of `target!` scores, which follow those of comparisons.
const FIRST_SCORE_KEY: usize = KEYS_PER_GROUP << u16::BITS;
/// The first key of the features of edges, which follow those of scores.
const FIRST_EDGE_KEY: usize = FIRST_SCORE_KEY + 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FeatureKind {
    /// A control-flow edge was taken.
    Edge,
    /// An edge was taken a number of times that lies in a certain range.
    Hits,
    /// A `target!` has a high score.
    Score,
    /// The operands of the comparison at this site are close to each other.
    Comparison(u16),
}

impl FeatureKind {
    /// Whether this kind of feature counts as coverage. Comparisons do not: their cases are soon
    /// found again, so they are normally not stored on disk.
    pub fn is_coverage(self) -> bool {
        !matches!(self, Self::Comparison(_))
    }

    pub fn focus(self) -> Focus {
        if self.is_coverage() { Focus::Coverage } else { Focus::Comparisons }
    }
}

/// The key of the feature of taking the edge with this `index` at all.
#[inline(always)]
pub(super) fn edge_key(index: u32) -> usize {
    FIRST_EDGE_KEY + index as usize * KEYS_PER_GROUP
}

/// Calls `visit` with the key, the kind and the distance of each feature that a case has.
#[inline(always)]
pub(super) fn each_feature(
    Execution { status, feedback, .. }: &Execution,
    mut visit: impl FnMut(usize, FeatureKind, u64),
) {
    // Editing a known failure would only find it again.
    if let Status::Failed(_) | Status::Skipped = status {
        return;
    }
    for &Edge { index, hits } in &feedback.trace.edges {
        let key = edge_key(index);
        visit(key, FeatureKind::Edge, 0);
        let range = match hits {
            ..2 => continue,
            2..4 => u32::from(hits) - 1,
            _ => hits.ilog2().min(5) + 1,
        };
        visit(key + range as usize, FeatureKind::Hits, 0);
    }
    let mut is_hit = false;
    for numbers @ &IntComparison { site, seen, other, .. } in &feedback.trace.numbers {
        // The compiler may turn `a && b` into one branch, so `b` gets separate features for when `a`
        // has matched.
        let is_after_a_hit = mem::replace(&mut is_hit, seen == other);
        let key = usize::from(site) * KEYS_PER_GROUP + 3 * usize::from(is_after_a_hit);
        let kind = FeatureKind::Comparison(site);
        visit(key, kind, numbers.gap().unsigned_abs() as u64);
        visit(key + 1, kind, (seen ^ other).count_ones().into());
        // A sum or a product can be matched from its lowest bit up, since no bit of it depends on a
        // higher one.
        if numbers.is_constant && other > u16::MAX.into() {
            visit(key + 2, kind, (u64::BITS - (seen ^ other).trailing_zeros()).into());
        }
    }
    for (name, score) in feedback.scores.iter().filter(|_| matches!(status, Status::Passed)) {
        let bits = score.to_bits();
        let distance = if score.is_sign_negative() { bits } else { !bits << 1 >> 1 };
        visit(
            FIRST_SCORE_KEY + stable_hash(name) as usize % (FIRST_EDGE_KEY - FIRST_SCORE_KEY),
            FeatureKind::Score,
            distance,
        );
    }
}
