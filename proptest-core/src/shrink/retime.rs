//! Edits of a schedule that need two changes at once, such as taking away work and moving a later switch up.

use super::Shrinker;
use crate::recording::draft::{Draft, is_integer};
use crate::recording::schedule::switch_lists;
use crate::recording::{Kind, Recording};

/// How many steps one element or one round of a loop may take.
const MOST_STEPS: i128 = 12;
/// A schedule with more is yet to be thinned.
const MOST_SWITCHES: usize = 6;

/// The first node of each switch of the schedules after `at`: its task, which its step and its target follow.
fn switches_after(tree: &Recording, at: usize) -> Vec<usize> {
    let mut all = Vec::new();
    for list in switch_lists(tree) {
        if tree.parent(list) > Some(at) {
            for switch in switches_in(tree, list) {
                all.push(switch + 1);
            }
        }
    }
    all
}

fn switches_in(tree: &Recording, list: usize) -> Vec<usize> {
    let mut switches = tree.children(list);
    switches.retain(|&it| tree[it].descendants == 3);
    switches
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
    let switches = switches_in(&base, list);
    let first = base.parent(list).and_then(|schedule| base.children(schedule).get(1).copied());
    let Some(first) = first.filter(|&it| it < list && switches.len() <= MOST_SWITCHES) else {
        return false;
    };
    for &gone in &switches {
        for &it in &switches {
            let draft =
                Draft::of(&base).replace(gone, &[]).with_children(first, &[&[base[it + 1]]]);
            if shrinker.accepts_lighter(draft) {
                return true;
            }
        }
        for &kept in &switches {
            for &it in &switches {
                let draft = Draft::of(&base).set(kept + 3, base[it + 1].value + 1);
                if kept != gone && shrinker.accepts_lighter(draft.replace(gone, &[])) {
                    return true;
                }
            }
        }
    }
    false
}

fn retime_at(shrinker: &mut Shrinker<'_>, at: usize) -> bool {
    let base = shrinker.snapshot();
    let (node, switches) = (base[at], switches_after(&base, at));
    if switches.len() > MOST_SWITCHES {
        return false;
    }
    let is_element = base.parent(at).is_some_and(|it| {
        base[it].kind() == Kind::Sequence && base[it].value > base[it].domain.min
    });
    let room =
        if is_integer(&node) { node.value.saturating_sub(node.domain.simplest()) } else { 0 };
    for &first in &switches {
        let steps = base[first + 1].value;
        for by in 1..MOST_STEPS.min(steps) + 1 {
            let moved = |rounds| earlier(&base, &switches, first, by * rounds);
            if is_element && shrinker.accepts_lighter(moved(1).replace(at, &[])) {
                return true;
            }
            let mut accepts = |rounds| shrinker.accepts(moved(rounds).set(at, node.value - rounds));
            if !is_element && room > 0 && accepts(1) {
                let mut rounds = room.min(steps / by);
                while rounds > 1 && !accepts(rounds) {
                    rounds /= 2;
                }
                return true;
            }
        }
    }
    let without_task = |it: usize| renumbered(&base, &switches, base[it].value).replace(at, &[]);
    is_element && switches.iter().any(|&it| shrinker.accepts_lighter(without_task(it)))
}

/// Moves the switches of one task up, from the `first` on.
fn earlier(base: &Recording, switches: &[usize], first: usize, by: i128) -> Draft {
    let mut draft = Draft::of(base);
    for &it in switches {
        if base[it].value == base[first].value && base[it + 1].value >= base[first + 1].value {
            draft = draft.set(it + 1, base[it + 1].value - by);
        }
    }
    draft
}

/// For when a task before `task` is gone.
fn renumbered(base: &Recording, switches: &[usize], task: i128) -> Draft {
    let mut draft = Draft::of(base);
    for &it in switches {
        for &(at, least) in &[(it, task), (it + 2, task + 1)] {
            if base[at].value >= least {
                draft = draft.set(at, base[at].value - 1);
            }
        }
    }
    draft
}
