//! What is known of the places in the code that compare, and which comparison to work on.

use std::collections::HashMap;

use super::edit::Editor;
use super::pool::Sort;
use super::solve::Lever;
use crate::engine::case::trace::{Numbers, Trace};
use crate::generate::Rng;

/// Of so many comparisons at random, the one that has been tried least is worked on.
const FEW: usize = 4;

pub(super) struct Sites {
    /// How often each has been worked on.
    tries: Vec<u32>,
    /// What has made its operands equal.
    levers: HashMap<u16, Lever>,
}

/// A lever that is being tried on a site.
#[derive(Clone, Copy)]
pub(super) struct Guess(u16, Lever);

impl Default for Sites {
    fn default() -> Self {
        Self { tries: vec![0; 1 << u16::BITS], levers: HashMap::new() }
    }
}

impl Sites {
    /// Edits the case that has made `trace`, so that one of its comparisons should turn out otherwise.
    /// If it can, it gives the guess that this rests on, if any.
    pub fn work_on(
        &mut self,
        editor: &mut Editor,
        trace: &Trace,
        aim: Sort,
    ) -> Option<Option<Guess>> {
        let Trace { numbers, texts, .. } = trace;
        let rng = &mut editor.rng;
        if !texts.is_empty() && (numbers.is_empty() || rng.below(3) == 0) {
            let texts = self.least_tried(texts, |it| it.site, rng)?;
            return editor.solve_texts(texts).map(|()| None);
        }
        let own = numbers.iter().filter(|it| Sort::Miss(it.site) == aim);
        let own = own.min_by_key(|it| it.gap().abs()).filter(|_| rng.below(2) == 0);
        let numbers = *own.or_else(|| self.least_tried(numbers, |it| it.site, rng))?;
        // We do not know the operator, so the operands are also put to either side of each other.
        let offsets = &[1, u64::MAX, 0, 0, 0, 0][..if numbers.gap() == 0 { 2 } else { 6 }];
        let offset = offsets[rng.below(offsets.len())];
        if rng.below(4) > 0 && editor.substitute(numbers, offset).is_some() {
            return Some(None);
        }
        let lever = editor.try_lever(numbers.plus(offset))?;
        Some((numbers.gap() != 0).then_some(Guess(numbers.site, lever)))
    }

    /// Keeps a lever that has worked.
    pub fn judge(&mut self, Guess(site, lever): Guess, before: &Trace, after: &Trace) {
        let hits = |trace: &Trace| {
            trace.numbers.iter().filter(|it| it.site == site && it.gap() == 0).count()
        };
        if hits(after) > hits(before) {
            self.levers.insert(site, lever);
        }
    }

    /// The first checksum or length that agreed with the rest of the case before an edit, and now does not.
    /// Only the last comparison at each site counts, as that of a loop differs until the end.
    pub fn broken_seal(&self, before: &Trace, after: &Trace) -> Option<Numbers> {
        let is_seal = |it: &Numbers| !it.is_constant || self.levers.contains_key(&it.site);
        let mut sealed = Set::default();
        for seal in last_at_each_site(before).filter(|it| it.gap() == 0 && is_seal(it)) {
            sealed.add(seal.site);
        }
        last_at_each_site(after).filter(|it| it.gap() != 0 && sealed.has(it.site)).last()
    }

    pub fn repair(&self, editor: &mut Editor, broken: Numbers) -> Option<()> {
        let substituted = if broken.is_constant { None } else { editor.substitute(broken, 0) };
        substituted.or_else(|| editor.pull(*self.levers.get(&broken.site)?, broken))
    }

    fn least_tried<'a, T>(
        &mut self,
        all: &'a [T],
        site: impl Fn(&T) -> u16,
        rng: &mut Rng,
    ) -> Option<&'a T> {
        let few = (0..FEW).filter_map(|_| all.get(rng.below(all.len().max(1))));
        let chosen = few.min_by_key(|it| self.tries[usize::from(site(it))])?;
        let tries = &mut self.tries[usize::from(site(chosen))];
        *tries = tries.saturating_add(1);
        Some(chosen)
    }
}

/// The latest first.
fn last_at_each_site(trace: &Trace) -> impl Iterator<Item = Numbers> {
    let mut later = Set::default();
    trace.numbers.iter().rev().copied().filter(move |it| later.add(it.site))
}

/// One of sites, which may take one for another.
#[derive(Default)]
struct Set([u64; 32]);

impl Set {
    fn has(&self, site: u16) -> bool {
        self.0[usize::from(site) / 64 % 32] >> (site % 64) & 1 == 1
    }

    /// Says whether it is new.
    fn add(&mut self, site: u16) -> bool {
        let is_new = !self.has(site);
        self.0[usize::from(site) / 64 % 32] |= 1 << (site % 64);
        is_new
    }
}
