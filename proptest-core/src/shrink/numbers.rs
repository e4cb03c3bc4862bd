//! Changes several numbers at once, for failures that depend on their difference, sum or product.

use super::descend::descend;
use super::lower::Ray;
use super::{Answer, Goal, Shrinker, first};
use crate::recording::draft::{Draft, are_comparable, boundaries, is_number, partners};
use crate::recording::{Kind, Node, Recording};

/// How many of the following numbers each is paired with.
const PARTNERS: usize = 6;

/// The way down for the number at `at`, if there is one.
fn ray_at(recording: &Recording, at: usize) -> Option<Ray> {
    recording.get(at).filter(|node| is_number(node) && !node.is_simplest()).and_then(Ray::to)
}

/// Lowers the number at `at` by search, while `adjust` makes up for each change elsewhere.
/// Nothing but the whole way and one step is tried unless one of those works.
fn lower_with(
    shrinker: &mut Shrinker<'_>,
    at: usize,
    adjust: &dyn Fn(Draft, i128) -> Draft,
) -> bool {
    let (base, steps) = (shrinker.snapshot(), shrinker.steps);
    let Some(ray) = ray_at(&base, at) else {
        return false;
    };
    let mut ask = |distance| {
        let draft = Draft::of(&base).set_point(at, ray.point(distance));
        shrinker.ask(adjust(draft, ray.change(distance)), Goal::Simpler)
    };
    if ask(0) != Answer::Accepted && ask(ray.length - 1) == Answer::Accepted {
        descend(ray.length - 1, &mut ask);
    }
    shrinker.steps > steps
}

/// Moves numbers by the same amount, keeping their differences.
pub(super) fn shift(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    if ray_at(&base, at).is_none() {
        return;
    }
    let point = |at: usize| base[at].point().unwrap_or(0);
    let (all, mut others, mut close) = (partners(&base, at), Vec::new(), Vec::new());
    for &other in &all {
        if point(other) != 0 {
            others.push(other);
        }
        if point(other).abs_diff(point(at)) <= point(at).unsigned_abs() / 2 {
            close.push(other);
        }
    }
    let mut shifts = |set: &[usize]| {
        !set.is_empty()
            && lower_with(shrinker, at, &|mut draft, change| {
                for &other in set {
                    draft = draft.set_point(other, point(other).wrapping_add(change));
                }
                draft
            })
    };
    if !(shifts(&others) || shifts(&close) || shifts(&all)) {
        first(&others, PARTNERS).iter().any(|&other| shifts(&[other]));
    }
}

/// Moves an amount into a later number, keeping a sum, even one that wraps.
pub(super) fn transfer(shrinker: &mut Shrinker<'_>, at: usize) {
    let mut nth = 0;
    while nth < PARTNERS && ray_at(&shrinker.best, at).is_some() {
        let base = shrinker.snapshot();
        let Some(&other) = partners(&base, at).get(nth) else {
            return;
        };
        let point = base[other].point().unwrap_or(0);
        lower_with(shrinker, at, &|draft, change| {
            draft.set_point(other, wrapped(&base[other], point.wrapping_sub(change)))
        });
        nth += 1;
    }
}

/// Wraps `point` as machine arithmetic would, if the node's domain is that of an integer type.
fn wrapped(node: &Node, point: i128) -> i128 {
    let (min, width) = (node.domain.min, node.domain.width());
    let is_type = width >= 255 && width & width.wrapping_add(1) == 0;
    match node.kind() {
        Kind::Signed | Kind::Unsigned if is_type => {
            min.wrapping_add(point.wrapping_sub(min) & width as i128)
        }
        _ => point,
    }
}

/// Deletes an element, and lets its neighbour make up for it: with their sum or product, or with
/// a value at the end of its range.
pub(super) fn absorb(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    if base[at].kind() != Kind::Sequence || base[at].value <= base[at].domain.min {
        return;
    }
    let starts = boundaries(&base, at);
    for nth in 1..(starts.len() - 1).min(33) {
        let (left, right) = (starts[nth - 1], starts[nth]);
        if merges(shrinker, &base, left, right) || merges(shrinker, &base, right, left) {
            return;
        }
    }
}

fn merges(shrinker: &mut Shrinker<'_>, base: &Recording, gone: usize, kept: usize) -> bool {
    let numbers = |element| base.places(base.span(element), &|_, node| is_number(node));
    let (sources, targets) = (numbers(gone), numbers(kept));
    for nth in 0..sources.len().min(targets.len()).min(4) {
        let (to, node) = (targets[nth], &base[targets[nth]]);
        let (Some(a), Some(b)) = (base[sources[nth]].point(), node.point()) else {
            continue;
        };
        let merged = |point| node.domain.value_at(wrapped(node, point));
        for &value in &[
            merged(a.wrapping_add(b)),
            merged(a.wrapping_mul(b)),
            node.domain.max,
            node.domain.min,
        ] {
            if value != node.value
                && shrinker.accepts_lighter(Draft::of(base).set(to, value).replace(gone, &[]))
            {
                return true;
            }
        }
    }
    false
}

/// Lowers one choice, and tries other values for a later one, which may well be less simple.
pub(super) fn trade(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    let Some(ray) = Some(node).filter(|node| !node.is_simplest()).and_then(Ray::to) else {
        return;
    };
    let later = base.places(at + 1..at + 301, &|_, node| node.point().is_some());
    for &other in first(&later, 4) {
        for &distance in first(&[0, 1, ray.length - 1], if ray.length > 1 { 3 } else { 1 }) {
            let lowered = ray.point(distance);
            for &value in &offers(node, lowered, &base[other]) {
                if shrinker.accepts(Draft::of(&base).set_point(at, lowered).set(other, value)) {
                    return;
                }
            }
        }
    }
}

/// The values by which `other` may make up for `node`, if that is `lowered`.
fn offers(node: &Node, lowered: i128, other: &Node) -> Vec<i128> {
    let (own, point, domain) =
        (node.point().unwrap_or(0), other.point().unwrap_or(0), other.domain);
    let mut values = vec![point.saturating_add(1), point.saturating_sub(1), point.wrapping_neg()];
    if are_comparable(node, other) && is_number(node) {
        values.extend_from_slice(&[own, point.saturating_mul(2), point ^ own ^ lowered]);
        values.extend_from_slice(point.saturating_mul(own).checked_div(lowered).as_slice());
    }
    for value in &mut values {
        *value = domain.value_at(*value);
    }
    values.extend_from_slice(&[domain.max, domain.min]);
    values.extend_from_slice(first(&domain.first_values(4), 4));
    values.retain(|&value| value != other.value && domain.contains(value));
    values
}
