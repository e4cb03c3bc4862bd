//! Works out what must change together when elements are deleted: the elements themselves, an
//! earlier number that counts them, and later numbers that are indices of them. The passes in
//! `delete` use it.

use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use crate::choice::draft::{Draft, boundaries, is_integer};
use crate::choice::{Kind, Node, Recording};

/// The most nodes that may lie between a count and the elements that it counts, or between two
/// sequences that are shortened together.
const MAX_DISTANCE: usize = 64;
/// The most draws that one round of a counted loop is assumed to make.
const LONGEST_ROUND: usize = 4;

/// One guess at how part of a recording forms a list of *units* that can be deleted. A unit is an
/// element of a sequence, a round of a counted loop, or a row or column of a grid.
pub(super) struct Layout {
    base: Rc<Recording>,
    /// The number of units.
    pub units: usize,
    /// The number of units that may be deleted before the minimum length is reached.
    pub spare: usize,
    /// The index of the number that counts the units, or `None` if they are the elements of the
    /// sequence itself.
    count: Option<usize>,
    /// The runs of siblings that the units are made of. Each unit has a part in every one.
    sibling_runs: Vec<SiblingRun>,
    /// The positions of the numbers that seem to be indices of units, and so must be lowered with a
    /// deletion.
    indices: Vec<usize>,
}

/// A run of sibling nodes that is divided among the units, such as one of several lists that share
/// a length.
#[derive(Clone)]
struct SiblingRun {
    /// The index at which each sibling starts, followed by the end of the last.
    starts: Rc<[usize]>,
    /// The number of consecutive siblings that belong to one unit. If there are more siblings than
    /// all units need, the pattern repeats, as it does for the columns of a grid.
    run: usize,
}

impl Layout {
    /// All guesses in which the node `at`, a sequence or an integer, gives the number of units.
    pub fn all_at(base: &Rc<Recording>, at: usize) -> Vec<Self> {
        let Some(node) = base.get(at).filter(|node| node.value > node.domain.min.max(0)) else {
            return Vec::new();
        };
        let (count, guesses) = match node.kind() {
            Kind::Sequence => (None, vec![vec![SiblingRun::new(boundaries(base, at), 1)]]),
            _ if may_count(base, at) => (Some(at), counted(base, at)),
            _ => return Vec::new(),
        };
        let units = node.value as usize;
        let indices = indices(base, at, node.value);
        let layout = |sibling_runs| Self {
            base: Rc::clone(base),
            units,
            spare: units - node.domain.min.max(0) as usize,
            count,
            sibling_runs,
            indices: indices.clone(),
        };
        let only_indices = (guesses.is_empty() && indices.len() > 1).then(Vec::new);
        guesses.into_iter().chain(only_indices).map(layout).collect()
    }

    /// The guesses in which a unit is the elements at one position of the sequence `at` and of later
    /// sequences: either all nearby sequences of the same length, or just the next sequence.
    pub fn zipped_at(base: &Rc<Recording>, at: usize) -> Vec<Self> {
        let is_sequence = |at: usize| base[at].kind() == Kind::Sequence;
        let spare = |&at: &usize| (base[at].value - base[at].domain.min) as usize;
        let may_shorten = |&at: &usize| at < base.len() && is_sequence(at) && spare(&at) > 0;
        if !may_shorten(&at) {
            return Vec::new();
        }
        let next = |&at: &usize| {
            let next = if is_sequence(at) { base.end(at) } else { at + 1 };
            (next < base.len()).then_some(next)
        };
        let nearby =
            Vec::from_iter(successors(Some(at), next).take(MAX_DISTANCE).filter(may_shorten));
        let is_as_long = |&other: &usize| base[other].value == base[at].value;
        let as_long = Vec::from_iter(nearby.iter().copied().filter(is_as_long));
        let mut guesses = vec![&as_long[..], &nearby[..nearby.len().min(2)]];
        guesses.dedup();
        let layout = |sequences: &[usize]| {
            let units = sequences.iter().map(|&at| base[at].value as usize).min()?;
            let run = |&at: &usize| SiblingRun::new(boundaries(base, at)[..=units].to_vec(), 1);
            Some(Self {
                base: Rc::clone(base),
                units,
                spare: sequences.iter().map(spare).min()?,
                count: None,
                sibling_runs: sequences.iter().map(run).collect(),
                indices: Vec::new(),
            })
        };
        guesses.into_iter().filter(|sequences| sequences.len() > 1).filter_map(layout).collect()
    }

