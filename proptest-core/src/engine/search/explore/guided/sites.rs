//! Chooses which comparison the guided search tries to satisfy, and fixes up checksums that an edit
//! has broken. A *site* is a place in the compiled code that compares two values.

use std::collections::HashMap;

use super::feature::FeatureKind;
use super::solve::OperandGuess;
use crate::engine::case::trace::{CoverageTrace, IntComparison};
use crate::engine::search::explore::edit::Editor;
use crate::generate::Rng;

/// The number of random comparisons among which the least-tried one is chosen.
const TOURNAMENT_SIZE: usize = 4;
/// A site is always fixed up while at least one in this many of its fix-ups helps, and otherwise
/// only at times. Most sites that look like a checksum only compare an index with a length.
const FIX_UPS_PER_HELPFUL_ONE: usize = 4;

/// What the search has learnt about each comparison site.
pub(super) struct Sites {
    /// For each site, how often an edit has been aimed at it.
    tries: Vec<u32>,
    /// For some sites, a guess that has succeeded in making their operands equal.
    guesses: HashMap<u16, OperandGuess>,
    fix_ups: HashMap<u16, FixUps>,
}

/// The fix-ups that have been made at one site.
#[derive(Default)]
struct FixUps {
    tried: usize,
    helpful: usize,
}

/// A guess that is being tried on a site, and whose result is not known yet.
#[derive(Clone, Copy)]
pub(super) struct PendingGuess(u16, OperandGuess);

impl Default for Sites {
    fn default() -> Self {
        Self { tries: vec![0; 1 << u16::BITS], guesses: HashMap::new(), fix_ups: HashMap::new() }
    }
}

impl Sites {
    /// Edits the case that produced `trace`, so that one of its comparisons should come out
    /// differently. Returns `None` if it made no edit. Otherwise returns the guess that the edit
    /// rests on, if it needed one.
    pub fn work_on(
        &mut self,
        editor: &mut Editor,
        trace: &CoverageTrace,
        target: FeatureKind,
    ) -> Option<Option<PendingGuess>> {
        let CoverageTrace { numbers, texts, .. } = trace;
        let rng = &mut editor.rng;
        if !texts.is_empty() && (numbers.is_empty() || rng.below(3) == 0) {
            let texts = self.least_tried(texts, |comparison| comparison.site, rng)?;
            return editor.solve_texts(texts).map(|()| None);
        }
        let own =
            numbers.iter().filter(|comparison| FeatureKind::Comparison(comparison.site) == target);
        let own = own.min_by_key(|comparison| comparison.gap().abs()).filter(|_| rng.below(2) == 0);
        let numbers =
            *own.or_else(|| self.least_tried(numbers, |comparison| comparison.site, rng))?;
        // The operator is unknown, so an operand is sometimes set one above or below the other.
        let offsets = &[1, u64::MAX, 0, 0, 0, 0][..if numbers.gap() == 0 { 2 } else { 6 }];
        let offset = offsets[rng.below(offsets.len())];
        if rng.below(4) > 0 && editor.substitute(numbers, offset).is_some() {
            return Some(None);
        }
        let guess = editor.try_guess(numbers.plus(offset))?;
        Some((numbers.gap() != 0).then_some(PendingGuess(numbers.site, guess)))
    }

    /// Remembers a guess if it made its site's operands equal more often `after` the edit than
    /// `before`.
    pub fn judge(
        &mut self,
        PendingGuess(site, guess): PendingGuess,
        before: &CoverageTrace,
        after: &CoverageTrace,
    ) {
        let hits = |trace: &CoverageTrace| {
            trace
                .numbers
                .iter()
                .filter(|comparison| comparison.site == site && comparison.gap() == 0)
                .count()
        };
        if hits(after) > hits(before) {
            self.guesses.insert(site, guess);
        }
    }

    /// The sites in `trace` that may compare a checksum or a length, and whose operands are equal. Only
    /// the last comparison at each site counts, since the operands of a loop's condition differ until it ends.
    pub fn checksums(&self, trace: &CoverageTrace) -> SiteSet {
        let is_checksum = |comparison: &IntComparison| {
            comparison.seen == comparison.other
                && (!comparison.is_constant || self.guesses.contains_key(&comparison.site))
        };
        let mut sites = SiteSet::default();
        for checksum in last_at_each_site(trace).filter(is_checksum) {
            sites.add(checksum.site);
        }
        sites
    }

    /// Chooses a checksum to fix up: the first comparison in `trace` that is at one of the
    /// `checksums` and does not match. Returns `None` if there is none. It also returns `None` at
    /// random, more often for a site where fix-ups have seldom helped.
    pub fn choose_fix_up(
        &mut self,
        checksums: &SiteSet,
        trace: &CoverageTrace,
        rng: &mut Rng,
    ) -> Option<IntComparison> {
        let is_broken = |comparison: &IntComparison| {
            comparison.seen != comparison.other && checksums.has(comparison.site)
        };
        let broken = last_at_each_site(trace).filter(is_broken).last()?;
        let FixUps { tried, helpful } = self.fix_ups.entry(broken.site).or_default();
        if rng.below(*tried + 1) >= FIX_UPS_PER_HELPFUL_ONE * (*helpful + 1) {
            return None;
        }
        *tried += 1;
        Some(broken)
    }

    /// Notes that a fix-up at `site` has let its case reach the code that its batch works on.
    pub fn reward_fix_up(&mut self, site: u16) {
        self.fix_ups.entry(site).or_default().helpful += 1;
    }

    /// Edits the case so that the `broken` comparison should match again. Returns `None` if it
    /// knows no way to.
    pub fn fix_up(&self, editor: &mut Editor, broken: IntComparison) -> Option<()> {
        let substituted = if broken.is_constant { None } else { editor.substitute(broken, 0) };
        substituted.or_else(|| editor.apply_guess(*self.guesses.get(&broken.site)?, broken))
    }

    fn least_tried<'a, T>(
        &mut self,
        all: &'a [T],
        site: impl Fn(&T) -> u16,
        rng: &mut Rng,
    ) -> Option<&'a T> {
        let few = (0..TOURNAMENT_SIZE).filter_map(|_| all.get(rng.below(all.len().max(1))));
        let chosen = few.min_by_key(|comparison| self.tries[usize::from(site(comparison))])?;
        let tries = &mut self.tries[usize::from(site(chosen))];
        *tries = tries.saturating_add(1);
        Some(chosen)
    }
}

/// The last comparison that `trace` has at each site, latest first.
fn last_at_each_site(trace: &CoverageTrace) -> impl Iterator<Item = IntComparison> {
    let mut later = SiteSet::default();
    trace.numbers.iter().rev().copied().filter(move |comparison| later.add(comparison.site))
}

/// A small bit set of sites. Different sites may share a bit, which only misleads the search a
/// little.
#[derive(Default)]
pub(super) struct SiteSet([u64; 32]);

impl SiteSet {
    fn has(&self, site: u16) -> bool {
        self.0[usize::from(site) / 64 % 32] >> (site % 64) & 1 == 1
    }

    /// Adds `site`, and returns true if it was not in the set.
    fn add(&mut self, site: u16) -> bool {
        let is_new = !self.has(site);
        self.0[usize::from(site) / 64 % 32] |= 1 << (site % 64);
        is_new
    }
}
