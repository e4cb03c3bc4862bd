//! Makes ranges of integers, floats and characters into strategies.

use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use super::Strategy;
use crate::choice::float::Precision;
use crate::choice::{Domain, Kind};
use crate::source::{Reject, Source};

/// A number or character type, whose values each map to an integer key and are drawn as one choice.
///
/// Ranges have a single `Strategy` impl over this trait, instead of one for each type, so that the
/// type of `0..10` can be inferred from where its values go.
pub trait Scalar: Copy + Debug + PartialOrd {
    const KIND: Kind;
    const LOWEST: Self;
    const HIGHEST: Self;

    fn to_key(self) -> i128;
    fn from_key(key: i128) -> Self;

    /// Returns the key of the greatest value that is less than this one. It is the last key of a
    /// range that ends before this value.
    #[inline(always)]
    fn key_before(self) -> i128 {
        self.to_key().wrapping_sub(1)
    }
}

macro_rules! integers {
    ($kind:ident: $($integer:ty)*) => {$(
        impl Scalar for $integer {
            const KIND: Kind = Kind::$kind;
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;

            #[inline(always)]
            fn to_key(self) -> i128 {
                self as i128
            }

            #[inline(always)]
            fn from_key(key: i128) -> Self {
                key as Self
            }
        }
    )*};
}

integers!(Signed: i8 i16 i32 i64 i128 isize);
integers!(Unsigned: u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($float:ty: $precision:ident),*) => {$(
        impl Scalar for $float {
            const KIND: Kind = Kind::Float(Precision::$precision);
            const LOWEST: Self = Self::NEG_INFINITY;
            const HIGHEST: Self = Self::INFINITY;

            fn to_key(self) -> i128 {
                Precision::$precision.key(self.into())
            }

            fn from_key(key: i128) -> Self {
                Precision::$precision.value(key) as Self
            }

            fn key_before(self) -> i128 {
                self.next_down().to_key()
            }
        }
    )*};
}

floats!(f32: Single, f64: Double);

impl Scalar for char {
    const KIND: Kind = Kind::Char;
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;

    #[inline(always)]
    fn to_key(self) -> i128 {
        self as i128
    }

    #[inline(always)]
    fn from_key(key: i128) -> Self {
        match Self::from_u32(key as u32) {
            Some(c) => c,
            None => unreachable!("a choice of a character is never a surrogate"),
        }
    }

    fn key_before(self) -> i128 {
        match self {
            '\u{E000}' => 0xD7FF,
            _ => self as i128 - 1,
        }
    }
}

/// Describes a strategy that makes exactly one choice: the domain of that choice, and the function
/// that turns its result into a value.
pub struct Single<T> {
    pub domain: Domain,
    pub value: fn(i128) -> T,
}

impl<T: Scalar> Single<T> {
    #[inline(always)]
    pub fn new(min: i128, max: i128) -> Self {
        Self { domain: Domain { kind: T::KIND, min, max }, value: T::from_key }
    }

    #[inline(always)]
    pub fn choose(&self, source: &mut Source) -> T {
        T::from_key(source.choose(&self.domain))
    }

    #[inline(always)]
    fn half_open(start: T, end: T) -> Option<Self> {
        if start < end { Some(Self::new(start.to_key(), end.key_before())) } else { None }
    }

    #[inline(always)]
    fn closed(start: T, end: T) -> Option<Self> {
        // The two zeros of a float are equal, but have different keys.
        let last = if start == end { start } else { end };
        if start <= end { Some(Self::new(start.to_key(), last.to_key())) } else { None }
    }
}

#[cold]
fn refusal<T: Scalar>(start: T, end: T, range: &dyn Debug) -> Reject {
    match start.partial_cmp(&end) {
        Some(_) => Reject::new(format!("the range `{range:?}` is empty")),
        None => Reject::misuse(format!(
            "the range `{range:?}` has a NaN bound; use `any()` for floats that include NaN"
        )),
    }
}

macro_rules! ranges {
    ($($range:ident: |$it:ident| $kind:ident($start:expr, $end:expr);)*) => {$(
        impl<T: Scalar> Strategy for $range<T> {
            type Value = T;

            #[inline]
            fn generate(&self, source: &mut Source) -> Result<T, Reject> {
                let $it = self;
                match self.__single() {
                    Some(single) => Ok(single.choose(source)),
                    None => Err(refusal($start, $end, self)),
                }
            }

            #[inline(always)]
            fn __single(&self) -> Option<Single<T>> {
                let $it = self;
                Single::$kind($start, $end)
            }
        }
    )*};
}

ranges! {
    Range: |range| half_open(range.start, range.end);
    RangeTo: |range| half_open(T::LOWEST, range.end);
    RangeInclusive: |range| closed(*range.start(), *range.end());
    RangeToInclusive: |range| closed(T::LOWEST, range.end);
    RangeFrom: |range| closed(range.start, T::HIGHEST);
}
