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

/// A strategy for the collection `C`, with elements from `S`.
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
            let len = keys.len();
            let mut at = 0;
            let mut list = C::with_room(len);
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
        Ok(C::finish(source.sequence(lengths, C::with_room, add)?))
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
    /// A `Vec` of `size` elements.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// forall!(digits in vec(0..10u8, 1..=4) => digits.len() <= 4);
    /// ```
    vec -> Vec;
    /// A `VecDeque` of `size` elements.
    vec_deque -> VecDeque;
    /// A `LinkedList` of `size` elements.
    linked_list -> LinkedList;
    /// A `BinaryHeap` of `size` elements.
    binary_heap -> BinaryHeap;
    /// A `BTreeSet` of `size` distinct elements.
    btree_set -> BTreeSet;
    /// A `HashSet` of `size` distinct elements. The seed fixes its contents, but not their order.
    hash_set -> HashSet;
}

/// A `BTreeMap` of `size` distinct keys.
#[track_caller]
pub fn btree_map<K: Strategy, V: Strategy>(
    key: K,
    value: V,
    size: impl Into<SizeRange>,
) -> Collection<(K, V), BTreeMap<K::Value, V::Value>> {
    Collection::new((key, value), size.into())
}

/// A `HashMap` of `size` distinct keys. The seed fixes its contents, but not their order.
#[track_caller]
pub fn hash_map<K: Strategy, V: Strategy>(
    key: K,
    value: V,
    size: impl Into<SizeRange>,
) -> Collection<(K, V), HashMap<K::Value, V::Value>> {
    Collection::new((key, value), size.into())
}
