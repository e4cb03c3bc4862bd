//! Stands in for `observe.rs` when the feature `observe` is off. Its observer cannot be opened.

use std::path::Path;

use super::test_block::TestBlock;
use crate::engine::execute::Execution;
use crate::report::{Origin, Report};

pub(super) enum Observer {}

impl Observer {
    pub fn open(_: &Path, _: &TestBlock) -> Result<Self, String> {
        Err("FORALL_OBSERVE is set, but it needs the feature `observe` of proptest-core. Turn that on \
             in Cargo.toml, or run `cargo test --features proptest-core/observe`"
            .to_owned())
    }

    pub fn case(&mut self, _: &Execution, _: &Origin) {
        match *self {}
    }

    pub fn finish(self, _: &Report, _: bool) -> Result<(), String> {
        match self {}
    }
}
