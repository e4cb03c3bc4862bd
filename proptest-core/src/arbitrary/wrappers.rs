//! Types that hold one other value.

use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::{Arbitrary, any, by_strategy};
use crate::choice::{Reject, Source};
use crate::macros::attempt;
use crate::{Just, option, result};

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Arbitrary> Arbitrary for $pointer<T> {
            #[inline]
            fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
                Ok(Self::new(attempt!(source.deeper(T::arbitrary))))
            }
        }
    )*};
}

pointers!(Box Rc Arc);

by_strategy! {
    [T: Arbitrary] Option<T> => option::of(any());
    [T: Arbitrary, E: Arbitrary] Result<T, E> => result::maybe_ok(any(), any());
    [T: ?Sized] PhantomData<T> => Just(PhantomData);
}
