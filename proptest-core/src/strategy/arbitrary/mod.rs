//! The [`Arbitrary`] trait, which gives a type a default strategy, and its impls for standard
//! types.
//!
//! The impls are marked `#[inline]` so that each is compiled only by the crates that use its type.

mod cells;
mod collections;
mod crates;
mod fun;
mod net;
mod num;
mod ops;
mod os;
mod primitives;
mod time;
mod wrappers;

use std::any::type_name;
use std::fmt::{self, Debug};
use std::marker::PhantomData;

use crate::source::{Reject, Source};
use crate::strategy::{Single, Strategy};
pub use fun::Fun;

/// A type that has a default strategy, which [`any`] returns. The trait is usually derived.
///
/// ```
/// use proptest_core::prelude::*;
///
/// #[derive(Debug)]
/// struct Percent(u8);
///
/// impl Arbitrary for Percent {
///     fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
///         Ok(Percent(source.draw(&(0..=100))?))
///     }
/// }
///
/// forall!(Percent(share): Percent => share <= 100);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default strategy",
    label = "`Arbitrary` is not implemented for this type",
    note = "if the type is yours, add `#[derive(Debug, Arbitrary)]` to it",
    note = "or name a strategy, such as `any::<u32>().prop_map(Type::new)`: `#[strategy(..)]` on an argument or field, `pattern in strategy` in `forall!`",
    note = "if it implements serde's `Deserialize`, the strategy can be `bridges::from_serde()`, which needs the feature `serde`",
    note = "only an argument itself can be a reference; within a type, use `String` for `&str` and `Vec<T>` for `&[T]`"
)]
pub trait Arbitrary: Debug + Sized {
    /// Generates one value. The result must depend on nothing but what is drawn from `source`, or
    /// the value cannot be shrunk or replayed.
    fn arbitrary(source: &mut Source) -> Result<Self, Reject>;

    /// Not public API. Generates the same value as `arbitrary`, in a box. Large arrays override
    /// this so that they never pass through the stack.
    #[doc(hidden)]
    #[inline(always)]
    fn __boxed(source: &mut Source) -> Result<Box<Self>, Reject> {
        Ok(Box::new(Self::arbitrary(source)?))
    }

    /// Not public API. If a value of this type is made from exactly one choice, describes that
    /// choice, so that a list of such values can be drawn in bulk. Returns `None` for other
    /// types.
    #[doc(hidden)]
    #[inline(always)]
    fn __single() -> Option<Single<Self>> {
        None
    }

    /// Not public API: the answer of `any::<Self>()` to [`Strategy::__may_have_user_drop`].
    #[doc(hidden)]
    fn __may_have_user_drop() -> bool {
        std::mem::needs_drop::<Self>()
    }
}

/// Returns the default strategy of `T`, which covers the whole type: floats include NaN, infinities
/// and `-0.0`, and text includes control characters.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let odd_one = Runner::new().cases(1000).find(any::<f64>(), |x| x != x);
/// assert!(odd_one.is_some_and(f64::is_nan));
/// ```
#[inline(always)]
pub const fn any<T: Arbitrary>() -> Any<T> {
    Any(PhantomData)
}

/// The strategy that [`any`] returns: it generates values through `T`'s [`Arbitrary`] impl.
#[must_use]
pub struct Any<T>(PhantomData<fn() -> T>);

impl<T: Arbitrary> Strategy for Any<T> {
    type Value = T;

    #[inline(always)]
    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        T::arbitrary(source)
    }

    #[inline(always)]
    fn __single(&self) -> Option<Single<T>> {
        T::__single()
    }

    fn __may_have_user_drop(&self) -> bool {
        T::__may_have_user_drop()
    }
}

impl<T> Clone for Any<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Any<T> {}

impl<T> Debug for Any<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "any::<{}>()", type_name::<T>())
    }
}

