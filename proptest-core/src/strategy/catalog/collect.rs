//! The [`Collect`] trait, through which one collection strategy fills every kind of collection.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

/// A collection that a strategy can build by adding one element at a time.
pub trait Collect {
    type Element;
    /// The name of the function that makes a strategy for this collection, for error messages.
    const NAME: &str;
    /// Whether the collection keeps every element that is added, even a duplicate. Sets and maps do
    /// not.
    const IS_LIST: bool;

    /// The collection while it is being filled. For most collections this is `Self`.
    type Builder;

    /// Starts an empty collection with capacity for `len` elements.
    fn with_capacity(len: usize) -> Self::Builder;
    /// Adds `element`, and returns whether the collection grew. A set or map that has the key
    /// already is left unchanged.
    fn add(builder: &mut Self::Builder, element: Self::Element) -> bool;
    /// Turns the builder into the finished collection.
    fn finish(builder: Self::Builder) -> Self;
}

/// The builder of a `BTreeMap`. A small map is gathered in a sorted list, which finds duplicates
/// much faster than a tree, and the tree is then built from it in bulk.
pub enum Entries<K, V> {
    Few(Vec<(K, V)>),
    Many(BTreeMap<K, V>),
}

impl<K: Ord, V> Collect for BTreeMap<K, V> {
    type Element = (K, V);
    const NAME: &str = "btree_map";
    const IS_LIST: bool = false;
    type Builder = Entries<K, V>;

    fn with_capacity(len: usize) -> Entries<K, V> {
        if len <= 256 { Entries::Few(Vec::with_capacity(len)) } else { Entries::Many(Self::new()) }
    }

    #[inline]
    fn add(entries: &mut Entries<K, V>, (key, value): (K, V)) -> bool {
        match entries {
            Entries::Few(list) => match list.binary_search_by(|entry| entry.0.cmp(&key)) {
                Ok(_) => return false,
                Err(at) => list.insert(at, (key, value)),
            },
            Entries::Many(map) if map.contains_key(&key) => return false,
            Entries::Many(map) => drop(map.insert(key, value)),
        }
        true
    }

    fn finish(entries: Entries<K, V>) -> Self {
        match entries {
            Entries::Few(list) => Self::from_iter(list),
            Entries::Many(map) => map,
        }
    }
}

/// Implements [`Collect`] for a list, a set or a map type.
macro_rules! impl_collect {
    (list $name:literal $generics:tt $collection:ty, $with_capacity:expr, $push:ident: $element:ty) => {
        impl_collect!($name $generics $collection, $with_capacity, true, |list, element: $element| {
            list.$push(element);
            true
        });
    };
    (set $name:literal $generics:tt $collection:ty, $with_capacity:expr) => {
        impl_collect!($name $generics $collection, $with_capacity, false, |set, element: T| set.insert(element));
    };
    (map $name:literal $generics:tt $collection:ty, $with_capacity:expr) => {
        impl_collect!($name $generics $collection, $with_capacity, false, |map, (key, value): (K, V)| {
            !map.contains_key(&key) && map.insert(key, value).is_none()
        });
    };
    (
        $name:literal [$($generics:tt)*] $collection:ty, $with_capacity:expr, $is_list:literal,
        |$this:ident, $pattern:tt: $element:ty| $add:expr
    ) => {
        impl<$($generics)*> $crate::strategy::catalog::Collect for $collection {
            type Element = $element;
            const NAME: &str = $name;
            const IS_LIST: bool = $is_list;
            type Builder = Self;

            #[inline(always)]
            fn with_capacity(len: usize) -> Self {
                $with_capacity(len)
            }

            #[inline(always)]
            fn add($this: &mut Self, $pattern: $element) -> bool {
                $add
            }

            #[inline(always)]
            fn finish(builder: Self) -> Self {
                builder
            }
        }
    };
}

#[cfg(any(feature = "indexmap", feature = "serde_json"))]
pub(crate) use impl_collect;

impl_collect!(list "string" [] String, Self::with_capacity, push: char);
impl_collect!(list "vec" [T] Vec<T>, Self::with_capacity, push: T);
impl_collect!(list "vec_deque" [T] VecDeque<T>, Self::with_capacity, push_back: T);
impl_collect!(list "linked_list" [T] LinkedList<T>, |_| Self::new(), push_back: T);
impl_collect!(list "binary_heap" [T: Ord] BinaryHeap<T>, Self::with_capacity, push: T);
impl_collect!(set "btree_set" [T: Ord] BTreeSet<T>, |_| Self::new());
impl_collect!(
    set "hash_set" [T: Eq + Hash, H: BuildHasher + Default] HashSet<T, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
impl_collect!(
    map "hash_map" [K: Eq + Hash, V, H: BuildHasher + Default] HashMap<K, V, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
