//! Strategies for the standard collections.
//!
//! A size is a `usize` or any range of them. `..` stands for the default: mostly short, now and
//! then thousands long, and shared among nested collections. A set or map has that many *distinct*
//! keys; if its strategy cannot give enough, the case is rejected.
//!
//! ```
//! use proptest_core::prelude::*;
//!
//! forall!(stock in collection::btree_map('a'..='z', 0..100u32, 1..=5) => !stock.is_empty());
//! ```

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::panic::Location;

use super::Collect;
use crate::source::{Reject, RejectSite, Source};
use crate::strategy::Strategy;

pub use super::size::SizeRange;

/// The strategy that [`vec()`] and the other functions of this module return: it fills a collection
/// `C` with elements from the strategy `S`.
#[must_use]
pub struct Collection<S, C> {
    element: S,
    size: SizeRange,
    place: &'static Location<'static>,
    collection: PhantomData<fn() -> C>,
}

impl<S, C> Collection<S, C> {
    #[track_caller]
    #[inline(always)]
    pub(crate) fn new(element: S, size: SizeRange) -> Self {
        Self { element, size, place: Location::caller(), collection: PhantomData }
    }
}

impl<S: Strategy, C: Collect<Element = S::Value> + Debug> Strategy for Collection<S, C> {
    type Value = C;

    fn generate(&self, source: &mut Source) -> Result<C, Reject> {
        let lengths = self.size.lengths(C::NAME, usize::MAX)?;
        if C::IS_LIST
            && let Some(single) = self.element.__single()
            && let Some(keys) = source.list(lengths, &single.domain)
        {
            // A plain loop: every passing case runs it, and in a debug build an iterator costs more than the body.
            let len = keys.len();
            let mut at = 0;
            let mut list = C::with_capacity(len);
            while at < len {
                C::add(&mut list, (single.value)(keys[at]));
                at += 1;
            }
            return Ok(C::finish(list));
        }
        let add = |source: &mut Source, builder: &mut C::Builder| {
            let result = source.draw(&self.element);
            source.dead_ends.note(
                RejectSite { what: "an element of the collection", place: self.place, part: 0 },
                &result,
            );
            Ok(C::add(builder, result?))
        };
        Ok(C::finish(source.sequence(lengths, C::with_capacity, add)?))
    }

    fn __may_have_user_drop(&self) -> bool {
        self.element.__may_have_user_drop()
    }
}

impl<S: Clone, C> Clone for Collection<S, C> {
    fn clone(&self) -> Self {
        Self { element: self.element.clone(), ..*self }
    }
}

impl<S: Debug, C: Collect> Debug for Collection<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({:?}, {:?})", C::NAME, self.element, self.size)
    }
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident -> $collection:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name<S: Strategy>(
            element: S,
            size: impl Into<SizeRange>,
        ) -> Collection<S, $collection<S::Value>> {
            Collection::new(element, size.into())
        }
    )*};
}

constructors! {
    /// A strategy for a `Vec` with `size` elements, each drawn from `element`.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// forall!(digits in vec(0..10u8, 1..=4) => digits.len() <= 4);
    /// ```
    vec -> Vec;
    /// A strategy for a `VecDeque` with `size` elements, each drawn from `element`.
    vec_deque -> VecDeque;
    /// A strategy for a `LinkedList` with `size` elements, each drawn from `element`.
    linked_list -> LinkedList;
    /// A strategy for a `BinaryHeap` with `size` elements, each drawn from `element`.
    binary_heap -> BinaryHeap;
    /// A strategy for a `BTreeSet` with `size` distinct elements, each drawn from `element`.
    btree_set -> BTreeSet;
    /// A strategy for a `HashSet` with `size` distinct elements, each drawn from `element`. The
    /// seed fixes the set's contents, but not their order.
    hash_set -> HashSet;
}

/// A strategy for a `BTreeMap` with `size` distinct keys, drawn from `key` and `value`.
#[track_caller]
pub fn btree_map<K: Strategy, V: Strategy>(
    key: K,
    value: V,
    size: impl Into<SizeRange>,
) -> Collection<(K, V), BTreeMap<K::Value, V::Value>> {
    Collection::new((key, value), size.into())
}

/// A strategy for a `HashMap` with `size` distinct keys, drawn from `key` and `value`. The seed
/// fixes the map's contents, but not their order.
#[track_caller]
pub fn hash_map<K: Strategy, V: Strategy>(
    key: K,
    value: V,
    size: impl Into<SizeRange>,
) -> Collection<(K, V), HashMap<K::Value, V::Value>> {
    Collection::new((key, value), size.into())
}
