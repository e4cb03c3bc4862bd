//! The in-memory corpus of a guided search: the best case for each *feature*, and which feature to
//! work on next.
//!
//! A feature is something that a case can achieve: taking an edge, taking it a certain number of
//! times, a high `target!` score, or bringing the operands of a comparison close together.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use forall_protocol::regressions::stable_hash;

use super::focus::Focus;
use crate::choice::Recording;
use crate::engine::case::Status;
use crate::engine::case::trace::{Edge, IntComparison};
use crate::engine::execute::Execution;
use crate::engine::search::explore::edit::Donors;
use crate::generate::Rng;

/// The first key of the features of `target!` scores. Each feature has an integer key, and the keys
/// below this one are for comparisons, which have six each: three measures of distance, with and
/// without a preceding match.
const FIRST_SCORE_KEY: usize = 6 << u16::BITS;
/// The first key of the features of edges, which follow those of scores.
const FIRST_EDGE_KEY: usize = FIRST_SCORE_KEY + 1024;
/// The number of keys for each edge: one for being taken at all, and six for ranges of two or more
/// hits.
const KEYS_PER_EDGE: usize = 7;
/// The share of batches that go to the feature with the least effort behind it. The rest go to
/// random features.
const LEAST_EFFORT_PERCENT: usize = 75;

/// All the features that any case has had, each with its best case.
#[derive(Default)]
pub(super) struct Corpus {
    /// For each key, the index of its feature plus one, or 0 if no case has had that feature.
    slots: Vec<u32>,
    pub features: Vec<Feature>,
    /// The number of cases that have been offered to the corpus.
    offers: u64,
    /// The number of edges that any case has taken.
    pub edges: usize,
    /// How often a case has covered something new or raised a score.
    pub finds: u64,
}

pub(super) struct Feature {
    pub kind: FeatureKind,
    /// The shortest of the cases with the least `distance` for this feature.
    pub best: Rc<Entry>,
    /// The number of nodes of the best case. Every case that has the feature is compared with this, so it is
    /// kept here rather than behind two pointers.
    len: usize,
    /// How far the best case is from the best possible for this feature. It is always 0 for edges.
    distance: u64,
    /// The total work of the cases that had this feature, or were edited in order to have it.
    effort: u64,
    /// The value of `Corpus::offers` when a case last had this feature.
    offer: u64,
}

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

/// A case of the corpus, which several features may share.
pub(super) struct Entry {
    pub case: Rc<Recording>,
    /// The number of further attempts to make the case shorter.
    pub shortenings_left: Cell<u32>,
}

/// A case that is being offered to the corpus, with its entry once some feature has kept it.
struct Offer<'a> {
    case: &'a Rc<Recording>,
    entry: Option<Rc<Entry>>,
    work: u64,
}

