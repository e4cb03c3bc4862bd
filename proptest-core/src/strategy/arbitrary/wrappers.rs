//! `Arbitrary` for types that wrap one other value, such as `Box` and `Option`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Arbitrary, any, by_conversion, by_strategy};
use crate::source::{Reject, Source};
use crate::strategy::Just;
use crate::strategy::catalog::{option, result};

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Arbitrary> Arbitrary for $pointer<T> {
            #[inline]
            fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
                Ok(Self::from(source.deeper(T::__boxed)?))
            }

            fn __may_have_user_drop() -> bool {
                T::__may_have_user_drop()
            }
        }

        by_conversion! {
            [T: Arbitrary] $pointer<[T]>: Vec<T> => Self::from;
            [] $pointer<str>: String => Self::from;
            [] $pointer<CStr>: CString => Self::from;
            [] $pointer<OsStr>: OsString => Self::from;
            [] $pointer<Path>: PathBuf => Self::from;
        }
    )*};
}

pointers!(Box Rc Arc);

by_strategy! {
    [T: Arbitrary] Option<T> => option::of(any());
    [T: Arbitrary, E: Arbitrary] Result<T, E> => result::maybe_ok(any(), any());
    [T: ?Sized] PhantomData<T> => Just(PhantomData);
}

by_conversion! {
    [T: ?Sized + Debug + ToOwned<Owned: Arbitrary>] Cow<'_, T>: T::Owned => Cow::Owned;
    [T: Arbitrary] Reverse<T>: T => Reverse;
}
