//! Short prints of what is compared from run to run.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Another build of this program may give another, which only costs the reuse.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Makes `print` that of itself and `value`.
pub fn add(print: &mut u64, value: impl Hash) {
    *print = hash((*print, value));
}
