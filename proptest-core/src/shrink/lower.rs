//! Passes that search for a simpler value of one choice, or of several equal ones.

use std::collections::{BTreeMap, HashMap};

use super::search::{Target, descend};
use super::{Answer, Goal, Shrinker, float};
use crate::choice::draft::{Draft, are_comparable, is_number};
use crate::choice::{Kind, Node, Recording};

/// If an alternative's index is at most this, every earlier one is tried. A search would miss some,
/// as the order of alternatives says little about which fail.
const FEW_ALTERNATIVES: i128 = 12;
/// The most searches that [`cap_values`] makes for one role. Each leaves out the largest numbers of
/// the search before it, since a failure may need those to be larger than the rest.
const MAX_CAPS: usize = 3;
/// If a role has more numbers to lower than this, [`remaining_values`] calls [`lower_to_least`]
/// before it searches any of them.
const MAX_REMAINING: usize = 64;
/// [`lower_to_least`] gives up on a role once more than this many of its edits are refused.
const MAX_REFUSALS: usize = 16;

/// The stretch of the number line from a choice's simplest value to its present one. A search along
/// it works with distances from the simplest value, whatever the sign.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    /// The point of the simplest value.
    origin: i128,
    /// True if the present value lies below the simplest.
    is_negative: bool,
    /// The distance from the simplest value to the present one.
    pub length: u128,
}

impl Ray {
    /// The ray to the value of `node`, or `None` if that value is the simplest or has no point on a
    /// number line.
    pub fn to(node: &Node) -> Option<Self> {
        let origin = node.domain.point(node.domain.simplest())?;
        let point = node.point()?;
        let is_negative = point < origin && node.kind() != Kind::Unsigned;
        let offset = point.wrapping_sub(origin);
        let length = if is_negative { offset.wrapping_neg() } else { offset } as u128;
        (length > 0).then_some(Self { origin, is_negative, length })
    }

    /// The point at `distance` from the simplest value, towards the present one.
    pub fn point(self, distance: u128) -> i128 {
        let offset = distance as i128;
        self.origin.wrapping_add(if self.is_negative { offset.wrapping_neg() } else { offset })
    }

    /// The amount that is added to the number when it moves from its present value to `distance`.
    pub fn change(self, distance: u128) -> i128 {
        self.point(distance).wrapping_sub(self.point(self.length))
    }

    /// The ray on the other side of the simplest value, over the values there that are simpler than
    /// the present one.
    fn mirrored(self) -> Self {
        Self {
            is_negative: !self.is_negative,
            length: self.length.saturating_add(u128::from(self.is_negative)),
            ..self
        }
    }
}

impl Target<'_> {
    /// Searches for a simpler value of these choices, in the way that suits their kind.
    fn lower(&self, shrinker: &mut Shrinker<'_>) {
        let node = self.node();
        if let Kind::Float(precision) = node.kind() {
            return float::lower(shrinker, self, precision);
        }
        let Some(ray) = Ray::to(node) else {
            return;
        };
        let first_points: &[i128] = match node.kind() {
            Kind::Pick if node.value <= FEW_ALTERNATIVES => {
                (0..node.value).any(|index| self.accepts(shrinker, index));
                return;
            }
            // These are the positions of `a`, `b` and `c`, and of the first character of each later
            // class.
            Kind::Char => &[0, 1, 2, 26, 52, 62, 128],
            _ => &[],
        };
        let steps = shrinker.steps;
        if first_points.iter().any(|&point| self.ask_point(shrinker, point) == Answer::Accepted) {
            return;
        }
        self.search(shrinker, ray);
        if shrinker.steps == steps {
            self.search_other_sign(shrinker, ray);
        }
    }

    fn search(&self, shrinker: &mut Shrinker<'_>, ray: Ray) {
        descend(ray.length, |distance| self.ask_point(shrinker, ray.point(distance)));
    }

    /// Searches among the values of the opposite sign, if the domain has both.
    fn search_other_sign(&self, shrinker: &mut Shrinker<'_>, ray: Ray) {
        let ray = ray.mirrored();
        let domain = self.node().domain;
        if domain.min < 0 && domain.max > 0 {
            self.search(shrinker, ray);
        }
    }
}

/// Lowers the single choice `at`: a number, a character, or the index of an alternative.
pub(super) fn one_value(shrinker: &mut Shrinker<'_>, at: usize) {
    loop {
        let base = shrinker.snapshot();
        if at >= base.len() || base[at].kind() == Kind::Sequence || base[at].is_simplest() {
            return;
        }
        let steps = shrinker.steps;
        Target { base: &base, places: &[at] }.lower(shrinker);
        // An integer is not searched again, since one that is tied to a neighbour would only move
        // in tiny steps. The passes in `numbers` move both at once.
        if shrinker.steps == steps || !matches!(base[at].kind(), Kind::Char | Kind::Float(_)) {
            return;
        }
    }
}

