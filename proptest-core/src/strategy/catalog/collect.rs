//! How each kind of collection is filled.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

/// A collection that is filled one element at a time.
pub trait Collect {
    type Element;
    /// The strategy's name, for messages.
    const NAME: &str;
    /// Whether it keeps every element, even a duplicate.
    const IS_LIST: bool;

    type Builder;

    fn with_room(len: usize) -> Self::Builder;
    /// Whether the collection grew. If not, it is left as it was.
    fn add(builder: &mut Self::Builder, element: Self::Element) -> bool;
    fn finish(builder: Self::Builder) -> Self;
}

/// The entries of a B-tree. While they are few, a sorted list finds duplicates much sooner, and the
/// tree is then built from it in one go.
pub enum Entries<K, V> {
    Few(Vec<(K, V)>),
    Many(BTreeMap<K, V>),
}

impl<K: Ord, V> Collect for BTreeMap<K, V> {
    type Element = (K, V);
    const NAME: &str = "btree_map";
    const IS_LIST: bool = false;
    type Builder = Entries<K, V>;

    fn with_room(len: usize) -> Entries<K, V> {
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

/// Implements `Collect` for a list, a set or a map.
macro_rules! fillable {
    (list $name:literal $generics:tt $collection:ty, $with_room:expr, $push:ident: $element:ty) => {
        fillable!($name $generics $collection, $with_room, true, |list, element: $element| {
            list.$push(element);
            true
        });
    };
    (set $name:literal $generics:tt $collection:ty, $with_room:expr) => {
        fillable!($name $generics $collection, $with_room, false, |set, element: T| set.insert(element));
    };
    (map $name:literal $generics:tt $collection:ty, $with_room:expr) => {
        fillable!($name $generics $collection, $with_room, false, |map, (key, value): (K, V)| {
            !map.contains_key(&key) && map.insert(key, value).is_none()
        });
    };
    (
        $name:literal [$($generics:tt)*] $collection:ty, $with_room:expr, $is_list:literal,
        |$this:ident, $pattern:tt: $element:ty| $add:expr
    ) => {
        impl<$($generics)*> $crate::strategy::catalog::Collect for $collection {
            type Element = $element;
            const NAME: &str = $name;
            const IS_LIST: bool = $is_list;
            type Builder = Self;

            #[inline(always)]
            fn with_room(len: usize) -> Self {
                $with_room(len)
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
pub(crate) use fillable;

fillable!(list "string" [] String, Self::with_capacity, push: char);
fillable!(list "vec" [T] Vec<T>, Self::with_capacity, push: T);
fillable!(list "vec_deque" [T] VecDeque<T>, Self::with_capacity, push_back: T);
fillable!(list "linked_list" [T] LinkedList<T>, |_| Self::new(), push_back: T);
fillable!(list "binary_heap" [T: Ord] BinaryHeap<T>, Self::with_capacity, push: T);
fillable!(set "btree_set" [T: Ord] BTreeSet<T>, |_| Self::new());
fillable!(
    set "hash_set" [T: Eq + Hash, H: BuildHasher + Default] HashSet<T, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
fillable!(
    map "hash_map" [K: Eq + Hash, V, H: BuildHasher + Default] HashMap<K, V, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
