//! Ranges of integers, floats and characters.

use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use super::Strategy;
use crate::choice::float::Precision;
use crate::choice::{Domain, Kind, Reject, Source};

/// A type whose values are one choice. Ranges have one impl over this trait, not one for each type,
/// so that the type of `0..10` can be inferred from where its values go.
pub trait Scalar: Copy + Debug + PartialOrd {
    const KIND: Kind;
    const LOWEST: Self;
    const HIGHEST: Self;

    fn to_key(self) -> i128;
    fn from_key(key: i128) -> Self;

    /// The key of the greatest value that is less than this one.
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

#[inline(always)]
fn choose<T: Scalar>(source: &mut Source, min: i128, max: i128) -> Result<T, Reject> {
    let kind = T::KIND;
    Ok(T::from_key(source.choose(&Domain { kind, min, max })))
}

#[inline(always)]
fn half_open<T: Scalar>(
    source: &mut Source,
    start: T,
    end: T,
    range: &dyn Debug,
) -> Result<T, Reject> {
    if start < end {
        choose(source, start.to_key(), end.key_before())
    } else {
        Err(refusal(start, end, range))
    }
}

#[inline(always)]
fn closed<T: Scalar>(
    source: &mut Source,
    start: T,
    end: T,
    range: &dyn Debug,
) -> Result<T, Reject> {
    if start < end {
        choose(source, start.to_key(), end.to_key())
    } else if start == end {
        choose(source, start.to_key(), start.to_key())
    } else {
        Err(refusal(start, end, range))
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
                $kind(source, $start, $end, self)
            }
        }
    )*};
}

ranges! {
    Range: |it| half_open(it.start, it.end);
    RangeTo: |it| half_open(T::LOWEST, it.end);
    RangeInclusive: |it| closed(*it.start(), *it.end());
    RangeToInclusive: |it| closed(T::LOWEST, it.end);
    RangeFrom: |it| closed(it.start, T::HIGHEST);
}
