//! The builds of the scratch copy: one with all mutants woven in, and one for each that cannot be.
//! And that of the workspace itself, instrumented for guided search.

mod blame;
mod constants;
pub mod features;
mod plain;
mod schemata;
pub mod weave;

use anyhow::Result;
use cargo_metadata::Package;

pub use blame::Refusal;
pub use plain::{Built, PlainBuild, Targets};
pub use schemata::WovenHooks;

use super::plan::Plan;
use crate::testing::cargo::Cargo;
use crate::workspace::project::Project;

pub struct Builder<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan,
    pub cargo: &'a Cargo<'a>,
    pub tested: Vec<&'a Package>,
}

impl Builder<'_> {
    /// Makes the copy as the user's code is.
    pub fn restore(&self) -> Result<()> {
        let scratch = self.cargo.scratch;
        scratch.unlink_switch(self.project)?;
        self.plan.woven().try_for_each(|source| scratch.write(&source.path, &source.text))
    }

    /// Whether a plain `cargo test` passes on the restored copy, without the tests whose names contain these.
    pub fn passes<'n>(&self, without: impl Iterator<Item = &'n str>) -> Result<bool> {
        self.restore()?;
        let mut test = self.cargo.test(&self.tested);
        test.arg("--").args(self.cargo.tests.arguments());
        test.args(without.map(|name| format!("--skip={name}")));
        Ok(self.cargo.run(&mut test)?.is_success())
    }

    /// Fails with the compiler's own words about the restored copy.
    fn ensure_builds(&self) -> Result<()> {
        self.restore()?;
        let way_out = match self.tested[..] {
            [_] => "",
            _ => ". To leave out the tests of a package, name the others with --test-package",
        };
        self.cargo.ensure_builds(&self.tested, &format!(", even with no mutant{way_out}"))
    }
}
