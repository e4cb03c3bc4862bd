//! Passes that delete the elements of sequences and the rounds of counted loops.

use std::ops::Range;
use std::rc::Rc;

use super::layout::Layout;
use super::{Answer, Goal, Shrinker};
use crate::choice::draft::{Draft, is_integer, is_number};
use crate::choice::{Kind, Recording};

/// The most elements of a sequence for which it is worth trying every one in several ways.
const MAX_ELEMENTS: usize = 64;
/// In a large recording, [`chunks`] starts to skip after this many chunks of one size are refused
/// in a row.
const REFUSALS_OF_CHUNKS: u32 = 4;
/// The same limit for single elements. It is higher, since no later candidate deletes an element
/// that is skipped.
const REFUSALS_OF_ELEMENTS: u32 = 128;

/// A function that lists the [`Layout`]s that a node may have.
type Guess = fn(&Rc<Recording>, usize) -> Vec<Layout>;

/// Runs `delete` once for each [`Layout`] that `guess` gives for the node `at`.
fn for_each_layout(
    shrinker: &mut Shrinker<'_>,
    at: usize,
    guess: Guess,
    delete: fn(&mut Deleter<'_, '_>),
) {
    let mut layouts = guess(&shrinker.best, at);
    let mut layout_index = 0;
    while layout_index < layouts.len() {
        let mut deleter = Deleter { shrinker, at, guess, layout_index, layouts };
        delete(&mut deleter);
        layouts = deleter.layouts;
        layout_index += 1;
    }
}

/// Deletes units of one layout, and works the layout out again after each deletion that is
/// accepted.
struct Deleter<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    at: usize,
    guess: Guess,
    /// The index in `layouts` of the layout in use.
    layout_index: usize,
    layouts: Vec<Layout>,
}

impl Deleter<'_, '_> {
    /// The layout in use, or `None` if it no longer applies or the budget is spent.
    fn layout(&self) -> Option<&Layout> {
        self.layouts.get(self.layout_index).filter(|_| !self.shrinker.is_finished())
    }

    /// The number of units that are left.
    fn len(&self) -> usize {
        self.layout().map_or(0, |layout| layout.units)
    }

    /// The least number of units that must remain.
    fn least(&self) -> usize {
        self.layout().map_or(0, |layout| layout.units - layout.spare)
    }

    /// Whether [`chunks`] may skip units after repeated refusals. It may if the node has an
    /// allowance, or if the recording is large and the layout has many units. The second test is
    /// for the count of a long loop, which is a single node and so has no allowance.
    fn may_skip(&self) -> bool {
        let patience = &self.shrinker.patience;
        patience.is_limited() || patience.is_large() && self.len() > MAX_ELEMENTS
    }

    /// Tries to delete the units numbered `units`, and returns true if that is accepted.
    fn delete(&mut self, units: Range<usize>) -> bool {
        let Some(layout) = self.layout().filter(|layout| units.len() <= layout.spare) else {
            return false;
        };
        let goal = if layout.is_plain() { Goal::Simpler } else { Goal::Lighter };
        let is_deleted =
            self.shrinker.ask_past_allowance(layout.without(units), goal) == Answer::Accepted;
        if is_deleted {
            self.layouts = (self.guess)(&self.shrinker.best, self.at);
        }
        is_deleted
    }
}

/// Deletes the end of a sequence, keeping the shortest prefix that fails. Short prefixes are tried
/// first, as they are cheap to run.
pub(super) fn truncate(shrinker: &mut Shrinker<'_>, at: usize) {
    for_each_layout(shrinker, at, Layout::all_at, |deleter| {
        let mut too_few = 0;
        let mut keep = deleter.least();
        while keep < deleter.len() && !deleter.delete(keep..deleter.len()) {
            too_few = keep;
            keep = (keep * 2).max(1);
        }
        // The exact end is not worth finding in a very long sequence, where deleting from the
        // middle gains more.
        while too_few + 1 < deleter.len() && (8..2048).contains(&deleter.len()) {
            let keep = too_few.midpoint(deleter.len());
            if !deleter.delete(keep..deleter.len()) {
                too_few = keep;
            }
        }
    });
}

/// Deletes chunks of a sequence.
pub(super) fn chunks(shrinker: &mut Shrinker<'_>, at: usize) {
    for_each_layout(shrinker, at, Layout::all_at, delete_chunks);
}

/// Deletes chunks at the same positions of several sequences, for a failure that needs their
/// lengths to match.
pub(super) fn zipped_chunks(shrinker: &mut Shrinker<'_>, at: usize) {
    for_each_layout(shrinker, at, Layout::zipped_at, delete_chunks);
}

/// Deletes halves of the units, then quarters, and so on down to single units. In a large
/// recording, it skips ever further ahead while chunks of one size keep being refused.
fn delete_chunks(deleter: &mut Deleter<'_, '_>) {
    let mut size = deleter.len();
    while size > 1 {
        size = size.min(deleter.len()).div_ceil(2);
        let mut start = 0;
        let mut refusals = 0u32;
        let max_refusals = if size == 1 { REFUSALS_OF_ELEMENTS } else { REFUSALS_OF_CHUNKS };
        while start < deleter.len() {
            let units = start..deleter.len().min(start + size);
            if deleter.layout().is_some_and(|layout| layout.repeats(&units)) {
                start += size;
            } else if deleter.delete(units) {
                refusals = 0;
            } else {
                refusals += u32::from(deleter.may_skip());
                start += size << refusals.saturating_sub(max_refusals);
            }
        }
    }
}

/// Deletes an element, and lowers the numbers that may be indices of later elements although their
/// ranges do not show it. It also deletes elements in pairs, since one may undo the effect of the
/// other.
pub(super) fn reindex(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    if node.kind() != Kind::Sequence || node.value <= node.domain.min {
        return;
    }
    let elements: Vec<_> = base.children(at).take(MAX_ELEMENTS).collect();
    let lowered = |places: Range<usize>, above: i128| {
        let is_index = |&at: &usize| {
            base[at].descendants == 0
                && base[at].kind() != Kind::Sequence
                && (is_integer(&base[at]) || !is_number(&base[at]))
                && base[at].value > above
        };
        let places: Vec<_> = places.filter(is_index).collect();
        (!places.is_empty()).then(|| {
            places.into_iter().fold(Draft::of(&base), |draft, at| draft.set(at, base[at].value - 1))
        })
    };
    for (index, &element) in elements.iter().enumerate() {
        if shrinker.should_stop() {
            return;
        }
        let inside = base.span(at);
        let after = base.end(at)..base.len();
        let later = base.end(element)..base.len();
        let index = index as i128;
        let guesses =
            [(inside, index), (after, index), (0..at, index), (later.clone(), 0), (later, 1)];
        for draft in guesses.into_iter().filter_map(|(places, above)| lowered(places, above)) {
            if shrinker.accepts_lighter(draft.replace(element, &[])) {
                return;
            }
        }
    }
    if node.value - 2 >= node.domain.min {
        let max_gap = if elements.len() <= 12 { 12 } else { 1 };
        let mut pairs = (0..elements.len())
            .flat_map(|i| elements[i + 1..].iter().take(max_gap).map(move |&b| (i, b)));
        pairs.any(|(i, b)| {
            shrinker.accepts_lighter(Draft::without(&base, &[base.span(elements[i]), base.span(b)]))
        });
    }
}
