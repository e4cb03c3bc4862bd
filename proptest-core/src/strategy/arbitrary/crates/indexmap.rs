//! `Arbitrary` for the collections of the `indexmap` crate. Entries keep the order in which they
//! were drawn.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use crate::strategy::arbitrary::collections::of_any;
use crate::strategy::arbitrary::{Arbitrary, by_strategy};
use crate::strategy::catalog::collect::impl_collect;

impl_collect!(
    set "IndexSet" [T: Eq + Hash, H: BuildHasher + Default] IndexSet<T, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
impl_collect!(
    map "IndexMap" [K: Eq + Hash, V, H: BuildHasher + Default] IndexMap<K, V, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);

by_strategy! {
    [T: Arbitrary + Eq + Hash, H: BuildHasher + Default] IndexSet<T, H> => of_any::<Self>();
    [K: Arbitrary + Eq + Hash, V: Arbitrary, H: BuildHasher + Default] IndexMap<K, V, H> => of_any::<Self>();
}
