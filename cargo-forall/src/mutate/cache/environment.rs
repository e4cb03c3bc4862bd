//! What every verdict of a record rests on.

use std::env;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Tree;
use crate::cli::{Mutate, Packages};
use crate::mutate::build::Builder;
use crate::util::hash::hash;

/// Raise it when a change of ours could change a verdict.
const RULES: u32 = 1;
/// The starts of the variables that bear on a build, or on the cases of a property.
const VARIABLES: [&str; 9] = [
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "FORALL_",
    "PROPTEST_",
    "QUICKCHECK_",
    "RUSTDOCFLAGS",
    "RUSTFLAGS",
];
const DIFFERENCES: [&str; 5] = [
    "another version of cargo forall",
    "another toolchain",
    "other manifests or dependencies",
    "another configuration of cargo, or other variables",
    "other flags",
];

/// A print for each of the `DIFFERENCES`.
#[derive(Default, Serialize, Deserialize)]
pub struct Circumstances([u64; DIFFERENCES.len()]);

impl Circumstances {
    pub fn of(builder: &Builder, options: &Mutate, tree: &Tree) -> Result<Self> {
        let is_telling = |name: &str| {
            VARIABLES.iter().any(|it| name.starts_with(it)) && name != "CARGO_BUILD_TARGET_DIR"
                || name.starts_with("CARGO_TARGET_") && name != "CARGO_TARGET_DIR"
        };
        let mut variables =
            Vec::from_iter(env::vars_os().filter(|it| is_telling(&it.0.to_string_lossy())));
        variables.sort();
        let Packages { features, all_features, no_default_features, tests, lib, test, .. } =
            &options.packages;
        let limits = (options.test_limits, options.build_timeout);
        let tested = Vec::from_iter(builder.tested.iter().map(|it| it.name.as_str()));
        let build = (
            tested,
            features,
            all_features,
            no_default_features,
            tests,
            lib,
            test,
            options.packages.profile(),
        );
        let config = &builder.cargo.config;
        Ok(Self([
            hash((env!("CARGO_PKG_VERSION"), RULES)),
            hash(config.toolchain()?),
            tree.manifests(),
            hash((&config.text, variables)),
            hash((build, options.matrix, limits, options.tests.arguments())),
        ]))
    }

    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        (0..DIFFERENCES.len()).find(|&nth| self.0[nth] != other.0[nth]).map(|nth| DIFFERENCES[nth])
    }
}
