//! How each kind of collection is filled.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::collections::{btree_map, hash_map};
use std::hash::{BuildHasher, Hash};

/// A collection that is filled one element at a time.
pub trait Collect {
    type Element;
    /// The strategy's name, for messages.
    const NAME: &str;

    fn with_room(len: usize) -> Self;
    /// Whether the collection grew. If not, it is left as it was.
    fn add(&mut self, element: Self::Element) -> bool;
}

/// Implements `Collect` for a list, a set or a map.
macro_rules! collect {
    (list $name:literal $generics:tt $collection:ty, $with_room:expr, $push:ident: $element:ty) => {
        collect!($name $generics $collection, $with_room, |list, element: $element| {
            list.$push(element);
            true
        });
    };
    (set $name:literal $generics:tt $collection:ty, $with_room:expr) => {
        collect!($name $generics $collection, $with_room, |set, element: T| set.insert(element));
    };
    (map $name:literal $generics:tt $collection:ty, $with_room:expr, $module:ident) => {
        collect!($name $generics $collection, $with_room, |map, (key, value): (K, V)| {
            let $module::Entry::Vacant(entry) = map.entry(key) else {
                return false;
            };
            entry.insert(value);
            true
        });
    };
    (
        $name:literal [$($generics:tt)*] $collection:ty, $with_room:expr,
        |$this:ident, $pattern:tt: $element:ty| $add:expr
    ) => {
        impl<$($generics)*> $crate::catalog::Collect for $collection {
            type Element = $element;
            const NAME: &str = $name;

            #[inline(always)]
            fn with_room(len: usize) -> Self {
                $with_room(len)
            }

            #[inline(always)]
            fn add(&mut self, $pattern: $element) -> bool {
                let $this = self;
                $add
            }
        }
    };
}

collect!(list "string" [] String, Self::with_capacity, push: char);
collect!(list "vec" [T] Vec<T>, Self::with_capacity, push: T);
collect!(list "vec_deque" [T] VecDeque<T>, Self::with_capacity, push_back: T);
collect!(list "linked_list" [T] LinkedList<T>, |_| Self::new(), push_back: T);
collect!(list "binary_heap" [T: Ord] BinaryHeap<T>, Self::with_capacity, push: T);
collect!(set "btree_set" [T: Ord] BTreeSet<T>, |_| Self::new());
collect!(map "btree_map" [K: Ord, V] BTreeMap<K, V>, |_| Self::new(), btree_map);
collect!(
    set "hash_set" [T: Eq + Hash, H: BuildHasher + Default] HashSet<T, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
collect!(
    map "hash_map" [K: Eq + Hash, V, H: BuildHasher + Default] HashMap<K, V, H>,
    |len| Self::with_capacity_and_hasher(len, H::default()), hash_map
);