/// Lowers each set of equal numbers together, for failures that need them to stay equal.
pub(super) fn equal_values(shrinker: &mut Shrinker<'_>, at: usize) {
    if at > 0 {
        return;
    }
    for places in equal_places(&shrinker.snapshot()) {
        let base = shrinker.snapshot();
        let is_unchanged = |&other: &usize| {
            other < base.len()
                && base[other].value == base[places[0]].value
                && is_number(&base[other])
        };
        if places.iter().all(is_unchanged)
            && !base[places[0]].is_simplest()
            && !shrinker.is_finished()
            && shrinker.select_node(places[0])
        {
            Target { base: &base, places: &places }.lower(shrinker);
        }
    }
}

/// In a large recording, lowers the numbers of one role together. It searches for the least *cap*
/// with which the case still fails. A cap is a distance from the simplest value, and every number
/// that lies further away is lowered to it.
///
/// If a failure needs many numbers to exceed the same limit, this takes one search, whereas
/// [`one_value`] would use up its allowance on the first few.
pub(super) fn cap_values(shrinker: &mut Shrinker<'_>, at: usize) {
    if at > 0 {
        return;
    }
    let base = shrinker.snapshot();
    let steps = shrinker.steps;
    for places in limited_numbers(shrinker) {
        let mut numbers =
            Vec::from_iter(places.into_iter().filter_map(|at| Some((at, Ray::to(&base[at])?))));
        for _ in 0..MAX_CAPS {
            let Some(&(at, largest)) = numbers.iter().max_by_key(|(_, ray)| ray.length) else {
                break;
            };
            if shrinker.is_finished() || !shrinker.select_node(at) {
                break;
            }
            descend(largest.length, |cap| {
                let above = numbers.iter().filter(|(_, ray)| ray.length > cap);
                let draft = above.fold(Draft::of(&base), |draft, &(at, ray)| {
                    draft.set_point(at, ray.point(cap))
                });
                shrinker.ask_past_allowance(draft, Goal::Simpler)
            });
            if shrinker.steps > steps {
                return;
            }
            numbers.retain(|(_, ray)| ray.length < largest.length);
        }
    }
}

/// In a large recording, runs [`one_value`] on each number of a role, with no allowance. As a pass
/// of its own, `one_value` uses up its allowance on the first numbers of a role, even if only later
/// ones can be lowered.
///
/// A role with more than [`MAX_REMAINING`] numbers to lower goes through [`lower_to_least`] first.
/// Only the numbers that this cannot lower are then searched, and only if they are few.
pub(super) fn remaining_values(shrinker: &mut Shrinker<'_>, at: usize) {
    if at > 0 {
        return;
    }
    shrinker.patience.stop_charging();
    let steps = shrinker.steps;
    for mut places in limited_numbers(shrinker) {
        if places.len() > MAX_REMAINING {
            places = lower_to_least(shrinker, &places).unwrap_or_default();
        }
        places.into_iter().for_each(|at| one_value(shrinker, at));
        if shrinker.steps > steps {
            return;
        }
    }
}

/// Tries to set each of the numbers at `places`, one at a time, to the simplest value that any of
/// them has. That value is often the first that a filter accepts. Returns the places where the edit
/// was not accepted, or `None` once there are more than [`MAX_REFUSALS`] of them.
fn lower_to_least(shrinker: &mut Shrinker<'_>, places: &[usize]) -> Option<Vec<usize>> {
    let nodes = places.iter().map(|&at| &shrinker.best[at]);
    let least = nodes.min_by_key(|node| node.domain.rank(node.value))?.value;
    let mut refused = Vec::new();
    for &at in places {
        let base = shrinker.snapshot();
        if base.get(at).is_some_and(|node| is_number(node) && node.value != least)
            && !(Target { base: &base, places: &[at] }).accepts(shrinker, least)
        {
            refused.push(at);
        }
        if refused.len() > MAX_REFUSALS {
            return None;
        }
    }
    Some(refused)
}

/// For each role whose candidates are charged to an allowance, the indices of its numbers that are
/// not the simplest. Characters are left out, as searching a text takes many runs and seldom makes
/// it easier to read.
fn limited_numbers(shrinker: &Shrinker<'_>) -> Vec<Vec<usize>> {
    let mut by_role: BTreeMap<u16, Vec<usize>> = BTreeMap::new();
    for (at, node) in shrinker.best.iter().enumerate() {
        if let Some(role) = shrinker.patience.limited_role(at)
            && is_number(node)
            && node.kind() != Kind::Char
            && !node.is_simplest()
        {
            by_role.entry(role).or_default().push(at);
        }
    }
    by_role.into_values().collect()
}

/// For each number other than 0 that occurs more than once, the indices of its nodes. The lists are
/// sorted by their first index.
pub(super) fn equal_places(recording: &Recording) -> Vec<Vec<usize>> {
    let mut by_value: HashMap<i128, Vec<usize>> = HashMap::new();
    for (at, node) in recording.iter().enumerate() {
        if node.value != 0 && is_number(node) {
            let places = by_value.entry(node.value).or_default();
            if places.first().is_none_or(|&first| are_comparable(&recording[first], node)) {
                places.push(at);
            }
        }
    }
    let mut groups: Vec<_> = by_value.into_values().filter(|places| places.len() > 1).collect();
    groups.sort_by_key(|places| places[0]);
    groups
}
