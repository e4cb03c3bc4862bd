//! `forall-proptest`, for `[patch.crates-io]`. This is not the proptest project.

pub use forall_proptest::*;
