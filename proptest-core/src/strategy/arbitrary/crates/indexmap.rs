//! The collections of `indexmap`, whose order is the one in which their entries were drawn.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use crate::strategy::arbitrary::collections::of_any;
use crate::strategy::arbitrary::{Arbitrary, by_strategy};
use crate::strategy::catalog::collect::fillable;

fillable!(
    set "IndexSet" [T: Eq + Hash, H: BuildHasher + Default] IndexSet<T, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);
fillable!(
    map "IndexMap" [K: Eq + Hash, V, H: BuildHasher + Default] IndexMap<K, V, H>,
    |len| Self::with_capacity_and_hasher(len, H::default())
);

by_strategy! {
    [T: Arbitrary + Eq + Hash, H: BuildHasher + Default] IndexSet<T, H> => of_any::<Self>();
    [K: Arbitrary + Eq + Hash, V: Arbitrary, H: BuildHasher + Default] IndexMap<K, V, H> => of_any::<Self>();
}
