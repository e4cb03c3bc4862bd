//! `Arbitrary` for ranges, `Bound`, `Ordering` and `ControlFlow`.

use std::cmp::Ordering;
use std::ops::{Bound, ControlFlow};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{Arbitrary, any, by_conversion, by_strategy};
use crate::generate::Odds;
use crate::source::{Reject, Source};
use crate::strategy::{Just, Strategy, from_fn, select};

/// Draws the two ends of a range. Three times in four they are put in ascending order; otherwise
/// they stay as drawn, so that reversed ranges are tested too.
fn ends<T: Arbitrary + PartialOrd>(source: &mut Source) -> Result<(T, T), Reject> {
    let (start, end) = <(T, T)>::arbitrary(source)?;
    let is_ordered = source.alternative(Odds::Weighted(&[3, 1]), |_, index| Ok(index == 0))?;
    Ok(if is_ordered && end < start { (end, start) } else { (start, end) })
}

by_strategy! {
    [T: Arbitrary + PartialOrd] Range<T> => from_fn(ends).prop_map(|(start, end)| start..end);
    [T: Arbitrary + PartialOrd] RangeInclusive<T> =>
        from_fn(ends).prop_map(|(start, end)| start..=end);
    [] RangeFull => Just(..);
    [] Ordering => select([Self::Equal, Self::Less, Self::Greater]);
}

by_conversion! {
    [T: Arbitrary] RangeFrom<T>: T => |start| start..;
    [T: Arbitrary] RangeTo<T>: T => |end| ..end;
    [T: Arbitrary] RangeToInclusive<T>: T => |end| ..=end;
    [B: Arbitrary, C: Arbitrary] ControlFlow<B, C>: Result<C, B> =>
        |result| result.map_or_else(Self::Break, Self::Continue);
}

impl<T: Arbitrary> Arbitrary for Bound<T> {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        source.alternative(Odds::Weighted(&[1, 2, 2]), |source, index| match index {
            0 => Ok(Self::Unbounded),
            1 => any().generate(source).map(Self::Included),
            _ => any().generate(source).map(Self::Excluded),
        })
    }
}
