//! Passes that change several numbers at once, for failures that depend on their difference, sum or
//! product.

use super::lower::Ray;
use super::search::descend;
use super::{Answer, Goal, Shrinker};
use crate::choice::draft::{Draft, are_comparable, boundaries, is_number, later_comparables};
use crate::choice::{Kind, Node, Recording};

/// The most later numbers with which one number is paired in turn.
const MAX_PARTNERS: usize = 6;

/// The ray along which the number `at` can be lowered, or `None` if that node is no number or is
/// already simplest.
fn ray_at(recording: &Recording, at: usize) -> Option<Ray> {
    recording.get(at).filter(|node| is_number(node) && !node.is_simplest()).and_then(Ray::to)
}

/// Lowers the number `at` by search, while `adjust` makes up for each change by editing other
/// numbers. Returns true if it made progress. The search runs only if the simplest value fails to
/// be accepted and a single step is accepted.
fn lower_with(
    shrinker: &mut Shrinker<'_>,
    at: usize,
    adjust: impl Fn(Draft, i128) -> Draft,
) -> bool {
    let base = shrinker.snapshot();
    let steps = shrinker.steps;
    let Some(ray) = ray_at(&base, at).filter(|_| !shrinker.should_stop()) else {
        return false;
    };
    let mut ask = |distance| {
        let draft = Draft::of(&base).set_point(at, ray.point(distance));
        shrinker.ask(adjust(draft, ray.change(distance)), Goal::Simpler)
    };
    if ask(0) != Answer::Accepted && ask(ray.length - 1) == Answer::Accepted {
        descend(ray.length - 1, ask);
    }
    shrinker.steps > steps
}

/// Moves a number and some later ones by the same amount, for failures that depend on their
/// differences.
pub(super) fn shift(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    if ray_at(&base, at).is_none() {
        return;
    }
    let own = base[at].point().unwrap_or(0);
    let later_where = |keep: &dyn Fn(i128) -> bool| -> Vec<_> {
        later_comparables(&base, at).filter(|&(_, point)| keep(point)).collect()
    };
    let all = later_where(&|_| true);
    let others = later_where(&|point| point != 0);
    let close = later_where(&|point| point.abs_diff(own) <= own.unsigned_abs() / 2);
    let sets = [&others[..], &close, &all].into_iter().filter(|set| !set.is_empty());
    sets.chain(others.chunks(1).take(MAX_PARTNERS)).any(|set| {
        lower_with(shrinker, at, |draft, change| {
            set.iter().fold(draft, |draft, &(other, point)| {
                draft.set_point(other, point.wrapping_add(change))
            })
        })
    });
}

/// Lowers a number and adds as much to a later one, for failures that depend on their sum, even a
/// wrapping one.
pub(super) fn transfer(shrinker: &mut Shrinker<'_>, at: usize) {
    let mut nth = 0;
    while nth < MAX_PARTNERS && ray_at(&shrinker.best, at).is_some() {
        let base = shrinker.snapshot();
        let Some((other, point)) = later_comparables(&base, at).nth(nth) else {
            return;
        };
        lower_with(shrinker, at, |draft, change| {
            draft.set_point(other, wrapped(&base[other], point.wrapping_sub(change)))
        });
        nth += 1;
    }
}

/// Wraps `point` around as machine arithmetic would, if the node's domain is a whole integer type.
fn wrapped(node: &Node, point: i128) -> i128 {
    let min = node.domain.min;
    let width = node.domain.width();
    let is_type = width >= 255 && width & width.wrapping_add(1) == 0;
    match node.kind() {
        Kind::Signed | Kind::Unsigned if is_type => {
            min.wrapping_add(point.wrapping_sub(min) & width as i128)
        }
        _ => point,
    }
}

/// Deletes an element of a sequence, and changes its neighbour to make up for it: to their sum,
/// their product, or an end of its range.
pub(super) fn merge_elements(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    if base[at].kind() != Kind::Sequence || base[at].value <= base[at].domain.min {
        return;
    }
    let starts = boundaries(&base, at);
    let numbers = |element: usize| base.span(element).filter(|&at| is_number(&base[at])).take(4);
    let pairs = starts.windows(3).flat_map(|w| [(w[0], w[1]), (w[1], w[0])]);
    for (gone, kept) in pairs.take(64) {
        if shrinker.should_stop() {
            return;
        }
        for (from, to) in numbers(gone).zip(numbers(kept)) {
            let (Some(a), Some(b)) = (base[from].point(), base[to].point()) else {
                continue;
            };
            let domain = base[to].domain;
            let merged = [a.wrapping_add(b), a.wrapping_mul(b)]
                .map(|point| domain.value_at(wrapped(&base[to], point)));
            for value in merged.into_iter().chain([domain.max, domain.min]) {
                let draft = Draft::of(&base).set(to, value).replace(gone, &[]);
                if value != base[to].value && shrinker.accepts_lighter(draft) {
                    return;
                }
            }
        }
    }
}

/// Lowers one choice while giving a later one another value, even a less simple one. Earlier
/// choices count for more, so the result is still simpler.
pub(super) fn trade(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    let Some(ray) = Some(node).filter(|node| !node.is_simplest()).and_then(Ray::to) else {
        return;
    };
    let own = ray.point(ray.length);
    let later =
        (at + 1..base.len()).take(300).filter_map(|other| Some((other, base[other].point()?)));
    for (other, point) in later.take(4) {
        for distance in [0, 1, ray.length - 1].into_iter().filter(|&distance| distance < ray.length)
        {
            let lowered = ray.point(distance);
            let domain = base[other].domain;
            let mut points =
                vec![point.saturating_add(1), point.saturating_sub(1), point.wrapping_neg()];
            if are_comparable(node, &base[other]) && is_number(node) {
                points.extend([own, point.saturating_mul(2), point ^ own ^ lowered]);
                points.extend(point.saturating_mul(own).checked_div(lowered));
            }
            let values = points.into_iter().map(|point| domain.value_at(point));
            let values =
                values.chain([domain.max, domain.min]).chain(domain.first_values(4).take(4));
            for value in
                values.filter(|&value| value != base[other].value && domain.contains(value))
            {
                if shrinker.accepts(Draft::of(&base).set_point(at, lowered).set(other, value)) {
                    return;
                }
            }
        }
    }
}
