//! Deletes the elements of sequences and the rounds of counted loops.

use std::ops::Range;

use super::layout::Layout;
use super::{Answer, Goal, Shrinker};
use crate::choice::Kind;
use crate::choice::draft::{Draft, is_integer, is_number};

/// The longest sequence for which passes that try every element in several ways are worth it.
const SHORT: usize = 64;

/// Runs `delete` on each reading of the node at `at`. It gets the layout afresh after each success.
fn for_each_layout(shrinker: &mut Shrinker<'_>, at: usize, delete: fn(&mut Cutter<'_, '_>)) {
    let mut layouts = Layout::all_at(&shrinker.best, at);
    let mut reading = 0;
    while reading < layouts.len() {
        let mut cutter = Cutter { shrinker, at, reading, layouts };
        delete(&mut cutter);
        layouts = cutter.layouts;
        reading += 1;
    }
}

struct Cutter<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    at: usize,
    reading: usize,
    layouts: Vec<Layout>,
}

impl Cutter<'_, '_> {
    fn layout(&self) -> Option<&Layout> {
        self.layouts.get(self.reading).filter(|_| !self.shrinker.was_cut_short)
    }

    fn len(&self) -> usize {
        self.layout().map_or(0, |layout| layout.units)
    }

    fn least(&self) -> usize {
        self.layout().map_or(0, |layout| layout.units - layout.spare)
    }

    fn cut(&mut self, units: Range<usize>) -> bool {
        let Some(layout) = self.layout().filter(|layout| units.len() <= layout.spare) else {
            return false;
        };
        let goal = if layout.is_plain() { Goal::Simpler } else { Goal::Lighter };
        let is_cut = self.shrinker.ask(layout.without(units), goal) == Answer::Accepted;
        if is_cut {
            self.layouts = Layout::all_at(&self.shrinker.best, self.at);
        }
        is_cut
    }
}

/// Keeps the shortest prefix that fails. Short ones come first, as they are cheap to run.
pub(super) fn truncate(shrinker: &mut Shrinker<'_>, at: usize) {
    for_each_layout(shrinker, at, |cutter| {
        let mut too_few = 0;
        let mut keep = cutter.least();
        while keep < cutter.len() && !cutter.cut(keep..cutter.len()) {
            (too_few, keep) = (keep, (keep * 2).max(1));
        }
        // Among very many, deleting from the middle gets further than an exact end.
        while too_few + 1 < cutter.len() && (8..2048).contains(&cutter.len()) {
            let keep = too_few.midpoint(cutter.len());
            if !cutter.cut(keep..cutter.len()) {
                too_few = keep;
            }
        }
    });
}

/// Deletes halves, then quarters, and so on down to single elements.
pub(super) fn thin(shrinker: &mut Shrinker<'_>, at: usize) {
    for_each_layout(shrinker, at, |cutter| {
        let mut size = cutter.len();
        while size > 1 {
            size = size.min(cutter.len()).div_ceil(2);
            let mut start = 0;
            while start < cutter.len() {
                let units = start..cutter.len().min(start + size);
                if cutter.layout().is_some_and(|layout| layout.repeats(&units))
                    || !cutter.cut(units)
                {
                    start += size;
                }
            }
        }
    });
}

/// Deletes an element and lowers the numbers that may point past it, where no range says that
/// they are indices. Also deletes elements in pairs, as one may undo the other.
pub(super) fn reindex(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    if node.kind() != Kind::Sequence || node.value <= node.domain.min {
        return;
    }
    let elements: Vec<_> = base.children(at).take(SHORT).collect();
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
        let reach = if elements.len() <= 12 { 12 } else { 1 };
        let pairs = (0..elements.len())
            .flat_map(|i| elements[i + 1..].iter().take(reach).map(move |&b| (i, b)));
        { pairs }.any(|(i, b)| {
            shrinker.accepts_lighter(Draft::without(&base, &[base.span(elements[i]), base.span(b)]))
        });
    }
}
