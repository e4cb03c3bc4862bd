//! The pass that simplifies many elements of a long list at once. A *column* is all the numbers
//! inside the list that have one role, such as the keys of a map. The draws of a long loop count as
//! a list too.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::Shrinker;
use super::roles::{is_loop, roles};
use crate::choice::draft::{Draft, is_integer, is_number};
use crate::choice::{Kind, Node, Recording};

/// A list with fewer elements than this is left to the passes that take one element at a time.
const MIN_ELEMENTS: i128 = 16;
/// The most columns of one list that are edited.
const MAX_COLUMNS: usize = 8;

/// Gives each column of the list `at` its simplest value, or else the simplest values that keep
/// equal numbers equal and distinct ones distinct, or else the simplest with the same sum. Then
/// shortens all the lists inside it in the same way.
pub(super) fn simplify(shrinker: &mut Shrinker<'_>, at: usize) {
    for nth in 0..MAX_COLUMNS {
        let Some(elements) = elements(&shrinker.best, at) else { return };
        let base = shrinker.snapshot();
        let Some(column) = column(&base, elements, nth) else { return };
        if base[column[0]].kind() == Kind::Sequence {
            shorten_lists(shrinker, &base, &column);
        } else {
            let _ = renumber(shrinker, &base, &column) || gather_sum(shrinker, &base, &column);
        }
    }
}

/// The indices of all nodes inside the long list or loop `at`, or `None` if that node is neither. A
/// loop's first draw is left out, since it may be the count.
fn elements(recording: &Recording, at: usize) -> Option<Range<usize>> {
    let node = recording.get(at)?;
    if node.kind() == Kind::Sequence && node.value >= MIN_ELEMENTS {
        return Some(at + 1..recording.end(at));
    }
    is_loop(recording, at).then(|| recording.end(at + 1)..recording.end(at))
}

/// The indices of the nodes in the `nth` column of numbers or lists among `elements`, if there are
/// that many.
fn column(base: &Recording, elements: Range<usize>, nth: usize) -> Option<Vec<usize>> {
    let roles = roles(base);
    let mut members =
        elements.filter(|&other| is_number(&base[other]) || base[other].kind() == Kind::Sequence);
    let mut earlier_roles = Vec::new();
    let first = members.find(|&other| {
        if !earlier_roles.contains(&roles[other]) {
            earlier_roles.push(roles[other]);
        }
        earlier_roles.len() > nth
    })?;
    let others = members
        .filter(|&other| roles[other] == roles[first] && base[other].kind() == base[first].kind());
    Some([first].into_iter().chain(others).collect())
}

/// Tries the simplest numbers for a column. Returns true if they were accepted, or are there
/// already.
fn renumber(shrinker: &mut Shrinker<'_>, base: &Recording, column: &[usize]) -> bool {
    if column.iter().all(|&at| base[at].is_simplest()) {
        return true;
    }
    let with = |value: &dyn Fn(&Node) -> i128| {
        column.iter().fold(Draft::of(base), |draft, &at| draft.set(at, value(&base[at])))
    };
    if shrinker.accepts(with(&|node| node.domain.simplest())) {
        return true;
    }
    let mut unused = base[column[0]].domain.first_values(column.len());
    let mut by_first_use = HashMap::new();
    for &at in column {
        by_first_use
            .entry(base[at].value)
            .or_insert_with(|| unused.next().unwrap_or(base[at].value));
    }
    if shrinker.accepts(with(&|node| by_first_use[&node.value])) {
        return true;
    }
    let mut new_values = Vec::from_iter(by_first_use.values().copied());
    new_values.sort_unstable();
    let mut in_order = BTreeMap::from_iter(by_first_use);
    in_order.values_mut().zip(new_values).for_each(|(value, new)| *value = new);
    shrinker.accepts(with(&|node| in_order[&node.value]))
}

/// Moves the sum of a column of integers into as few of its last members as can hold it. If only
/// the sum matters, the elements before those can then be deleted. Returns whether the edit was
/// accepted.
fn gather_sum(shrinker: &mut Shrinker<'_>, base: &Recording, column: &[usize]) -> bool {
    let is_addable = |node: &Node| {
        is_integer(node)
            && node.domain.width() <= u64::MAX.into()
            && node.domain.min <= node.domain.max
    };
    if !column.iter().all(|&at| is_addable(&base[at])) {
        return false;
    }
    let mut rest: i128 = column.iter().map(|&at| base[at].value - base[at].domain.simplest()).sum();
    let mut draft = Draft::of(base);
    for &at in column.iter().rev() {
        let domain = base[at].domain;
        let value = domain.simplest().saturating_add(rest).clamp(domain.min, domain.max);
        rest -= value - domain.simplest();
        draft = draft.set(at, value);
    }
    shrinker.accepts(draft)
}

/// Empties all the lists of a column, or else cuts each to one element. Those may have to differ,
/// as the keys of a map do, so each is also tried with a number of its own.
fn shorten_lists(shrinker: &mut Shrinker<'_>, base: &Recording, column: &[usize]) {
    // A list may lie inside another of its column.
    let mut lists = column.to_vec();
    lists.dedup_by(|inner, outer| *inner < base.end(*outer));
    let cut_to = |len: usize| {
        let rests =
            lists.iter().filter_map(|&list| Some(base.children(list).nth(len)?..base.end(list)));
        Draft::without(base, &Vec::from_iter(rests))
    };
    let Some(&filled) = lists.iter().find(|&&list| base[list].descendants > 0) else { return };
    if shrinker.accepts_lighter(cut_to(0)) {
        return;
    }
    let Draft(mut numbered) = cut_to(1);
    let element = base[filled + 1];
    if is_number(&element) {
        let firsts = (1..numbered.len()).filter(|&at| {
            numbered[at - 1].domain == base[filled].domain
                && numbered[at - 1].descendants == 1
                && numbered[at].domain == element.domain
        });
        for (at, value) in
            Vec::from_iter(firsts).into_iter().zip(element.domain.first_values(lists.len()))
        {
            numbered[at].value = value;
        }
    }
    let _ = shrinker.accepts_lighter(Draft(numbered)) || shrinker.accepts_lighter(cut_to(1));
}
