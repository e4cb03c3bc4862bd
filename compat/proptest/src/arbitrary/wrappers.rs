//! Implements `Arbitrary` for standard types that wrap one or two values, such as `Option`, cells
//! and ranges.

use std::borrow::{Borrow, Cow};
use std::cell::{Cell, RefCell, UnsafeCell};
use std::cmp::Reverse;
use std::convert::Infallible;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::mem::{self, Discriminant};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::panic::AssertUnwindSafe;
use std::sync::{Mutex, RwLock};

use super::{any, any_with, Arbitrary};
use crate::option::{self, OptionStrategy, Probability};
use crate::result::{self, MaybeOk};
use crate::strategy::statics::Map;

arbitrary! {
    [A: Arbitrary] Option<A>, (Probability, A::Parameters): OptionStrategy<A::Strategy> = |(odds, params)| {
        option::weighted(odds, any_with::<A>(params))
    };
    [A: Arbitrary, B: Arbitrary] Result<A, B>, (Probability, A::Parameters, B::Parameters):
        MaybeOk<A::Strategy, B::Strategy> = |(odds, ok, error)| {
        result::maybe_ok_weighted(odds, any_with::<A>(ok), any_with::<B>(error))
    };
    [A: Arbitrary] Bound<A>, A::Parameters:
        Map<OptionStrategy<(crate::bool::Any, A::Strategy)>, fn(Option<(bool, A)>) -> Self> = |params| {
        Map::new(option::weighted(0.8, (any::<bool>(), any_with::<A>(params))), |end| match end {
            None => Self::Unbounded,
            Some((false, value)) => Self::Included(value),
            Some((true, value)) => Self::Excluded(value),
        })
    };
}

arbitrary_wrapper! {
    [A: Arbitrary] Result<A, Infallible> = |value, A| Ok(value);
    [A: Arbitrary] Result<Infallible, A> = |error, A| Err(error);
    [A: Arbitrary + Borrow<B>, B: ToOwned<Owned = A> + Debug + ?Sized] Cow<'static, B> = |value, A| Cow::Owned(value);
    [A: Arbitrary + Copy] Cell<A> = |value, A| Self::new(value);
    [A: Arbitrary] RefCell<A> = |value, A| Self::new(value);
    [A: Arbitrary] UnsafeCell<A> = |value, A| Self::new(value);
    [A: Arbitrary] Mutex<A> = |value, A| Self::new(value);
    [A: Arbitrary] RwLock<A> = |value, A| Self::new(value);
    [A: Arbitrary] Reverse<A> = |value, A| Self(value);
    [A: Arbitrary] Wrapping<A> = |value, A| Self(value);
    [A: Arbitrary] Saturating<A> = |value, A| Self(value);
    [A: Arbitrary] AssertUnwindSafe<A> = |value, A| Self(value);
    [A: Arbitrary] Discriminant<A> = |value, A| mem::discriminant(&value);
    [A: Arbitrary] RangeFrom<A> = |start, A| start..;
    [A: Arbitrary] RangeTo<A> = |end, A| ..end;
    [A: Arbitrary] RangeToInclusive<A> = |end, A| ..=end;
    [A: Arbitrary + PartialOrd] Range<A> = |(a, b), (A, A)| if b < a { b..a } else { a..b };
    [A: Arbitrary + PartialOrd] RangeInclusive<A> = |(a, b), (A, A)| if b < a { b..=a } else { a..=b };
}

arbitrary_constant! {
    [] RangeFull = ..;
    [] Option<Infallible> = None;
    [T: ?Sized] PhantomData<T> = PhantomData;
}
