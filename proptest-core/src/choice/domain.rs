//! The values that one choice may take, and which of them are simpler.

use forall_protocol::wire;

use super::alphabet;
use super::float::{self, Precision};

/// What a node of a recording stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer, simplest at the value nearest zero.
    Signed,
    /// An integer, simplest at its minimum. A `u128` is held in the bits of an `i128`.
    Unsigned,
    /// A float, held as its [`Precision::key`].
    Float(Precision),
    /// A code point.
    Char,
    /// The size hint.
    Size,
    /// The index of an alternative, whose choices are the node's children.
    Pick,
    /// The length of a collection, with one child for each element.
    Sequence,
    /// No choice of its own: it keeps together the choices of one draw.
    Group,
}

wire! { enum Kind { Signed, Unsigned, Float(precision), Char, Size, Pick, Sequence, Group } }

/// The values from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    pub kind: Kind,
    pub min: i128,
    pub max: i128,
}

wire! { struct Domain { kind, min, max } }

/// The lengths from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lengths {
    pub min: usize,
    pub max: usize,
}

impl Lengths {
    #[inline(always)]
    pub fn domain(self) -> Domain {
        Domain { kind: Kind::Sequence, min: self.min as i128, max: self.max as i128 }
    }
}

impl Domain {
    pub(crate) const GROUP: Self = Self::up_to(Kind::Group, 0);

    #[inline(always)]
    pub(crate) const fn up_to(kind: Kind, max: usize) -> Self {
        Self { kind, min: 0, max: max as i128 }
    }

    /// One less than the number of values.
    #[inline(always)]
    pub(crate) fn width(&self) -> u128 {
        self.max.wrapping_sub(self.min) as u128
    }

    #[inline(always)]
    pub(crate) fn contains(&self, value: i128) -> bool {
        value.wrapping_sub(self.min) as u128 <= self.width()
    }

    /// The value itself, unless it is a surrogate or a NaN with a payload.
    #[inline(always)]
    pub(crate) fn canonical(&self, value: i128) -> i128 {
        match self.kind {
            Kind::Char => alphabet::skip_surrogates(value),
            Kind::Float(precision) => precision.canonical(value),
            _ => value,
        }
    }

    /// The nearest value that is inside.
    pub(crate) fn fit(&self, value: i128) -> i128 {
        let value = self.canonical(value);
        if self.kind == Kind::Unsigned && self.max < 0 {
            (value as u128).clamp(self.min as u128, self.max as u128) as i128
        } else {
            value.clamp(self.min, self.max)
        }
    }

    pub(crate) fn simplest(&self) -> i128 {
        match self.kind {
            Kind::Signed => 0.clamp(self.min, self.max),
            Kind::Float(precision) => float::simplest(precision, self.min, self.max),
            Kind::Char => alphabet::simplest(self.min, self.max),
            _ => self.min,
        }
    }

    /// Orders the values of this domain: a lower rank is simpler.
    pub(crate) fn rank(&self, value: i128) -> u128 {
        match self.kind {
            Kind::Signed => {
                let origin = self.simplest();
                let distance = value.abs_diff(origin);
                let both_sides = self.min.abs_diff(origin).min(self.max.abs_diff(origin));
                let ahead = u128::from(value > origin && distance <= both_sides);
                distance + (distance.min(both_sides) - ahead)
            }
            Kind::Float(precision) => float::rank(precision.value(value)),
            Kind::Char => alphabet::position(value) as u128,
            _ => value.wrapping_sub(self.min) as u128,
        }
    }

    /// What follows `value` in an enumeration, which starts at the simplest. Floats, of which only
    /// that one is out of its place, are otherwise in their own order.
    pub(crate) fn after(&self, value: i128) -> Option<i128> {
        let origin = self.simplest();
        let is_member = |&it: &i128| self.contains(it) && self.canonical(it) == it;
        match self.kind {
            Kind::Signed => {
                let offset = value - origin;
                let (across, onward) = if offset > 0 { (-offset, 1) } else { (1 - offset, -1) };
                let next = [origin.checked_add(across), value.checked_add(onward)];
                next.into_iter().flatten().find(|it| (self.min..=self.max).contains(it))
            }
            Kind::Char => (alphabet::position(value) + 1..=self.max.max(127))
                .map(alphabet::at)
                .find(is_member),
            Kind::Float(_) => {
                let start = if value == origin { self.min } else { value + 1 };
                (start..=self.max).filter(is_member).find(|&it| it != origin)
            }
            _ => (value != self.max).then(|| value.wrapping_add(1)),
        }
    }

    /// A value as a point of a number line, on which arithmetic makes sense: a character is its
    /// place in the alphabet, and a float has a point only when it is whole.
    pub(crate) fn point(&self, value: i128) -> Option<i128> {
        match self.kind {
            Kind::Float(precision) => float::whole(precision.value(value)),
            Kind::Char => Some(alphabet::position(value)),
            Kind::Sequence | Kind::Group => None,
            _ => Some(value),
        }
    }

    /// The inverse of [`point`](Self::point). The value may lie outside the domain.
    pub(crate) fn value_at(&self, point: i128) -> i128 {
        match self.kind {
            Kind::Float(precision) => precision.key(point as f64),
            Kind::Char => alphabet::at(point),
            _ => point,
        }
    }

    /// The values among the `steps` points to either side of the simplest one, simplest first.
    pub(crate) fn first_values(self, steps: usize) -> impl Iterator<Item = i128> {
        let origin = self.point(self.simplest());
        (0..steps as i128)
            .flat_map(|step| [step, -step].into_iter().skip(usize::from(step == 0)))
            .filter_map(move |step| Some(self.value_at(origin?.wrapping_add(step))))
            .filter(move |&value| self.contains(value))
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;
    use crate::prelude::*;

    fn signed(min: i128, max: i128) -> Domain {
        let kind = Kind::Signed;
        Domain { kind, min, max }
    }

    #[test]
    fn integers_alternate_around_zero_until_one_side_ends() {
        let domain = signed(-2, 4);
        let values: Vec<_> = domain.first_values(10).collect();
        assert_eq!(values, [0, 1, -1, 2, -2, 3, 4]);
        assert!(values.iter().map(|&value| domain.rank(value)).eq(0..7));
    }

    #[test]
    fn an_enumeration_reaches_each_value_once_from_the_simplest() {
        let kinds = [Kind::Signed, Kind::Unsigned, Kind::Char, Kind::Float(Precision::Single)];
        let case = || {
            let kind = draw(select(kinds));
            let is_signed = matches!(kind, Kind::Signed | Kind::Float(_));
            let min = draw(if is_signed { -200..200 } else { 0..200 });
            let domain = Domain { kind, min, max: draw(min..300) };
            let mut values =
                Vec::from_iter(successors(Some(domain.simplest()), |&it| domain.after(it)));
            assert!(kind == kinds[3] || values.is_sorted_by_key(|&value| domain.rank(value)));
            values.sort_unstable();
            values.into_iter().eq(min..=domain.max)
        };
        Runner::new().seed(1).cases(1000).run(case).assert_passed();
    }

    #[test]
    fn the_widest_domain_ranks_without_overflow() {
        let domain = signed(i128::MIN, i128::MAX);
        assert_eq!(domain.rank(i128::MIN), u128::MAX);
        assert_eq!(domain.rank(i128::MAX), u128::MAX - 2);
    }
}
