//! The pass for numbers whose failing values are sparse, such as multiples, bit patterns or values
//! behind a filter. A binary search steps over those, so this pass tries many particular values
//! instead.

use super::lower::{Ray, equal_places};
use super::search::{Target, bisect};
use super::{Answer, Shrinker, cost};
use crate::choice::Kind;
use crate::choice::draft::is_integer;

/// The number of values that are scanned for the whole recording. All choices that are far from
/// simplest share them.
const TOTAL_VALUES: usize = 640;
/// The most values that are scanned for one choice.
const MAX_VALUES_FOR_ONE: usize = 256;
/// The number of values that are scanned for a choice that seems to be at a threshold, above which
/// all values fail.
const THRESHOLD_VALUES: usize = 16;

/// Scans for simpler failing values of each choice that is far from its simplest, and of each set
/// of equal ones.
pub(super) fn scan(shrinker: &mut Shrinker<'_>, at: usize) {
    if at > 0 {
        return;
    }
    let base = shrinker.snapshot();
    let is_far = |&at: &usize| {
        !base[at].is_simplest() && Ray::to(&base[at]).is_none_or(|ray| ray.length > 1)
    };
    let far: Vec<_> =
        (0..base.len()).filter(|&at| base[at].kind() != Kind::Sequence).filter(is_far).collect();
    let effort =
        (TOTAL_VALUES / far.len().max(1) / cost(base.len()) as usize).clamp(8, MAX_VALUES_FOR_ONE);
    let equal = equal_places(&base).into_iter().filter(|places| is_far(&places[0]));
    for places in equal.chain(far.iter().map(|&at| vec![at])) {
        let base = shrinker.snapshot();
        let is_number = |&at: &usize| {
            base.get(at).is_some_and(|node| !node.is_group() && node.kind() != Kind::Sequence)
        };
        if shrinker.is_finished() || !places.iter().all(is_number) {
            return;
        }
        if shrinker.select_node(places[0]) {
            scan_one(shrinker, &Target { base: &base, places: &places }, effort);
        }
    }
}

/// Whether all values beyond the target's seem to fail too. A binary search has then found the true
/// minimum, and little scanning is needed.
fn is_threshold(shrinker: &mut Shrinker<'_>, target: &Target<'_>) -> bool {
    let node = target.node();
    let Some(ray) = Ray::to(node) else { return false };
    let length = ray.length;
    if !is_integer(node) || !(64..1 << 100).contains(&length) {
        return false;
    }
    let power_of_ten = 10u128.pow(length.ilog10() + 1);
    let power_of_two = 2 << length.ilog2();
    // Near the end of a domain, too few values are left to tell.
    if !node.domain.contains(ray.point(power_of_two)) {
        return false;
    }
    for distance in [length + 1, length + 2, length * 3 / 2, power_of_ten, power_of_two] {
        let value = ray.point(distance);
        if node.domain.contains(value) && !target.fails_with(shrinker, value) {
            return false;
        }
    }
    true
}

/// Tries the `effort` simplest values for `target`, then its remainders and roundings, and then
/// equal strides downwards.
fn scan_one(shrinker: &mut Shrinker<'_>, target: &Target<'_>, effort: usize) {
    let node = target.node();
    let is_threshold = effort > THRESHOLD_VALUES && is_threshold(shrinker, target);
    let effort = if is_threshold { THRESHOLD_VALUES } else { effort };
    let mut values = node.domain.first_values(effort).take(effort);
    if values.any(|value| target.accepts(shrinker, value)) || is_threshold {
        return;
    }
    let Some(ray) = Ray::to(node).filter(|ray| ray.length > effort as u128 / 2) else {
        return;
    };
    let length = ray.length;
    let mut ask = |distance| target.ask_point(shrinker, ray.point(distance));
    let powers = |base: u128| {
        (1..=effort as u32).map_while(move |n| base.checked_pow(n).filter(|&power| power <= length))
    };
    let lengths =
        target.base.iter().filter(|other| other.kind() == Kind::Sequence && is_integer(node));
    let moduli = lengths.take(4).map(|other| other.value.max(1) as u128).chain(powers(10));
    // These candidates lower one decimal or binary digit, and raise all digits after it to their
    // maximum.
    let is_set = |power: u128, base: u128| !(length / power).is_multiple_of(base);
    let borrowed = [10, 2].map(|base| powers(base).filter(move |&power| is_set(power, base)));
    let borrowed = borrowed.into_iter().flatten().map(|power| length - length % power - 1);
    let rounded = powers(10).chain(powers(2)).chain(borrowed);
    let shortened = [3, 5, 7, 10].into_iter().map(|divisor| length / divisor);
    let mut jumps = moduli.map(|modulus| length % modulus).chain(shortened).chain(rounded);
    if jumps.any(|distance| ask(distance) == Answer::Accepted) {
        return;
    }
    // If the value one stride lower still fails, many strides lower may too, so their number is
    // searched for.
    let strides = (2..=effort as u128 / 4).chain(powers(10)).chain(powers(2));
    for stride in strides.filter(|&stride| stride <= length) {
        if ask(length - stride) == Answer::Accepted {
            let mut ask_strides = |count| ask(length % stride + count * stride);
            if length / stride > 1 && ask_strides(0) != Answer::Accepted {
                bisect(0, length / stride - 1, ask_strides);
            }
            return;
        }
    }
}
