//! What has to change together when elements are deleted: the elements themselves, an earlier
//! number that counts them, and later numbers that point at them.

use std::ops::Range;
use std::rc::Rc;

use crate::recording::draft::{Draft, boundaries, is_integer};
use crate::recording::{Kind, Node, Recording};
use crate::sort::sort_by_key;

/// How many nodes after a count its elements may start.
const REACH: usize = 64;
/// How many draws one round of a counted loop may make.
const LONGEST_ROUND: usize = 4;

/// One way to read a recording as a list of *units* that can be deleted.
pub(super) struct Layout {
    base: Rc<Recording>,
    pub units: usize,
    /// How many of them may go.
    pub spare: usize,
    /// The number that goes down by one for each unit.
    count: Option<usize>,
    lanes: Vec<Lane>,
    /// The numbers that seem to be indices of units.
    indices: Vec<usize>,
}

/// A run of siblings, and which of them belong to each unit.
#[derive(Clone)]
struct Lane {
    starts: Vec<usize>,
    /// How many siblings in a row belong to one unit. If there are more than all units need, the
    /// pattern repeats, as the columns of a grid do.
    run: usize,
}

impl Layout {
    /// The readings in which the node at `at` gives the number of units.
    pub fn all_at(base: &Rc<Recording>, at: usize) -> Vec<Self> {
        let Some(node) = base.get(at).filter(|node| node.value > node.domain.min.max(0)) else {
            return Vec::new();
        };
        let (count, mut readings) = match node.kind() {
            Kind::Sequence => (None, vec![vec![Lane { starts: boundaries(base, at), run: 1 }]]),
            _ if may_count(base, at) => (Some(at), counted(base, at)),
            _ => return Vec::new(),
        };
        let units = node.value as usize;
        let indices = indices(base, at, node.value);
        let spare = units - node.domain.min.max(0) as usize;
        if readings.is_empty() && indices.len() > 1 {
            readings.push(Vec::new());
        }
        let mut layouts = Vec::new();
        for lanes in readings {
            layouts.push(Self {
                base: Rc::clone(base),
                units,
                spare,
                count,
                lanes,
                indices: indices.clone(),
            });
        }
        layouts
    }

    /// The nodes of `units`, in order.
    fn nodes(&self, units: &Range<usize>) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for Lane { starts, run } in &self.lanes {
            for offset in (0..starts.len() - 1).step_by(self.units * run) {
                runs.push(starts[offset + units.start * run]..starts[offset + units.end * run]);
            }
        }
        sort_by_key(&mut runs, |run| run.start);
        // A row goes with the cells in it.
        runs.dedup_by(|inner, outer| inner.start < outer.end);
        runs
    }

    /// Whether deleting `units` comes to the same as deleting as many just before them.
    pub fn repeats(&self, units: &Range<usize>) -> bool {
        let Some(start) = units.start.checked_sub(units.len()) else {
            return false;
        };
        if !self.indices.is_empty() {
            return false;
        }
        let (those, these) = (self.nodes(&(start..units.start)), self.nodes(units));
        let is_same = |nth: usize| self.base[those[nth].clone()] == self.base[these[nth].clone()];
        those.len() == these.len() && (0..these.len()).all(is_same)
    }

    pub fn is_plain(&self) -> bool {
        self.count.is_none() && self.indices.is_empty()
    }

    pub fn without(&self, units: Range<usize>) -> Draft {
        let runs = self.nodes(&units);
        let mut draft = Draft::without(&self.base, &runs);
        let (start, len) = (units.start as i128, units.len() as i128);
        let (mut runs, mut removed) = (&runs[..], 0);
        for &at in &self.indices {
            while let [run, later @ ..] = runs
                && run.end <= at
            {
                (runs, removed) = (later, removed + run.len());
            }
            let index = self.base[at].value;
            if index > start && runs.first().is_none_or(|run| run.start > at) {
                draft = draft.set(at - removed, (index - len).max(start));
            }
        }
        match self.count {
            Some(at) => draft.set(at, self.base[at].value - len),
            None => draft,
        }
    }
}

/// Whether the positive choice at `at` may be a count, which the bytes of a buffer are not.
fn may_count(base: &Recording, at: usize) -> bool {
    let node = &base[at];
    if !is_integer(node) || node.value >= (base.len() + REACH) as i128 {
        return false;
    }
    let is_like = |other: usize| base.get(other).is_some_and(|it| it.domain == node.domain);
    let is_one_of_many = if is_like(at - 1) {
        is_like(at.wrapping_sub(REACH)) || is_like(at + REACH)
    } else {
        is_like(at + 1) && is_like(at + LONGEST_ROUND * node.value as usize + REACH)
    };
    !is_one_of_many
}

/// The readings for a number that may be the count of what follows it.
fn counted(base: &Recording, at: usize) -> Vec<Vec<Lane>> {
    let count = base[at].value as usize;
    let is_pinned = |node: &Node| {
        node.kind() == Kind::Sequence && node.value > 0 && node.value == node.domain.min
    };
    let mut readings = Vec::new();
    let is_first = |_, node: &Node| is_pinned(node) && (node.value as usize).is_multiple_of(count);
    if let [first, ..] = base.places(at + 1..at + 1 + REACH, &is_first)[..] {
        let len = base[first].value as usize;
        let (mut lanes, mut columns) = (Vec::new(), Vec::new());
        for other in
            base.places(first..base.len(), &|_, it| is_pinned(it) && it.value == len as i128)
        {
            lanes.push(Lane { starts: boundaries(base, other), run: len / count });
            if len > count {
                columns.push(Lane { starts: boundaries(base, other), run: 1 });
            }
        }
        if len > count {
            readings.push(columns);
        }
        // The sequences may be the rows of a grid, which has as many columns only by chance.
        if lanes.len() > 1 {
            readings.push(lanes[..1].to_vec());
            readings.push(lanes[1..].to_vec());
        }
        readings.insert(0, lanes);
    }
    // A loop that draws so many times leaves its draws as siblings of the count.
    if let Some(parent) = loop_parent(base, at) {
        let mut siblings = boundaries(base, parent);
        siblings.retain(|&start| start > at);
        for run in 1..LONGEST_ROUND + 1 {
            if run * count < siblings.len() {
                readings.push(vec![Lane { starts: siblings[..run * count + 1].to_vec(), run }]);
            }
        }
    }
    readings
}

/// The group that `at` is in, if it is among the first few parts of it.
fn loop_parent(base: &Recording, at: usize) -> Option<usize> {
    let parent =
        base.places(at.saturating_sub(REACH)..at, &|earlier, _| base.end(earlier) > at).pop()?;
    (base[parent].kind() != Kind::Sequence).then_some(parent)
}

/// The later numbers whose range ends with `len`, as that of an index would.
fn indices(base: &Recording, at: usize, len: i128) -> Vec<usize> {
    let is_index = |_, node: &Node| {
        (is_integer(node) || node.kind() == Kind::Pick && node.descendants == 0)
            && node.domain.min >= 0
            && (len - 1..=len).contains(&node.domain.max)
    };
    let first = if base[at].kind() == Kind::Sequence { base.end(at) } else { at + 1 };
    base.places(first..first + 16 * REACH, &is_index)
}
