//! The values that one choice may take, and which of them are simpler.

use forall_protocol::wire;

use super::alphabet;
use super::float::{self, Precision};

/// What a node of a recording stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer that may be negative. Its simplest value is the one nearest zero.
    Signed,
    /// An integer whose simplest value is its minimum. A `u128` is held in the bits of an `i128`.
    Unsigned,
    /// A float, held as its [`Precision::key`].
    Float(Precision),
    /// A character, held as its code point.
    Char,
    /// The size hint of the case, which `from_size` reads.
    Size,
    /// The index of one of several alternatives. The choices made within that alternative are the
    /// node's children.
    Pick,
    /// The length of a collection, with one child for each element.
    Sequence,
    /// A span that is no choice itself, and only keeps together the choices of one drawn value.
    Group,
}

wire! { enum Kind { Signed, Unsigned, Float(precision), Char, Size, Pick, Sequence, Group } }

/// The values that one choice may take: those of its kind from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    pub kind: Kind,
    pub min: i128,
    pub max: i128,
}

wire! { struct Domain { kind, min, max } }

/// The lengths that a collection may have: from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lengths {
    pub min: usize,
    pub max: usize,
}

impl Lengths {
    /// The domain of the choice among these lengths.
    #[inline(always)]
    pub fn domain(self) -> Domain {
        Domain { kind: Kind::Sequence, min: self.min as i128, max: self.max as i128 }
    }
}

impl Domain {
    pub(crate) const GROUP: Self = Self::up_to(Kind::Group, 0);

    /// The domain `0..=max` of this kind.
    #[inline(always)]
    pub(crate) const fn up_to(kind: Kind, max: usize) -> Self {
        Self { kind, min: 0, max: max as i128 }
    }

    /// The distance from `min` to `max`, which is one less than the number of values.
    #[inline(always)]
    pub(crate) fn width(&self) -> u128 {
        self.max.wrapping_sub(self.min) as u128
    }

    /// Whether this domain equals `other`. It is `==` without the calls that an unoptimised build
    /// makes for that.
    #[inline(always)]
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.min == other.min && self.max == other.max && self.kind == other.kind
    }

    #[inline(always)]
    pub(crate) fn contains(&self, value: i128) -> bool {
        value.wrapping_sub(self.min) as u128 <= self.width()
    }

    /// Returns `value` unchanged, except that a surrogate becomes a valid character and a NaN loses
    /// its payload.
    #[inline(always)]
    pub(crate) fn canonical(&self, value: i128) -> i128 {
        match self.kind {
            Kind::Char => alphabet::skip_surrogates(value),
            Kind::Float(precision) => precision.canonical(value),
            _ => value,
        }
    }

    /// Returns the value of this domain that is nearest to `value`.
    pub(crate) fn fit(&self, value: i128) -> i128 {
        let value = self.canonical(value);
        if self.contains(value) {
            value
        } else if self.kind == Kind::Unsigned && self.max < 0 {
            (value as u128).clamp(self.min as u128, self.max as u128) as i128
        } else {
            value.clamp(self.min, self.max)
        }
    }

    /// The simplest value of this domain, which is where shrinking tries to get.
    pub(crate) fn simplest(&self) -> i128 {
        match self.kind {
            Kind::Signed => 0.clamp(self.min, self.max),
            Kind::Float(precision) => float::simplest(precision, self.min, self.max),
            Kind::Char => alphabet::simplest(self.min, self.max),
            _ => self.min,
        }
    }

    /// The place of `value` in this domain's order of simplicity, where lower is simpler.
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

    /// Returns the value that follows `value` in an enumeration of this domain, or `None` after the
    /// last. The order is that of simplicity, except for floats: after the simplest, those come in
    /// numerical order.
    pub(crate) fn after(&self, value: i128) -> Option<i128> {
        let origin = self.simplest();
        let is_member = |&value: &i128| self.contains(value) && self.canonical(value) == value;
        match self.kind {
            Kind::Signed => {
                let offset = value - origin;
                let (across, onward) = if offset > 0 { (-offset, 1) } else { (1 - offset, -1) };
                let next = [origin.checked_add(across), value.checked_add(onward)];
                next.into_iter().flatten().find(|next| (self.min..=self.max).contains(next))
            }
            Kind::Char => (alphabet::position(value) + 1..=self.max.max(127))
                .map(alphabet::at)
                .find(is_member),
            Kind::Float(_) => {
                let start = if value == origin { self.min } else { value + 1 };
                (start..=self.max).filter(is_member).find(|&key| key != origin)
            }
            _ => (value != self.max).then(|| value.wrapping_add(1)),
        }
    }

    /// Maps a value to a *point* on a number line, where the shrinker can do arithmetic with it. An
    /// integer is its own point, a character's is its position in the alphabet, and a whole float's
    /// is its value. Other floats, lengths and groups have none.
    pub(crate) fn point(&self, value: i128) -> Option<i128> {
        match self.kind {
            Kind::Float(precision) => float::whole(precision.value(value)),
            Kind::Char => Some(alphabet::position(value)),
            Kind::Sequence | Kind::Group => None,
            _ => Some(value),
        }
    }

    /// Returns the value at a [`point`](Self::point). That value may lie outside the domain.
    pub(crate) fn value_at(&self, point: i128) -> i128 {
        match self.kind {
            Kind::Float(precision) => precision.key(point as f64),
            Kind::Char => alphabet::at(point),
            _ => point,
        }
    }

    /// The values of this domain that are fewer than `steps` points away from its simplest one,
    /// simplest first.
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
                Vec::from_iter(successors(Some(domain.simplest()), |&value| domain.after(value)));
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
