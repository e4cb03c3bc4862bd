//! Lowers a number, or several equal ones, by search.

use std::collections::HashMap;

use super::descend::{Target, descend};
use super::{Answer, Shrinker, float};
use crate::choice::draft::{are_comparable, is_number};
use crate::choice::{Kind, Node, Recording};

/// Up to this many earlier alternatives are all tried, since their order means little.
const FEW_ALTERNATIVES: i128 = 12;

/// The number line from a choice's simplest value out to its present one.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    origin: i128,
    is_negative: bool,
    /// How far out the present value is.
    pub length: u128,
}

impl Ray {
    pub fn to(node: &Node) -> Option<Self> {
        let origin = node.domain.point(node.domain.simplest())?;
        let point = node.point()?;
        let is_negative = point < origin && node.kind() != Kind::Unsigned;
        let offset = point.wrapping_sub(origin);
        let length = if is_negative { offset.wrapping_neg() } else { offset } as u128;
        (length > 0).then_some(Self { origin, is_negative, length })
    }

    pub fn point(self, distance: u128) -> i128 {
        let offset = distance as i128;
        self.origin.wrapping_add(if self.is_negative { offset.wrapping_neg() } else { offset })
    }

    /// How the number changes when it is lowered to `distance`.
    pub fn change(self, distance: u128) -> i128 {
        self.point(distance).wrapping_sub(self.point(self.length))
    }

    /// The simpler values on the other side of the origin.
    fn mirrored(self) -> Self {
        Self {
            is_negative: !self.is_negative,
            length: self.length.saturating_add(u128::from(self.is_negative)),
            ..self
        }
    }
}

impl Target<'_> {
    fn lower(&self, shrinker: &mut Shrinker<'_>) {
        let node = self.node();
        if let Kind::Float(precision) = node.kind() {
            return float::lower(shrinker, self, precision);
        }
        let Some(ray) = Ray::to(node) else {
            return;
        };
        let landmarks: &[i128] = match node.kind() {
            Kind::Pick if node.value <= FEW_ALTERNATIVES => {
                (0..node.value).any(|index| self.accepts(shrinker, index));
                return;
            }
            // The first letters, and the first of each other class.
            Kind::Char => &[0, 1, 2, 26, 52, 62, 128],
            _ => &[],
        };
        let steps = shrinker.steps;
        if landmarks.iter().any(|&point| self.ask_point(shrinker, point) == Answer::Accepted) {
            return;
        }
        self.search(shrinker, ray);
        if shrinker.steps == steps {
            self.cross(shrinker, ray);
        }
    }

    fn search(&self, shrinker: &mut Shrinker<'_>, ray: Ray) {
        descend(ray.length, |distance| self.ask_point(shrinker, ray.point(distance)));
    }

    /// Tries the other sign.
    fn cross(&self, shrinker: &mut Shrinker<'_>, ray: Ray) {
        let ray = ray.mirrored();
        let domain = self.node().domain;
        if domain.min < 0 && domain.max > 0 {
            self.search(shrinker, ray);
        }
    }
}

pub(super) fn one_value(shrinker: &mut Shrinker<'_>, at: usize) {
    loop {
        let base = shrinker.snapshot();
        if at >= base.len() || base[at].kind() == Kind::Sequence || base[at].is_simplest() {
            return;
        }
        let steps = shrinker.steps;
        Target { base: &base, places: &[at] }.lower(shrinker);
        // A number that a neighbour holds back would only creep; later passes move both.
        if shrinker.steps == steps || !matches!(base[at].kind(), Kind::Char | Kind::Float(_)) {
            return;
        }
    }
}

/// Lowers equal numbers together, for failures that need them to stay equal.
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
            && !shrinker.was_cut_short
        {
            Target { base: &base, places: &places }.lower(shrinker);
        }
    }
}

/// The places of each number that occurs more than once, in the order of their first ones.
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
