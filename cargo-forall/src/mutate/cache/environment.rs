//! The part of the cache key that all entries share. If it differs, the whole cache is dropped.

use std::env;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::FileFingerprints;
use crate::cli::{Mutate, Packages};
use crate::mutate::build::Builder;
use crate::util::hash::{self, hash};

/// The prefixes of the environment variables that affect a build, or the cases of a property.
const VARIABLE_PREFIXES: [&str; 10] = [
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "FORALL_",
    "PROPTEST_",
    "QUICKCHECK_",
    "RUSTDOCFLAGS",
    "RUSTFLAGS",
];
/// Variables that have one of those prefixes, but only say where a build goes.
const IRRELEVANT_VARIABLES: [&str; 2] = ["CARGO_BUILD_TARGET_DIR", "CARGO_TARGET_DIR"];

/// Fingerprints of everything, apart from the user's code, that can change a verdict. They are kept
/// apart so that a message can say which one differs.
#[derive(Default, Serialize, Deserialize)]
pub struct EnvironmentKey {
    /// The fingerprint of this program's executable. Its version would not do, since every install
    /// from git has the same one.
    tool: u64,
    toolchain: u64,
    manifests: u64,
    /// The fingerprint of cargo's configuration and of the relevant environment variables.
    configuration: u64,
    flags: u64,
}

impl EnvironmentKey {
    /// The key of the current run.
    pub fn of(builder: &Builder, options: &Mutate, files: &FileFingerprints) -> Result<Self> {
        let is_relevant = |name: &str| {
            VARIABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                && !IRRELEVANT_VARIABLES.contains(&name)
        };
        let mut variables =
            Vec::from_iter(env::vars_os().filter(|(name, _)| is_relevant(&name.to_string_lossy())));
        variables.sort();
        let Packages { features, all_features, no_default_features, tests, lib, test, .. } =
            &options.packages;
        let limits = (options.test_limits, options.build_timeout);
        let tested = Vec::from_iter(builder.tested.iter().map(|package| package.name.as_str()));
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
        let tool = env::current_exe().and_then(|path| hash::of_file(&path));
        Ok(Self {
            tool: tool.context("cannot read the executable of cargo forall")?,
            toolchain: hash(config.toolchain()?),
            manifests: files.manifests(),
            configuration: hash((&config.text, variables)),
            flags: hash((build, options.matrix, limits, options.tests.arguments())),
        })
    }

    /// The first difference between two keys, worded to follow "a run with", or `None` if they are
    /// equal.
    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        let comparisons = [
            (self.tool == other.tool, "another build of cargo forall"),
            (self.toolchain == other.toolchain, "another toolchain"),
            (self.manifests == other.manifests, "other manifests or dependencies"),
            (
                self.configuration == other.configuration,
                "another configuration of cargo, or other variables",
            ),
            (self.flags == other.flags, "other flags"),
        ];
        comparisons.into_iter().find(|(is_same, _)| !is_same).map(|(_, difference)| difference)
    }
}
