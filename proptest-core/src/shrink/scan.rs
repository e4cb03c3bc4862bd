//! The last resort for a number whose failing values are sparse, so that search steps over them:
//! multiples, bit patterns, values behind a filter.

use super::descend::{Target, bisect};
use super::lower::{Ray, equal_places};
use super::{Answer, Shrinker, cost};
use crate::recording::draft::is_integer;
use crate::recording::{Kind, Node};

/// How many values are scanned in all. The numbers that are far from simplest share them.
const VALUES: usize = 640;
const MOST_FOR_ONE: usize = 256;
/// How many are scanned for a number that seems to be at a threshold.
const FEW: usize = 16;

pub(super) fn scan(shrinker: &mut Shrinker<'_>, at: usize) {
    if at > 0 {
        return;
    }
    let base = shrinker.snapshot();
    let is_far =
        |node: &Node| !node.is_simplest() && Ray::to(node).is_none_or(|ray| ray.length > 1);
    let far = base.places(0..base.len(), &|_, node| node.kind() != Kind::Sequence && is_far(node));
    let effort = (VALUES / far.len().max(1) / cost(base.len()) as usize).clamp(8, MOST_FOR_ONE);
    let mut targets = equal_places(&base);
    targets.retain(|places| is_far(&base[places[0]]));
    for at in far {
        targets.push(vec![at]);
    }
    for places in targets {
        let base = shrinker.snapshot();
        let is_number = |&at: &usize| {
            base.get(at).is_some_and(|node| !node.is_group() && node.kind() != Kind::Sequence)
        };
        if shrinker.was_cut_short || !places.iter().all(is_number) {
            return;
        }
        scan_one(shrinker, &Target { base: &base, places: &places }, effort);
    }
}

/// Whether all values beyond this one seem to fail, so that search has stepped over none.
fn is_threshold(shrinker: &mut Shrinker<'_>, target: &Target<'_>) -> bool {
    let node = target.node();
    let Some(ray) = Ray::to(node) else { return false };
    let length = ray.length;
    if !is_integer(node) || !(64..1 << 100).contains(&length) {
        return false;
    }
    let (power_of_ten, power_of_two) = (10u128.pow(length.ilog10() + 1), 2 << length.ilog2());
    // Near the end of a domain, too few values are left to tell.
    if !node.domain.contains(ray.point(power_of_two)) {
        return false;
    }
    for &distance in &[length + 1, length + 2, length * 3 / 2, power_of_ten, power_of_two] {
        let value = ray.point(distance);
        if node.domain.contains(value) && !target.fails_with(shrinker, value) {
            return false;
        }
    }
    true
}

fn scan_one(shrinker: &mut Shrinker<'_>, target: &Target<'_>, effort: usize) {
    let node = target.node();
    let is_threshold = effort > FEW && is_threshold(shrinker, target);
    let effort = if is_threshold { FEW } else { effort };
    let mut values = node.domain.first_values(effort);
    values.truncate(effort);
    if target.accepts_any(shrinker, &values) || is_threshold {
        return;
    }
    let Some(ray) = Ray::to(node).filter(|ray| ray.length > effort as u128 / 2) else {
        return;
    };
    let length = ray.length;
    let mut ask = |distance| target.ask_point(shrinker, ray.point(distance));
    for &distance in &jumps(target, length, effort) {
        if ask(distance) == Answer::Accepted {
            return;
        }
    }
    // If one stride down still fails, so may many.
    let small = Vec::from_iter(2..length.min(effort as u128 / 4) + 1);
    for &stride in &[small, powers(10, length, effort), powers(2, length, effort)].concat() {
        if ask(length - stride) == Answer::Accepted {
            let mut ask_strides = |count| ask(length % stride + count * stride);
            if length / stride > 1 && ask_strides(0) != Answer::Accepted {
                bisect(0, length / stride - 1, &mut ask_strides);
            }
            return;
        }
    }
}

/// Distances below `length` that share something with it: a remainder, its first digits, or its roundness.
fn jumps(target: &Target<'_>, length: u128, effort: usize) -> Vec<u128> {
    let (tens, twos) = (powers(10, length, effort), powers(2, length, effort));
    let mut jumps = Vec::new();
    for other in target.base.iter() {
        if other.kind() == Kind::Sequence && is_integer(target.node()) && jumps.len() < 4 {
            jumps.push(length % other.value.max(1) as u128);
        }
    }
    for power in &tens {
        jumps.push(length % power);
    }
    jumps = [&jumps, &[length / 3, length / 5, length / 7, length / 10][..], &tens, &twos].concat();
    // Lower one digit, and raise all those after it as far as they go.
    for (base, powers) in &[(10, tens), (2, twos)] {
        for power in powers {
            if !(length / power).is_multiple_of(*base) {
                jumps.push(length - length % power - 1);
            }
        }
    }
    jumps
}

/// So many powers of `base`, from itself on, and none over `limit`.
fn powers(base: u128, limit: u128, most: usize) -> Vec<u128> {
    (1..limit.ilog(base).min(most as u32) + 1).map(|n| base.pow(n)).collect()
}
