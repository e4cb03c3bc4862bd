//! The [`Arbitrary`] trait and its implementations for standard types.
//!
//! The engine does not need `shrink`. The standard types implement it anyway, because users call it
//! from their own implementations of `shrink`.

/// Implements `Arbitrary` for a type by converting from and to the type `$inner`. `$wrap` makes the
/// type from an `$inner`, and `$unwrap` converts it back for shrinking.
macro_rules! arbitrary_wrapper {
    ($([$($generics:tt)*] $ty:ty: $inner:ty = |$value:pat_param| $wrap:expr, |$this:ident| $unwrap:expr;)*) => {$(
        impl<$($generics)*> Arbitrary for $ty {
            fn arbitrary(g: &mut Gen) -> Self {
                let $value: $inner = super::part(g);
                $wrap
            }

            fn shrink(&self) -> Shrinks<Self> {
                let $this = self;
                Box::new(<$inner>::shrink(&$unwrap).map(|$value| $wrap))
            }
        }
    )*};
}

mod collections;
mod numbers;
mod system;
mod wrappers;

use std::iter;

use proptest_core::ext::Chooser;

use crate::generator::Gen;

/// The return type of [`Arbitrary::shrink`].
type Shrinks<T> = Box<dyn Iterator<Item = T>>;

pub trait Arbitrary: Clone + 'static {
    /// Generates a value. An implementation must take all of its randomness from `g`, or the engine
    /// can neither shrink nor replay its values.
    fn arbitrary(g: &mut Gen) -> Self;

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        empty_shrinker()
    }

    /// Not public API. Generates a list of this type. Scalar types override this to draw the whole
    /// list at once, which is much faster.
    #[doc(hidden)]
    fn __list(g: &mut Gen) -> Vec<Self> {
        g.check_recursion();
        g.list(g.sizes(), |g| Ok(Self::arbitrary(g))).unwrap_or_default()
    }
}

pub fn empty_shrinker<A: 'static>() -> Box<dyn Iterator<Item = A>> {
    Box::new(iter::empty())
}

pub fn single_shrinker<A: 'static>(value: A) -> Box<dyn Iterator<Item = A>> {
    Box::new(iter::once(value))
}

/// Generates one component of a larger value. Its choices form their own span, so that it shrinks
/// independently.
#[inline(always)]
fn part<A: Arbitrary>(g: &mut Gen) -> A {
    g.part(A::arbitrary)
}

/// Wraps a value, and keeps it from being shrunk.
#[derive(Clone, Debug)]
pub struct NoShrink<A: Arbitrary>(A);

impl<A: Arbitrary> NoShrink<A> {
    pub fn into_inner(self) -> A {
        self.0
    }

    pub fn inner(&self) -> &A {
        &self.0
    }
}

impl<A: Arbitrary> Arbitrary for NoShrink<A> {
    fn arbitrary(g: &mut Gen) -> Self {
        Self(g.pinned(A::arbitrary))
    }
}
