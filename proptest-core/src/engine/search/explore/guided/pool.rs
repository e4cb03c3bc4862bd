//! The best case for each thing that a case has been seen to do, and which of them to work on.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use forall_protocol::regressions::stable_hash;

use crate::choice::Recording;
use crate::engine::case::Verdict;
use crate::engine::case::trace::{Edge, Numbers};
use crate::engine::execute::Execution;
use crate::generate::Rng;

/// Keys below this are those of sites, each of which has three measures twice. Then come the scores, and then the edges.
const SCORES: usize = 6 << u16::BITS;
const EDGES: usize = SCORES + 1024;
/// The keys of one edge: for any number of hits, and for six ranges of more than one.
const KEYS_PER_EDGE: usize = 7;
/// How many hundredths of the batches go to the rarest feature.
const RAREST: usize = 75;

#[derive(Default)]
pub(super) struct Pool {
    /// For each key, one more than the index of its feature, or 0.
    slots: Vec<u32>,
    pub features: Vec<Feature>,
    /// How many cases it has been offered.
    offers: u64,
    /// How often a case has done something new that is worth keeping.
    pub finds: u64,
}

pub(super) struct Feature {
    pub sort: Sort,
    /// The shortest of the cases that came nearest.
    pub holder: Rc<Entry>,
    distance: u64,
    /// The work that went into cases that had it, or were meant to.
    heat: u64,
    /// The last offer that had it.
    offer: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Edge,
    /// About so many hits of an edge.
    Hits,
    /// That of a `target!`.
    Score,
    /// How near the operands at this site have come to each other.
    Miss(u16),
}

pub(super) struct Entry {
    pub case: Rc<Recording>,
    /// How many more tries there are to be at making it shorter.
    pub cuts: Cell<u32>,
}

/// One case, while its features are compared with those that are known.
struct Offer<'a> {
    case: &'a Rc<Recording>,
    entry: Option<Rc<Entry>>,
    work: u64,
}

impl Feature {
    /// Adds to its heat. More hits, and a comparison that has been met, get a smaller share of the work.
    #[inline(always)]
    fn charge(&mut self, work: u64) {
        let is_minor = matches!((self.sort, self.distance), (Sort::Hits, _) | (Sort::Miss(_), 0));
        self.heat += if is_minor { 4 * work } else { work };
    }
}

impl Sort {
    /// Whether its case belongs in the corpus. A near miss is soon found again.
    pub fn lasts(self) -> bool {
        !matches!(self, Self::Miss(_))
    }
}

/// What a case costs, in a measure that is the same in every run.
pub(super) fn work(Execution { recording, values, feedback, .. }: &Execution) -> u64 {
    let hits: u64 = feedback.trace.edges.iter().map(|edge| u64::from(edge.hits)).sum();
    (32 + recording.len() + values.len() / 4 + feedback.trace.numbers.len() / 2) as u64 + hits / 8
}

/// Gives `visit` the key and the sort of each feature of a case, and how far the case is from the best there is.
#[inline(always)]
fn each_feature(
    Execution { verdict, feedback, .. }: &Execution,
    mut visit: impl FnMut(usize, Sort, u64),
) {
    // Editing a known failure would only find it again.
    if let Verdict::Failed(_) | Verdict::Skipped = verdict {
        return;
    }
    for &Edge { index, hits } in &feedback.trace.edges {
        let key = EDGES + index as usize * KEYS_PER_EDGE;
        visit(key, Sort::Edge, 0);
        let range = match hits {
            ..2 => continue,
            2..4 => u32::from(hits) - 1,
            _ => hits.ilog2().min(5) + 1,
        };
        visit(key + range as usize, Sort::Hits, 0);
    }
    let mut is_hit = false;
    for numbers @ &Numbers { site, seen, other, .. } in &feedback.trace.numbers {
        // The compiler turns `a && b` into one branch, so `b` is pursued apart where `a` has been met.
        let is_after_a_hit = mem::replace(&mut is_hit, seen == other);
        let key = usize::from(site) * 6 + 3 * usize::from(is_after_a_hit);
        let sort = Sort::Miss(site);
        visit(key, sort, numbers.gap().unsigned_abs() as u64);
        visit(key + 1, sort, (seen ^ other).count_ones().into());
        // A sum or a product can be met from its lowest bit up, as no bit of it depends on a higher one.
        if numbers.is_constant && other > u16::MAX.into() {
            visit(key + 2, sort, (u64::BITS - (seen ^ other).trailing_zeros()).into());
        }
    }
    for (name, score) in feedback.scores.iter().filter(|_| matches!(verdict, Verdict::Passed)) {
        let bits = score.to_bits();
        let distance = if score.is_sign_negative() { bits } else { !bits << 1 >> 1 };
        visit(SCORES + stable_hash(name) as usize % (EDGES - SCORES), Sort::Score, distance);
    }
}

