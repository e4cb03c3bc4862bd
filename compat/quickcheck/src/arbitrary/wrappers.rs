//! Implements `Arbitrary` for standard types that wrap one or two values, such as `Option`, `Box`
//! and ranges.

use std::iter;
use std::num::Wrapping;
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::sync::Arc;

use proptest_core::ext::Chooser;

use super::{Arbitrary, Shrinks, empty_shrinker};
use crate::generator::Gen;

/// Picks one of `count` alternatives, at most 3, and calls `arm` with its index. The choice shrinks
/// towards index 0.
fn one_of<T>(g: &mut Gen, count: usize, mut arm: impl FnMut(&mut Gen, usize) -> T) -> T {
    g.check_recursion();
    g.one_of(&[1; 3][..count], |g, at| Ok(arm(g, at))).expect("no arm refuses")
}

impl<A: Arbitrary> Arbitrary for Option<A> {
    fn arbitrary(g: &mut Gen) -> Self {
        one_of(g, 2, |g, at| (at == 1).then(|| A::arbitrary(g)))
    }

    fn shrink(&self) -> Shrinks<Self> {
        self.as_ref().map_or_else(empty_shrinker, |value| {
            Box::new(iter::once(None).chain(value.shrink().map(Some)))
        })
    }
}

impl<A: Arbitrary, B: Arbitrary> Arbitrary for Result<A, B> {
    fn arbitrary(g: &mut Gen) -> Self {
        one_of(g, 2, |g, at| if at == 0 { Ok(A::arbitrary(g)) } else { Err(B::arbitrary(g)) })
    }

    fn shrink(&self) -> Shrinks<Self> {
        match self {
            Ok(value) => Box::new(value.shrink().map(Ok)),
            Err(error) => Box::new(error.shrink().map(Err)),
        }
    }
}

impl<A: Arbitrary> Arbitrary for Bound<A> {
    fn arbitrary(g: &mut Gen) -> Self {
        one_of(g, 3, |g, at| match at {
            0 => Self::Unbounded,
            1 => Self::Included(A::arbitrary(g)),
            _ => Self::Excluded(A::arbitrary(g)),
        })
    }

    fn shrink(&self) -> Shrinks<Self> {
        match self {
            Self::Unbounded => empty_shrinker(),
            Self::Included(end) => Box::new(end.shrink().map(Self::Included)),
            Self::Excluded(end) => Box::new(end.shrink().map(Self::Excluded)),
        }
    }
}

arbitrary_wrapper! {
    [A: Arbitrary] Box<A>: A = |value| Self::new(value), |pointer| **pointer;
    [A: Arbitrary + Sync] Arc<A>: A = |value| Self::new(value), |pointer| **pointer;
    [A: Arbitrary] Wrapping<A>: A = |value| Self(value), |wrapper| wrapper.0;
    [A: Arbitrary + PartialOrd] Range<A>: (A, A) = |(start, end)| start..end, |range| (range.start.clone(), range.end.clone());
    [A: Arbitrary + PartialOrd] RangeInclusive<A>: (A, A) = |(start, end)| start..=end, |range| range.clone().into_inner();
    [A: Arbitrary + PartialOrd] RangeFrom<A>: A = |start| start.., |range| range.start;
    [A: Arbitrary + PartialOrd] RangeTo<A>: A = |end| ..end, |range| range.end;
    [A: Arbitrary + PartialOrd] RangeToInclusive<A>: A = |end| ..=end, |range| range.end;
    [] RangeFull: () = |()| .., |_range| ();
}
