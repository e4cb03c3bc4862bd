//! What has to change together when elements are deleted: the elements themselves, an earlier
//! number that counts them, and later numbers that point at them.

use std::ops::Range;
use std::rc::Rc;

use crate::choice::draft::{Draft, boundaries, is_integer};
use crate::choice::{Kind, Node, Recording};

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
    starts: Rc<[usize]>,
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
        let (count, readings) = match node.kind() {
            Kind::Sequence => (None, vec![vec![Lane::new(boundaries(base, at), 1)]]),
            _ if may_count(base, at) => (Some(at), counted(base, at)),
            _ => return Vec::new(),
        };
        let units = node.value as usize;
        let indices = indices(base, at, node.value);
        let layout = |lanes| Self {
            base: Rc::clone(base),
            units,
            spare: units - node.domain.min.max(0) as usize,
            count,
            lanes,
            indices: indices.clone(),
        };
        let only_indices = (readings.is_empty() && indices.len() > 1).then(Vec::new);
        readings.into_iter().chain(only_indices).map(layout).collect()
    }

    /// The nodes of `units`, in order.
    fn nodes(&self, units: &Range<usize>) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for Lane { starts, run } in &self.lanes {
            for offset in (0..starts.len() - 1).step_by(self.units * run) {
                runs.push(starts[offset + units.start * run]..starts[offset + units.end * run]);
            }
        }
        runs.sort_by_key(|run| run.start);
        // A row goes with the cells in it.
        runs.dedup_by(|inner, outer| inner.start < outer.end);
        runs
    }

    /// Whether deleting `units` comes to the same as deleting as many just before them.
    pub fn repeats(&self, units: &Range<usize>) -> bool {
        let Some(start) = units.start.checked_sub(units.len()) else {
            return false;
        };
        let contents = |units| self.nodes(units).into_iter().map(|run| &self.base[run]);
        self.indices.is_empty() && contents(&(start..units.start)).eq(contents(units))
    }

    pub fn is_plain(&self) -> bool {
        self.count.is_none() && self.indices.is_empty()
    }

    pub fn without(&self, units: Range<usize>) -> Draft {
        let runs = self.nodes(&units);
        let mut draft = Draft::without(&self.base, &runs);
        let start = units.start as i128;
        let len = units.len() as i128;
        let mut runs = runs.iter().peekable();
        let mut removed = 0;
        for &at in &self.indices {
            while let Some(run) = runs.next_if(|run| run.end <= at) {
                removed += run.len();
            }
            let index = self.base[at].value;
            if index > start && runs.peek().is_none_or(|run| run.start > at) {
                draft = draft.set(at - removed, (index - len).max(start));
            }
        }
        match self.count {
            Some(at) => draft.set(at, self.base[at].value - len),
            None => draft,
        }
    }
}

impl Lane {
    fn new(starts: Vec<usize>, run: usize) -> Self {
        let starts = starts.into();
        Self { starts, run }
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
    let near = (at + 1..base.len()).take(REACH);
    if let Some(first) = { near }.find(|&other| {
        is_pinned(&base[other]) && (base[other].value as usize).is_multiple_of(count)
    }) {
        let len = base[first].value as usize;
        let sequences = (first..base.len())
            .filter(|&other| is_pinned(&base[other]) && base[other].value == len as i128);
        let lanes: Vec<_> =
            sequences.map(|other| Lane::new(boundaries(base, other), len / count)).collect();
        if len > count {
            let columns = lanes.iter().map(|lane| Lane { run: 1, ..lane.clone() });
            readings.push(columns.collect());
        }
        // The sequences may be the rows of a grid, which has as many columns only by chance.
        if lanes.len() > 1 {
            readings.extend([lanes[..1].to_vec(), lanes[1..].to_vec()]);
        }
        readings.insert(0, lanes);
    }
    // A loop that draws so many times leaves its draws as siblings of the count.
    if let Some(parent) = loop_parent(base, at) {
        let siblings: Vec<_> =
            boundaries(base, parent).into_iter().filter(|&start| start > at).collect();
        for run in (1..=LONGEST_ROUND).filter(|run| run * count < siblings.len()) {
            readings.push(vec![Lane::new(siblings[..=run * count].to_vec(), run)]);
        }
    }
    readings
}

/// The group that `at` is in, if it is among the first few parts of it.
fn loop_parent(base: &Recording, at: usize) -> Option<usize> {
    let parent = (0..at).rev().take(REACH).find(|&earlier| base.end(earlier) > at)?;
    (base[parent].kind() != Kind::Sequence).then_some(parent)
}

/// The later numbers whose range ends with `len`, as that of an index would.
fn indices(base: &Recording, at: usize, len: i128) -> Vec<usize> {
    let is_index = |node: &Node| {
        (is_integer(node) || node.kind() == Kind::Pick && node.descendants == 0)
            && node.domain.min >= 0
            && (len - 1..=len).contains(&node.domain.max)
    };
    let first = if base[at].kind() == Kind::Sequence { base.end(at) } else { at + 1 };
    (first..base.len()).take(16 * REACH).filter(|&other| is_index(&base[other])).collect()
}
