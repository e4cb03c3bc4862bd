//! The in-memory corpus of a guided search: the best case for each feature, and which feature to
//! work on next.

use std::cell::Cell;
use std::rc::Rc;

use super::feature::{FeatureKind, each_feature, edge_key};
use super::focus::Focus;
use super::slots::{Slot, Slots};
use crate::choice::Recording;
use crate::engine::case::trace::Edge;
use crate::engine::execute::Execution;
use crate::engine::search::explore::edit::Donors;
use crate::generate::Rng;

/// The share of batches that go to the feature with the least `Feature::effort`. The rest go to
/// random features.
const LEAST_EFFORT_PERCENT: usize = 75;
/// Only one case in this many adds to the effort of all its features, and it adds this many times
/// its work. Updating every feature takes longer than running a small case.
const CHARGED_ONE_IN: u64 = 4;
/// The number of features of each focus that are on the shortlist.
const SHORTLIST_LEN: usize = 48;
/// The number of batches that are chosen from one shortlist.
const SHORTLIST_USES: usize = 12;

/// All the features that any case has had, each with its best case.
#[derive(Default)]
pub(super) struct Corpus {
    slots: Slots,
    pub features: Vec<Feature>,
    /// The indices of the features that had the least effort a few batches ago, and of those that
    /// have been added or improved since. Looking at all features for each batch would be slow.
    shortlist: Vec<usize>,
    shortlist_uses_left: usize,
    /// The number of cases that have been offered to the corpus.
    offers: u64,
    /// The number of edges that any case has taken.
    pub edges: usize,
    /// How often a case has covered something new or raised a score.
    pub finds: u64,
}

pub(super) struct Feature {
    pub kind: FeatureKind,
    /// The shortest of the cases with the least distance for this feature.
    pub best: Rc<Entry>,
    key: usize,
    /// True for a range of hit counts, and for a comparison whose operands are already equal.
    is_minor: bool,
    /// The total work of the cases that had this feature, or were edited in order to have it.
    effort: u64,
    /// The value of `Corpus::offers` when work was last added to `effort`.
    charged_offer: u64,
}

/// A case of the corpus, which several features may share.
pub(super) struct Entry {
    pub case: Rc<Recording>,
    /// The number of further attempts to make the case shorter.
    pub shortenings_left: Cell<u32>,
}

impl Feature {
    /// Adds the `work` of the case with this `offer` number to the feature's effort, unless that has been
    /// done. A minor feature is charged four times as much, so that it gets fewer batches.
    #[inline(always)]
    fn charge(&mut self, offer: u64, work: u64) {
        if self.charged_offer != offer {
            self.charged_offer = offer;
            self.effort += if self.is_minor { 4 * work } else { work };
        }
    }
}

/// An estimate of what a case cost to run. Unlike its time, this is the same in every run.
pub(super) fn work(Execution { recording, values, feedback, .. }: &Execution) -> u64 {
    let hits: u64 = feedback.trace.edges.iter().map(|edge| u64::from(edge.hits)).sum();
    (32 + recording.len() + values.len() / 4 + feedback.trace.numbers.len() / 2) as u64 + hits / 8
}

impl Corpus {
    /// Keeps a recorded case for each feature at which it is new, closer or shorter than the best
    /// so far.
    pub fn offer(&mut self, execution: &Execution, work: u64) {
        self.offer_for(None, execution, work);
    }

    /// Like [`Self::offer`], for a case that was made by editing the best case of the feature with
    /// the index `target`, if one is given. Returns whether the case has that feature too.
    pub fn offer_for(&mut self, target: Option<usize>, execution: &Execution, work: u64) -> bool {
        self.offers += 1;
        let case = &execution.recording;
        let len = case.len() as u32;
        let target_key = target.map_or(usize::MAX, |target| self.features[target].key);
        if let Some(target) = target {
            self.features[target].charge(self.offers, work);
        }
        let is_charged = self.offers.is_multiple_of(CHARGED_ONE_IN);
        let mut has_target = false;
        let mut entry = None;
        each_feature(
            execution,
            #[inline(always)]
            |key, kind, distance| {
                let slot = self.slots.get(key);
                if (distance, len) < (slot.distance, slot.len) {
                    let entry = entry.get_or_insert_with(|| Entry::new(case));
                    has_target |= self.improve(key, kind, distance, entry) && key == target_key;
                    return;
                }
                has_target |= (key == target_key) & (distance == slot.distance);
                if is_charged && distance == slot.distance {
                    self.features[slot.index as usize].charge(self.offers, CHARGED_ONE_IN * work);
                }
            },
        );
        has_target
    }