impl Feature {
    /// Adds `work` to the feature's effort. Hit counts, and comparisons whose operands are already
    /// equal, are charged four times as much, so that they get fewer batches.
    #[inline(always)]
    fn charge(&mut self, work: u64) {
        let is_minor = matches!(
            (self.kind, self.distance),
            (FeatureKind::Hits, _) | (FeatureKind::Comparison(_), 0)
        );
        self.effort += if is_minor { 4 * work } else { work };
    }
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

/// An estimate of what a case cost to run. Unlike its time, this is the same in every run.
pub(super) fn work(Execution { recording, values, feedback, .. }: &Execution) -> u64 {
    let hits: u64 = feedback.trace.edges.iter().map(|edge| u64::from(edge.hits)).sum();
    (32 + recording.len() + values.len() / 4 + feedback.trace.numbers.len() / 2) as u64 + hits / 8
}

/// Calls `visit` with the key, the kind and the distance of each feature that a case has.
#[inline(always)]
fn each_feature(
    Execution { status, feedback, .. }: &Execution,
    mut visit: impl FnMut(usize, FeatureKind, u64),
) {
    // Editing a known failure would only find it again.
    if let Status::Failed(_) | Status::Skipped = status {
        return;
    }
    for &Edge { index, hits } in &feedback.trace.edges {
        let key = FIRST_EDGE_KEY + index as usize * KEYS_PER_EDGE;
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
        let key = usize::from(site) * 6 + 3 * usize::from(is_after_a_hit);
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

impl Corpus {
    /// Keeps a recorded case for each feature at which it is new, closer or shorter than the best
    /// so far.
    pub fn offer(&mut self, execution: &Execution, work: u64) {
        self.offers += 1;
        let offer = &mut Offer { case: &execution.recording, entry: None, work };
        each_feature(execution, |key, kind, distance| self.note(offer, key, kind, distance));
    }

    /// Whether an unrecorded case is worth rerunning to record it: it has a new or closer feature,
    /// or is far shorter than the best for one.
    pub fn wants(&self, execution: &Execution) -> bool {
        let mut is_wanted = false;
        each_feature(execution, |key, _, distance| {
            is_wanted |= self.index(key).is_none_or(|index| {
                let known = &self.features[index];
                distance < known.distance
                    || distance == known.distance
                        && 2 * execution.values.len() < known.best.case.weight / 2
            });
        });
        is_wanted
    }

    /// Whether a case has taken an edge that none of the corpus has.
    pub fn has_new_edge(&self, execution: &Execution) -> bool {
        let is_new = |edge: &Edge| {
            self.index(FIRST_EDGE_KEY + edge.index as usize * KEYS_PER_EDGE).is_none()
        };
        execution.feedback.trace.edges.iter().any(is_new)
    }

    #[inline(always)]
    fn index(&self, key: usize) -> Option<usize> {
        Some(self.slots.get(key)?.checked_sub(1)? as usize)
    }

    #[inline(always)]
    fn note(&mut self, offer: &mut Offer<'_>, key: usize, kind: FeatureKind, distance: u64) {
        let Some(index) = self.index(key) else {
            return self.add(offer, key, kind, distance);
        };
        let feature = &mut self.features[index];
        if distance < feature.distance {
            if !kind.is_coverage() && Self::is_bloated(offer.case, &feature.best.case) {
                return;
            }
            feature.best = offer.entry();
            feature.len = offer.case.len();
            feature.distance = distance;
            feature.effort /= 2;
            self.finds += u64::from(kind.is_coverage());
        } else if distance > feature.distance || feature.offer == self.offers {
            return;
        } else if offer.case.len() < feature.len {
            feature.best = offer.entry();
            feature.len = offer.case.len();
        }
        feature.charge(offer.work);
        feature.offer = self.offers;
    }

    #[cold]
    fn add(&mut self, offer: &mut Offer<'_>, key: usize, kind: FeatureKind, distance: u64) {
        let best = offer.entry();
        self.features.push(Feature { kind, best, len: offer.case.len(), distance, effort: 0, offer: self.offers });
        self.slots.resize(self.slots.len().max(key + 1), 0);
        self.slots[key] = self.features.len() as u32;
        self.edges += usize::from(kind == FeatureKind::Edge);
        self.finds += u64::from(kind.is_coverage());
    }

    /// Whether `case` is too long to replace `other`. Without this limit, ever longer cases would
    /// win by ever closer comparisons.
    pub fn is_bloated(case: &Recording, other: &Recording) -> bool {
        case.len() > 2 * other.len() + 16
    }

    /// The index of the feature for the next batch, which is usually the one of this `focus` with the
    /// least effort behind it.
    pub fn choose(&self, focus: Focus, rng: &mut Rng) -> usize {
        if rng.below(100) >= LEAST_EFFORT_PERCENT {
            return self.any(rng);
        }
        let rank = |feature: &Feature| (feature.kind.focus() != focus, feature.effort);
        let rarest = self.features.iter().enumerate().min_by_key(|(_, feature)| rank(feature));
        rarest.map_or(0, |(index, _)| index)
    }

    /// Charges a feature for the latest case, which was an edit of its best case. Returns whether
    /// the latest case had the feature too.
    pub fn charge(&mut self, feature: usize, work: u64) -> bool {
        let feature = &mut self.features[feature];
        let has_it = feature.offer == self.offers;
        feature.charge(if has_it { 0 } else { work });
        has_it
    }

    /// The index of a random feature. Features with short cases are preferred.
    fn any(&self, rng: &mut Rng) -> usize {
        let few = (0..2).map(|_| rng.below(self.features.len()));
        few.min_by_key(|&index| self.features[index].len / 16).unwrap_or(0)
    }
}

impl Donors for Corpus {
    /// Prefers cases with a rarely taken edge.
    fn donor(&self, rng: &mut Rng) -> &Recording {
        let few = (0..4).map(|_| &self.features[self.any(rng)]);
        let donor = few.min_by_key(|feature| (feature.kind != FeatureKind::Edge, feature.effort));
        &donor.expect("there are a few").best.case
    }
}

impl Offer<'_> {
    fn entry(&mut self) -> Rc<Entry> {
        let shortenings_left = Cell::new(self.case.len().ilog2().saturating_sub(2) * 3);
        Rc::clone(
            self.entry.get_or_insert_with(|| {
                Rc::new(Entry { case: self.case.clone(), shortenings_left })
            }),
        )
    }
}
