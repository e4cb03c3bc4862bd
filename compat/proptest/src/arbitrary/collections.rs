//! Implements `Arbitrary` for collections and their iterators, and for `Box`, `Rc` and `Arc`.

use std::collections::*;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::vec;

use super::{any_with, Arbitrary, ParamsFor, StrategyFor};
use crate::collection::{self, SizeRange};
use crate::strategy::{MapInto, Strategy};

macro_rules! lists {
    ($($list:ident $module:ident $strategy:ident [$($bound:tt)*];)*) => {$(
        arbitrary! {
            [A: Arbitrary + $($bound)*] $list<A>, (SizeRange, A::Parameters): collection::$strategy<A::Strategy> = |(size, params)| {
                collection::$module(any_with::<A>(params), size)
            };
        }
        arbitrary_wrapper!([A: Arbitrary + $($bound)*] $module::IntoIter<A> = |list, $list<A>| list.into_iter(););
    )*};
}

lists! {
    Vec vec VecStrategy [];
    VecDeque vec_deque VecDequeStrategy [];
    LinkedList linked_list LinkedListStrategy [];
    BinaryHeap binary_heap BinaryHeapStrategy [Ord];
    BTreeSet btree_set BTreeSetStrategy [Ord];
    HashSet hash_set HashSetStrategy [Hash + Eq];
}

macro_rules! maps {
    ($($map:ident $module:ident $strategy:ident [$($bound:tt)*];)*) => {$(
        arbitrary! {
            [K: Arbitrary + $($bound)*, V: Arbitrary] $map<K, V>, (SizeRange, K::Parameters, V::Parameters):
                collection::$strategy<K::Strategy, V::Strategy> = |(size, key, value)| {
                collection::$module(any_with::<K>(key), any_with::<V>(value), size)
            };
        }
        arbitrary_wrapper!([K: Arbitrary + $($bound)*, V: Arbitrary] $module::IntoIter<K, V> = |map, $map<K, V>| map.into_iter(););
    )*};
}

maps! {
    BTreeMap btree_map BTreeMapStrategy [Ord];
    HashMap hash_map HashMapStrategy [Hash + Eq];
}

/// Implements `Arbitrary` for a `Box`, an `Rc` and an `Arc` of `$slice`, by converting an arbitrary
/// `$owner`.
macro_rules! pointers {
    ($([$($generics:tt)*] $slice:ty = $owner:ty;)*) => {$(
        pointers!(Box [$($generics)*] $slice = $owner);
        pointers!(Rc [$($generics)*] $slice = $owner);
        pointers!(Arc [$($generics)*] $slice = $owner);
    )*};
    ($pointer:ident [$($generics:tt)*] $slice:ty = $owner:ty) => {
        arbitrary! {
            [$($generics)*] $pointer<$slice>, ParamsFor<$owner>: MapInto<StrategyFor<$owner>, Self> = |params| {
                any_with::<$owner>(params).prop_map_into()
            };
        }
    };
}

pointers! {
    [A: Arbitrary] A = A;
    [A: Arbitrary] [A] = Vec<A>;
    [] str = String;
    [] CStr = CString;
    [] OsStr = OsString;
    [] Path = PathBuf;
}