impl Pool {
    /// Takes a case that was recorded.
    pub fn offer(&mut self, execution: &Execution, work: u64) {
        self.offers += 1;
        let offer = &mut Offer { case: &execution.recording, entry: None, work };
        each_feature(execution, |key, sort, distance| self.note(offer, key, sort, distance));
    }

    /// Whether a case would be worth recording: it does something new, or is far shorter.
    pub fn wants(&self, execution: &Execution) -> bool {
        let mut is_wanted = false;
        each_feature(execution, |key, _, distance| {
            is_wanted |= self.index(key).is_none_or(|index| {
                let known = &self.features[index];
                distance < known.distance
                    || distance == known.distance
                        && 2 * execution.values.len() < known.holder.case.weight / 2
            });
        });
        is_wanted
    }

    #[inline(always)]
    fn index(&self, key: usize) -> Option<usize> {
        Some(self.slots.get(key)?.checked_sub(1)? as usize)
    }

    #[inline(always)]
    fn note(&mut self, offer: &mut Offer<'_>, key: usize, sort: Sort, distance: u64) {
        let Some(index) = self.index(key) else {
            return self.add(offer, key, sort, distance);
        };
        let feature = &mut self.features[index];
        if distance < feature.distance {
            if !sort.lasts() && Self::is_bloated(offer.case, &feature.holder.case) {
                return;
            }
            (feature.holder, feature.distance) = (offer.entry(), distance);
            feature.heat /= 2;
            self.finds += u64::from(sort.lasts());
        } else if distance > feature.distance || feature.offer == self.offers {
            return;
        } else if offer.case.len() < feature.holder.case.len() {
            feature.holder = offer.entry();
        }
        feature.charge(offer.work);
        feature.offer = self.offers;
    }

    #[cold]
    fn add(&mut self, offer: &mut Offer<'_>, key: usize, sort: Sort, distance: u64) {
        let holder = offer.entry();
        self.features.push(Feature { sort, holder, distance, heat: 0, offer: self.offers });
        self.slots.resize(self.slots.len().max(key + 1), 0);
        self.slots[key] = self.features.len() as u32;
        self.finds += u64::from(sort.lasts());
    }

    /// Whether a case is too long to stand for another. Near misses would be bought with ever longer ones.
    pub fn is_bloated(case: &Recording, other: &Recording) -> bool {
        case.len() > 2 * other.len() + 16
    }

    /// Most often the rarest.
    pub fn choose(&self, rng: &mut Rng) -> usize {
        if rng.below(100) >= RAREST {
            return self.any(rng);
        }
        let rarest = self.features.iter().enumerate().min_by_key(|(_, feature)| feature.heat);
        rarest.map_or(0, |(index, _)| index)
    }

    /// Charges a feature for the last case, which was made from its holder. Says whether that had it too.
    pub fn charge(&mut self, feature: usize, work: u64) -> bool {
        let feature = &mut self.features[feature];
        let has_it = feature.offer == self.offers;
        feature.charge(if has_it { 0 } else { work });
        has_it
    }

    /// One to take parts from: more often one with a rare edge.
    pub fn donor(&self, rng: &mut Rng) -> &Recording {
        let few = (0..4).map(|_| &self.features[self.any(rng)]);
        let donor = few.min_by_key(|it| (it.sort != Sort::Edge, it.heat));
        &donor.expect("there are a few").holder.case
    }

    /// More often one with a short case.
    fn any(&self, rng: &mut Rng) -> usize {
        let few = (0..2).map(|_| rng.below(self.features.len()));
        few.min_by_key(|&index| self.features[index].holder.case.len() / 16).unwrap_or(0)
    }
}

impl Offer<'_> {
    fn entry(&mut self) -> Rc<Entry> {
        let cuts = Cell::new(self.case.len().ilog2().saturating_sub(2) * 3);
        Rc::clone(
            self.entry.get_or_insert_with(|| Rc::new(Entry { case: self.case.clone(), cuts })),
        )
    }
}
