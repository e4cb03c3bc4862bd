//! `Arbitrary` for `String` and the standard collections.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::{Any, Arbitrary, any, by_strategy};
use crate::strategy::catalog::Collect;
use crate::strategy::catalog::collection::{Collection, SizeRange};
use crate::strategy::catalog::string::string;

#[inline(always)]
pub(super) fn of_any<C: Collect<Element: Arbitrary>>() -> Collection<Any<C::Element>, C> {
    Collection::new(any(), SizeRange::DEFAULT)
}

by_strategy! {
    [] String => string(any(), SizeRange::DEFAULT);
    [T: Arbitrary] Vec<T> => of_any::<Self>();
    [T: Arbitrary] VecDeque<T> => of_any::<Self>();
    [T: Arbitrary] LinkedList<T> => of_any::<Self>();
    [T: Arbitrary + Ord] BinaryHeap<T> => of_any::<Self>();
    [T: Arbitrary + Ord] BTreeSet<T> => of_any::<Self>();
    [K: Arbitrary + Ord, V: Arbitrary] BTreeMap<K, V> => of_any::<Self>();
    [T: Arbitrary + Eq + Hash, H: BuildHasher + Default] HashSet<T, H> => of_any::<Self>();
    [K: Arbitrary + Eq + Hash, V: Arbitrary, H: BuildHasher + Default] HashMap<K, V, H> => of_any::<Self>();
}
