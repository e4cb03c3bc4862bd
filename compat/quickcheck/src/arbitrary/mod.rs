//! The values of a type. The engine needs no `shrink`, but users call those of these types from their own.

/// Types that are made of a value of another, and shrink as that does.
macro_rules! wrapping {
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

type Shrinks<T> = Box<dyn Iterator<Item = T>>;

pub trait Arbitrary: Clone + 'static {
    /// To shrink and replay, it must take all of its randomness from `g`.
    fn arbitrary(g: &mut Gen) -> Self;

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        empty_shrinker()
    }

    /// Not public API: the elements of a list. Numbers are much faster in one go.
    #[doc(hidden)]
    fn __list(g: &mut Gen) -> Vec<Self> {
        g.keep_watch();
        g.list(g.sizes(), |g| Ok(Self::arbitrary(g))).unwrap_or_default()
    }
}

pub fn empty_shrinker<A: 'static>() -> Box<dyn Iterator<Item = A>> {
    Box::new(iter::empty())
}

pub fn single_shrinker<A: 'static>(value: A) -> Box<dyn Iterator<Item = A>> {
    Box::new(iter::once(value))
}

/// A value that is one of several, and shrinks on its own.
#[inline(always)]
fn part<A: Arbitrary>(g: &mut Gen) -> A {
    g.part(A::arbitrary)
}

/// A value that is kept from shrinking.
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
