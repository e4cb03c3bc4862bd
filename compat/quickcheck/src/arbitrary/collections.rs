//! Implements `Arbitrary` for collections, strings, tuples and arrays.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::iter;

use proptest_core::any;
use proptest_core::string::string;

use super::{Arbitrary, Shrinks, part};
use crate::generator::Gen;

impl<A: Arbitrary> Arbitrary for Vec<A> {
    #[inline]
    fn arbitrary(g: &mut Gen) -> Self {
        A::__list(g)
    }

    /// Yields the list with a run of elements removed, longest runs first, and then the list with
    /// one element shrunk.
    fn shrink(&self) -> Shrinks<Self> {
        let list = self.clone();
        let len = self.len();
        let widths =
            iter::successors(Some(len), |width| Some(width / 2)).take_while(|&width| width > 0);
        let gaps = widths
            .flat_map(move |width| (0..len / width).map(move |nth| nth * width..(nth + 1) * width));
        let shorter = gaps.map(move |gap| [&list[..gap.start], &list[gap.end..]].concat());
        Box::new(shorter.chain(each_shrunk(self.clone())))
    }
}

/// Yields copies of `list` in which one element is replaced by one of its shrinks.
fn each_shrunk<A: Arbitrary, L: AsMut<[A]> + Clone>(mut list: L) -> impl Iterator<Item = L> {
    (0..list.as_mut().len()).flat_map(move |at| {
        let shrinks = list.as_mut()[at].shrink();
        let list = list.clone();
        shrinks.map(move |element| {
            let mut list = list.clone();
            list.as_mut()[at] = element;
            list
        })
    })
}

impl<A: Arbitrary, const N: usize> Arbitrary for [A; N] {
    fn arbitrary(g: &mut Gen) -> Self {
        std::array::from_fn(|_| part(g))
    }

    fn shrink(&self) -> Shrinks<Self> {
        Box::new(each_shrunk(self.clone()))
    }
}

impl Arbitrary for String {
    fn arbitrary(g: &mut Gen) -> Self {
        g.value(&string(any(), g.sizes()))
    }

    fn shrink(&self) -> Shrinks<Self> {
        Box::new(Vec::from_iter(self.chars()).shrink().map(Self::from_iter))
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $ty:ty: $element:ty;)*) => {
        arbitrary_wrapper! {$(
            [$($generics)*] $ty: Vec<$element> = |list| Self::from_iter(list), |all| Vec::from_iter(all.clone());
        )*}
    };
}

collections! {
    [A: Arbitrary] VecDeque<A>: A;
    [A: Arbitrary] LinkedList<A>: A;
    [A: Arbitrary + Ord] BinaryHeap<A>: A;
    [A: Arbitrary + Ord] BTreeSet<A>: A;
    [A: Arbitrary + Eq + Hash, S: BuildHasher + Default + Clone + 'static] HashSet<A, S>: A;
    [K: Arbitrary + Ord, V: Arbitrary] BTreeMap<K, V>: (K, V);
    [K: Arbitrary + Eq + Hash, V: Arbitrary, S: BuildHasher + Default + Clone + 'static] HashMap<K, V, S>: (K, V);
}

impl Arbitrary for () {
    fn arbitrary(_: &mut Gen) {}
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $next:ident $at:tt $($rest:tt)*) => {
        tuples!(@one $($done)* $next $at);
        tuples!([$($done)* $next $at] $($rest)*);
    };
    (@one $($name:ident $index:tt)*) => {
        impl<$($name: Arbitrary),*> Arbitrary for ($($name,)*) {
            #[inline]
            fn arbitrary(g: &mut Gen) -> Self {
                ($(part::<$name>(g),)*)
            }

            fn shrink(&self) -> Shrinks<Self> {
                Box::new(iter::empty()$(.chain({
                    let whole = self.clone();
                    self.$index.shrink().map(move |field| {
                        let mut tuple = whole.clone();
                        tuple.$index = field;
                        tuple
                    })
                }))*)
            }
        }
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