    /// Makes `entry` the best case for the feature `key`. The caller has checked that it is closer
    /// or shorter than the current best. Returns false, and changes nothing, if `entry` is too long
    /// to replace that case.
    #[cold]
    fn improve(&mut self, key: usize, kind: FeatureKind, distance: u64, entry: &Rc<Entry>) -> bool {
        let old = self.slots.get(key);
        let index = if old.is_empty() { self.features.len() } else { old.index as usize };
        let is_minor =
            matches!((kind, distance), (FeatureKind::Hits, _) | (FeatureKind::Comparison(_), 0));
        let best = Rc::clone(entry);
        match self.features.get_mut(index) {
            Some(feature)
                if !kind.is_coverage() && Self::is_bloated(&entry.case, &feature.best.case) =>
            {
                return false;
            }
            Some(feature) => {
                let effort =
                    if distance < old.distance { feature.effort / 2 } else { feature.effort };
                *feature = Feature { best, is_minor, effort, ..*feature };
            }
            None => {
                let charged_offer = self.offers;
                self.features.push(Feature { kind, best, key, is_minor, effort: 0, charged_offer });
                self.edges += usize::from(kind == FeatureKind::Edge);
            }
        }
        if old.is_empty() || distance < old.distance {
            self.finds += u64::from(kind.is_coverage());
            self.shortlist.push(index);
        }
        self.slots.set(key, Slot { distance, len: entry.case.len() as u32, index: index as u32 });
        true
    }

    /// Whether an unrecorded case is worth rerunning to record it: it has a new or closer feature,
    /// or is far shorter than the best for one.
    pub fn wants(&self, execution: &Execution) -> bool {
        let doubled_len = 2 * execution.values.len() as u32 + 2;
        let mut is_wanted = false;
        each_feature(execution, |key, _, distance| {
            let slot = self.slots.get(key);
            is_wanted |= (distance, doubled_len) < (slot.distance, slot.len);
        });
        is_wanted
    }

    /// Whether a case has taken an edge that none of the corpus has.
    pub fn has_new_edge(&self, execution: &Execution) -> bool {
        let is_new = |edge: &Edge| self.slots.get(edge_key(edge.index)).is_empty();
        execution.feedback.trace.edges.iter().any(is_new)
    }

    /// Whether `case` is too long to replace `other`. Without this limit, the corpus would keep
    /// ever longer cases for ever closer comparisons.
    pub fn is_bloated(case: &Recording, other: &Recording) -> bool {
        case.len() > 2 * other.len() + 16
    }

    /// The index of the feature for the next batch. It is usually the feature of this `focus` that
    /// has had the least effort.
    pub fn choose(&mut self, focus: Focus, rng: &mut Rng) -> usize {
        if rng.below(100) >= LEAST_EFFORT_PERCENT {
            return self.any(rng);
        }
        if self.shortlist_uses_left == 0 {
            self.shortlist =
                [Focus::Coverage, Focus::Comparisons].map(|focus| self.least_tried(focus)).concat();
            self.shortlist_uses_left = SHORTLIST_USES;
        }
        self.shortlist_uses_left -= 1;
        let rank = |&index: &usize| {
            (self.features[index].kind.focus() != focus, self.features[index].effort)
        };
        self.shortlist.iter().copied().min_by_key(rank).unwrap_or(0)
    }

    /// The indices of the features of `focus` that belong on the shortlist.
    fn least_tried(&self, focus: Focus) -> Vec<usize> {
        let of_focus =
            self.features.iter().enumerate().filter(|(_, feature)| feature.kind.focus() == focus);
        let mut ranked = Vec::from_iter(of_focus.map(|(index, feature)| (feature.effort, index)));
        if ranked.len() > SHORTLIST_LEN {
            ranked.select_nth_unstable(SHORTLIST_LEN);
        }
        ranked.into_iter().take(SHORTLIST_LEN).map(|(_, index)| index).collect()
    }

    /// The index of a random feature. Features with short cases are preferred.
    fn any(&self, rng: &mut Rng) -> usize {
        let few = (0..2).map(|_| rng.below(self.features.len()));
        few.min_by_key(|&index| self.slots.get(self.features[index].key).len / 16).unwrap_or(0)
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

impl Entry {
    #[cold]
    fn new(case: &Rc<Recording>) -> Rc<Self> {
        let shortenings_left = Cell::new(case.len().ilog2().saturating_sub(2) * 3);
        Rc::new(Self { case: Rc::clone(case), shortenings_left })
    }
}