/// Calls [`Strategy::__may_have_user_drop`] on a strategy whose type is inferred from its values.
fn may_have_user_drop<T>(strategy: &impl Strategy<Value = T>) -> bool {
    strategy.__may_have_user_drop()
}

/// Implements `Arbitrary` for types by drawing from a strategy. Each entry reads `[generics] Type
/// => strategy;`.
macro_rules! by_strategy {
    ($([$($generics:tt)*] $type:ty => $strategy:expr;)*) => {$(
        impl<$($generics)*> $crate::strategy::arbitrary::Arbitrary for $type {
            #[inline]
            fn arbitrary(source: &mut $crate::source::Source) -> Result<Self, $crate::source::Reject> {
                $crate::strategy::Strategy::generate(&$strategy, source)
            }

            fn __may_have_user_drop() -> bool {
                $crate::strategy::arbitrary::may_have_user_drop::<Self>(&$strategy)
            }
        }
    )*};
}

/// Implements `Arbitrary` for types by generating another type and converting it. Each entry reads
/// `[generics] Type: Other => function;`.
macro_rules! by_conversion {
    ($([$($generics:tt)*] $type:ty: $other:ty => $convert:expr;)*) => {$(
        impl<$($generics)*> $crate::strategy::arbitrary::Arbitrary for $type {
            #[inline]
            fn arbitrary(source: &mut $crate::source::Source) -> Result<Self, $crate::source::Reject> {
                <$other as $crate::strategy::arbitrary::Arbitrary>::arbitrary(source).map($convert)
            }

            fn __may_have_user_drop() -> bool {
                std::mem::needs_drop::<Self>()
                    && <$other as $crate::strategy::arbitrary::Arbitrary>::__may_have_user_drop()
            }
        }
    )*};
}

use {by_conversion, by_strategy};

#[test]
fn only_plain_data_and_its_containers_are_safe_to_drop_unused() {
    #[derive(Debug)]
    struct Strict;
    impl Drop for Strict {
        fn drop(&mut self) {}
    }
    by_strategy! { [] Strict => crate::from_fn(|_| Ok(Strict)); }

    assert!(
        !any::<(Vec<Option<String>>, [Box<str>; 2], Result<u8, Box<u8>>)>().__may_have_user_drop()
    );
    assert!(any::<(u8, Vec<Option<Box<Strict>>>)>().__may_have_user_drop());
    assert!(any::<[Result<u8, std::sync::Mutex<Strict>>; 2]>().__may_have_user_drop());
    assert!((0..9).prop_map(|_| Strict).boxed().__may_have_user_drop());
    assert!(!(0..9).prop_map(Some).boxed().__may_have_user_drop());
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;
    use std::num::NonZero;
    use std::ops::{Bound, Range};
    use std::path::PathBuf;
    use std::time::{Duration, SystemTime};

    use super::*;
    use crate::source::Guide;
    use crate::strategy::ShrinkTree;

    fn replay<T: Arbitrary>(choices: &[i128]) -> T {
        ShrinkTree::grow(&any(), Guide::Values(choices.to_vec())).unwrap().into_value()
    }

    #[test]
    fn stored_choices_keep_their_meaning() {
        let length = Duration::from_millis(1500);
        assert_eq!(replay::<Duration>(&[1_500_000_000]), length);
        assert_eq!(replay::<SystemTime>(&[-1_500_000_000]), SystemTime::UNIX_EPOCH - length);
        assert_eq!(replay::<SocketAddr>(&[1, 1, 80, 0, 3]).to_string(), "[::1%3]:80");
        assert_eq!(replay::<PathBuf>(&[0, 2, '/' as i128, 'a' as i128]), PathBuf::from("/a"));
        assert_eq!(replay::<[NonZero<i8>; 2]>(&[4, -4]).map(NonZero::get), [5, -4]);
        assert_eq!(replay::<Range<u8>>(&[7, 2, 0]), 2..7);
        assert_eq!(replay::<Bound<u8>>(&[2, 7]), Bound::Excluded(7));
    }
}
