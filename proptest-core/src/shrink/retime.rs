//! Edits of a schedule that need two changes at once, such as taking away work and moving a later switch up.

use std::iter::successors;

use super::Shrinker;
use crate::choice::draft::{Draft, is_integer};
use crate::choice::schedule::switch_lists;
use crate::choice::{Kind, Recording};

/// How many steps one element or one round of a loop may take.
const MOST_STEPS: i128 = 12;
/// A schedule with more is yet to be thinned.
const MOST_SWITCHES: usize = 6;

/// The first node of each switch of the schedules after `at`: its task, which its step and its target follow.
fn switches_after(tree: &Recording, at: usize) -> Vec<usize> {
    let is_later = |&list: &usize| tree.parent(list).is_some_and(|schedule| schedule > at);
    let lists = switch_lists(tree).into_iter().filter(is_later);
    lists
        .flat_map(|list| tree.children(list))
        .filter(|&it| tree[it].descendants == 3)
        .map(|it| it + 1)
        .collect()
}

pub(super) fn retime(shrinker: &mut Shrinker<'_>, at: usize) {
    // The search for schedules is done once, as most cases have none.
    if at > 0 || switch_lists(&shrinker.best).is_empty() {
        return;
    }
    while switch_lists(&shrinker.best).into_iter().any(|list| start_later(shrinker, list)) {}
    let mut at = 1;
    while at < shrinker.best.len() && !shrinker.was_cut_short {
        at += usize::from(!retime_at(shrinker, at));
    }
}

/// Deletes a switch, and has another task go first instead, or an earlier switch go to another.
fn start_later(shrinker: &mut Shrinker<'_>, list: usize) -> bool {
    let base = shrinker.snapshot();
    let switches = Vec::from_iter(base.children(list).filter(|&it| base[it].descendants == 3));
    let first = base.parent(list).and_then(|schedule| base.children(schedule).nth(1));
    let Some(first) = first.filter(|&it| it < list && switches.len() <= MOST_SWITCHES) else {
        return false;
    };
    let tasks = Vec::from_iter(switches.iter().map(|&it| base[it + 1]));
    switches.iter().any(|&gone| {
        let starts = tasks
            .iter()
            .map(|&task| Draft::of(&base).replace(gone, &[]).with_children(first, &[&[task]]));
        let turns = switches
            .iter()
            .filter(|&&it| it != gone)
            .flat_map(|&it| tasks.iter().map(move |task| (it, task)));
        let turns =
            turns.map(|(it, task)| Draft::of(&base).set(it + 3, task.value + 1).replace(gone, &[]));
        starts.chain(turns).any(|draft| shrinker.accepts_lighter(draft))
    })
}

fn retime_at(shrinker: &mut Shrinker<'_>, at: usize) -> bool {
    let base = shrinker.snapshot();
    let node = base[at];
    let switches = switches_after(&base, at);
    if switches.len() > MOST_SWITCHES {
        return false;
    }
    // Of the task of one switch, from that switch on.
    let earlier = |first: usize, by: i128| {
        let moves = |&&it: &&usize| {
            base[it].value == base[first].value && base[it + 1].value >= base[first + 1].value
        };
        let draft = Draft::of(&base);
        switches
            .iter()
            .filter(moves)
            .fold(draft, |draft, &it| draft.set(it + 1, base[it + 1].value - by))
    };
    let shifts = switches
        .iter()
        .flat_map(|&it| (1..=MOST_STEPS.min(base[it + 1].value)).map(move |by| (it, by)));
    if base
        .parent(at)
        .is_some_and(|it| base[it].kind() == Kind::Sequence && base[it].value > base[it].domain.min)
    {
        let shifted = shifts.map(|(first, by)| earlier(first, by));
        let mut drafts =
            shifted.chain(switches.iter().map(|&it| renumbered(&base, &switches, base[it].value)));
        return drafts.any(|draft| shrinker.accepts_lighter(draft.replace(at, &[])));
    }
    let room = node.value.saturating_sub(node.domain.simplest());
    for (first, by) in shifts.filter(|_| is_integer(&node) && room > 0) {
        let mut accepts =
            |rounds| shrinker.accepts(earlier(first, by * rounds).set(at, node.value - rounds));
        if accepts(1) {
            let most = room.min(base[first + 1].value / by);
            successors(Some(most), |it| Some(it / 2)).take_while(|&it| it > 1).any(accepts);
            return true;
        }
    }
    false
}

/// For when a task before `task` is gone.
fn renumbered(base: &Recording, switches: &[usize], task: i128) -> Draft {
    let places = switches.iter().flat_map(|&it| [(it, task), (it + 2, task + 1)]);
    let later = places.filter(|&(at, least)| base[at].value >= least);
    later.fold(Draft::of(base), |draft, (at, _)| draft.set(at, base[at].value - 1))
}
