//! Deletes the elements of sequences and the rounds of counted loops.

use std::ops::Range;

use super::layout::Layout;
use super::{Answer, Goal, Shrinker, first};
use crate::recording::draft::{Draft, is_integer, is_number};
use crate::recording::{Kind, Node};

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
        let (mut too_few, mut keep) = (0, cutter.least());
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
    let elements = base.children(at);
    let elements = first(&elements, SHORT);
    let mut lowers = |gone: usize, range: Range<usize>, above: usize| {
        let is_index = |_, node: &Node| {
            node.descendants == 0
                && node.kind() != Kind::Sequence
                && (is_integer(node) || !is_number(node))
                && node.value > above as i128
        };
        let (places, mut draft) = (base.places(range, &is_index), Draft::of(&base));
        for &at in &places {
            draft = draft.set(at, base[at].value - 1);
        }
        !places.is_empty() && shrinker.accepts_lighter(draft.replace(gone, &[]))
    };
    for (index, &gone) in elements.iter().enumerate() {
        if lowers(gone, base.span(at), index)
            || lowers(gone, base.end(at)..base.len(), index)
            || lowers(gone, 0..at, index)
            || lowers(gone, base.end(gone)..base.len(), 0)
            || lowers(gone, base.end(gone)..base.len(), 1)
        {
            return;
        }
    }
    if node.value - 2 < node.domain.min {
        return;
    }
    let reach = if elements.len() <= 12 { 12 } else { 1 };
    for (index, &one) in elements.iter().enumerate() {
        for &other in first(&elements[index + 1..], reach) {
            if shrinker.accepts_lighter(Draft::without(&base, &[base.span(one), base.span(other)]))
            {
                return;
            }
        }
    }
}
