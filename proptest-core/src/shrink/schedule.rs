//! The pass for schedules, whose edits need two changes at once. Removing some of a task's work,
//! for example, shifts its later steps, so its switches must move too. `choice::schedule` describes
//! the layout of the nodes.

use std::iter::successors;

use super::Shrinker;
use crate::choice::draft::{Draft, is_integer};
use crate::choice::schedule::switch_lists;
use crate::choice::{Kind, Recording};

/// The most steps of a task that one deleted element, or one round of a loop, is assumed to account
/// for.
const MAX_STEPS: i128 = 12;
/// A schedule with more switches than this is left alone until other passes have deleted some.
const MAX_SWITCHES: usize = 6;

/// The index of the task node of each switch, in all schedules that come after the node `at`. The
/// switch's step and its target are the next two nodes.
fn switches_after(tree: &Recording, at: usize) -> Vec<usize> {
    let is_later = |&list: &usize| tree.parent(list).is_some_and(|schedule| schedule > at);
    let lists = switch_lists(tree).into_iter().filter(is_later);
    lists
        .flat_map(|list| tree.children(list))
        .filter(|&switch| tree[switch].descendants == 3)
        .map(|switch| switch + 1)
        .collect()
}

/// Deletes switches by changing which task goes first, and deletes work while moving the switches
/// after it.
pub(super) fn move_switches(shrinker: &mut Shrinker<'_>, at: usize) {
    // This pass runs once for the whole recording, as most recordings have no schedule at all.
    if at > 0 || switch_lists(&shrinker.best).is_empty() {
        return;
    }
    while switch_lists(&shrinker.best).into_iter().any(|list| replace_switch(shrinker, list)) {}
    let mut at = 1;
    while at < shrinker.best.len() && !shrinker.is_finished() {
        at += usize::from(!remove_work_at(shrinker, at));
    }
}

/// Deletes a switch of the list at the index `list`, and makes up for it by having another task go
/// first, or by giving another switch a new target. Returns true if such an edit was accepted.
fn replace_switch(shrinker: &mut Shrinker<'_>, list: usize) -> bool {
    let base = shrinker.snapshot();
    let switches =
        Vec::from_iter(base.children(list).filter(|&switch| base[switch].descendants == 3));
    let first = base.parent(list).and_then(|schedule| base.children(schedule).nth(1));
    let Some(first) = first.filter(|&first| first < list && switches.len() <= MAX_SWITCHES) else {
        return false;
    };
    let tasks = Vec::from_iter(switches.iter().map(|&switch| base[switch + 1]));
    switches.iter().any(|&gone| {
        let starts = tasks
            .iter()
            .map(|&task| Draft::of(&base).replace(gone, &[]).with_children(first, &[&[task]]));
        let turns = switches
            .iter()
            .filter(|&&switch| switch != gone)
            .flat_map(|&switch| tasks.iter().map(move |task| (switch, task)));
        let turns = turns.map(|(switch, task)| {
            Draft::of(&base).set(switch + 3, task.value + 1).replace(gone, &[])
        });
        starts.chain(turns).any(|draft| shrinker.accepts_lighter(draft))
    })
}

/// Deletes the element `at` or lowers the number `at`, and moves later switches to earlier steps to
/// match. Returns true if such an edit was accepted.
fn remove_work_at(shrinker: &mut Shrinker<'_>, at: usize) -> bool {
    let base = shrinker.snapshot();
    let node = base[at];
    let switches = switches_after(&base, at);
    if switches.len() > MAX_SWITCHES {
        return false;
    }
    // Makes a draft in which the switch `first`, and all later switches of its task, come `by`
    // steps earlier.
    let earlier = |first: usize, by: i128| {
        let moves = |&&switch: &&usize| {
            base[switch].value == base[first].value
                && base[switch + 1].value >= base[first + 1].value
        };
        let draft = Draft::of(&base);
        switches
            .iter()
            .filter(moves)
            .fold(draft, |draft, &switch| draft.set(switch + 1, base[switch + 1].value - by))
    };
    let shifts = switches.iter().flat_map(|&switch| {
        (1..=MAX_STEPS.min(base[switch + 1].value)).map(move |by| (switch, by))
    });
    if base.parent(at).is_some_and(|parent| {
        base[parent].kind() == Kind::Sequence && base[parent].value > base[parent].domain.min
    }) {
        let shifted = shifts.map(|(first, by)| earlier(first, by));
        let mut drafts = shifted
            .chain(switches.iter().map(|&switch| renumbered(&base, &switches, base[switch].value)));
        return drafts.any(|draft| shrinker.accepts_lighter(draft.replace(at, &[])));
    }
    let room = node.value.saturating_sub(node.domain.simplest());
    for (first, by) in shifts.filter(|_| is_integer(&node) && room > 0) {
        let mut accepts =
            |rounds| shrinker.accepts(earlier(first, by * rounds).set(at, node.value - rounds));
        if accepts(1) {
            let most = room.min(base[first + 1].value / by);
            successors(Some(most), |rounds| Some(rounds / 2))
                .take_while(|&rounds| rounds > 1)
                .any(accepts);
            return true;
        }
    }
    false
}

/// Makes a draft in which the switches refer to `task` and all later tasks by a number that is one
/// lower. That is needed when an earlier task is deleted.
fn renumbered(base: &Recording, switches: &[usize], task: i128) -> Draft {
    let places = switches.iter().flat_map(|&switch| [(switch, task), (switch + 2, task + 1)]);
    let later = places.filter(|&(at, least)| base[at].value >= least);
    later.fold(Draft::of(base), |draft, (at, _)| draft.set(at, base[at].value - 1))
}