    /// The ranges of nodes that make up the units numbered `units`, in order.
    fn nodes(&self, units: &Range<usize>) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for SiblingRun { starts, run } in &self.sibling_runs {
            for offset in (0..starts.len() - 1).step_by(self.units * run) {
                runs.push(starts[offset + units.start * run]..starts[offset + units.end * run]);
            }
        }
        runs.sort_by_key(|run| run.start);
        // A range that lies inside another, such as a cell of a deleted row, is dropped.
        runs.dedup_by(|inner, outer| inner.start < outer.end);
        runs
    }

    /// Whether `units` equal the same number of units just before them, so that deleting either
    /// gives the same draft.
    pub fn repeats(&self, units: &Range<usize>) -> bool {
        let Some(start) = units.start.checked_sub(units.len()) else {
            return false;
        };
        let contents = |units| self.nodes(units).into_iter().map(|run| &self.base[run]);
        self.indices.is_empty() && contents(&(start..units.start)).eq(contents(units))
    }

    /// Whether a deletion changes only the elements, because no count or index has to change with
    /// them.
    pub fn is_plain(&self) -> bool {
        self.count.is_none() && self.indices.is_empty()
    }

    /// Makes the draft in which `units` are deleted, and the count and the indices are lowered to
    /// match.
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

impl SiblingRun {
    fn new(starts: Vec<usize>, run: usize) -> Self {
        let starts = starts.into();
        Self { starts, run }
    }
}

/// Whether the positive choice `at` may be a count. It is not if it is one of a long run of similar
/// integers, like a byte of a buffer.
fn may_count(base: &Recording, at: usize) -> bool {
    let node = &base[at];
    if !is_integer(node) || node.value >= (base.len() + MAX_DISTANCE) as i128 {
        return false;
    }
    let is_like =
        |other: usize| base.get(other).is_some_and(|neighbour| neighbour.domain == node.domain);
    let is_one_of_many = if is_like(at - 1) {
        is_like(at.wrapping_sub(MAX_DISTANCE)) || is_like(at + MAX_DISTANCE)
    } else {
        is_like(at + 1) && is_like(at + LONGEST_ROUND * node.value as usize + MAX_DISTANCE)
    };
    !is_one_of_many
}

/// The guesses at which nodes the number `at` counts. Each guess is a list of runs of siblings.
fn counted(base: &Recording, at: usize) -> Vec<Vec<SiblingRun>> {
    let count = base[at].value as usize;
    let has_min_length = |node: &Node| {
        node.kind() == Kind::Sequence && node.value > 0 && node.value == node.domain.min
    };
    let mut guesses = Vec::new();
    let mut near = (at + 1..base.len()).take(MAX_DISTANCE);
    if let Some(first) = near.find(|&other| {
        has_min_length(&base[other]) && (base[other].value as usize).is_multiple_of(count)
    }) {
        let len = base[first].value as usize;
        let sequences = (first..base.len())
            .filter(|&other| has_min_length(&base[other]) && base[other].value == len as i128);
        let sibling_runs: Vec<_> =
            sequences.map(|other| SiblingRun::new(boundaries(base, other), len / count)).collect();
        if len > count {
            let columns =
                sibling_runs.iter().map(|siblings| SiblingRun { run: 1, ..siblings.clone() });
            guesses.push(columns.collect());
        }
        // The first sequence may be a grid that holds the others, with as many rows as columns only
        // by chance.
        if sibling_runs.len() > 1 {
            guesses.extend([sibling_runs[..1].to_vec(), sibling_runs[1..].to_vec()]);
        }
        guesses.insert(0, sibling_runs);
    }
    // A loop that runs `count` times leaves its draws as siblings of the count.
    if let Some(parent) = loop_parent(base, at) {
        let siblings: Vec<_> =
            boundaries(base, parent).into_iter().filter(|&start| start > at).collect();
        for run in (1..=LONGEST_ROUND).filter(|run| run * count < siblings.len()) {
            guesses.push(vec![SiblingRun::new(siblings[..=run * count].to_vec(), run)]);
        }
    }
    guesses
}

/// The index of the span that contains the node `at`, if that span starts nearby and is no
/// sequence.
fn loop_parent(base: &Recording, at: usize) -> Option<usize> {
    let parent = (0..at).rev().take(MAX_DISTANCE).find(|&earlier| base.end(earlier) > at)?;
    (base[parent].kind() != Kind::Sequence).then_some(parent)
}

/// The positions of the later numbers that look like indices into a list of `len` elements, as
/// their range ends there.
fn indices(base: &Recording, at: usize, len: i128) -> Vec<usize> {
    let is_index = |node: &Node| {
        (is_integer(node) || node.kind() == Kind::Pick && node.descendants == 0)
            && node.domain.min >= 0
            && (len - 1..=len).contains(&node.domain.max)
    };
    let first = if base[at].kind() == Kind::Sequence { base.end(at) } else { at + 1 };
    (first..base.len()).take(16 * MAX_DISTANCE).filter(|&other| is_index(&base[other])).collect()
}
