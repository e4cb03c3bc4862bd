//! Finds the regression files of whole packages whose test is gone, for the command `report`.

use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Package;
use forall_protocol::regressions::orphans::{FiledTest, Sources};

use crate::testing::process::Supervisor;
use crate::testing::programs::{Harness, Program};
use crate::workspace::project::folder_of;

/// The orphaned regression files of `packages`, whose tests were built into `programs`.
pub fn find(
    packages: &[&Package],
    programs: &[Program],
    supervisor: &Supervisor,
) -> Result<Vec<PathBuf>> {
    let with_files =
        packages.iter().map(|package| (package, FiledTest::all_in(folder_of(package))));
    let with_files = Vec::from_iter(with_files.filter(|(_, files)| !files.is_empty()));
    if with_files.is_empty() {
        return Ok(Vec::new());
    }
    let mut tests = Vec::new();
    for program in programs {
        if let Harness::Libtest(invocation) = &program.harness {
            tests.extend(invocation.tests(&["--include-ignored".into()], supervisor)?);
        }
    }
    let mut orphans = Vec::new();
    for (package, files) in with_files {
        let targets = package.targets.iter().filter(|target| !target.is_custom_build());
        let sources =
            Sources::read(targets.filter_map(|target| Some(target.src_path.parent()?.into())));
        for filed in files {
            let has_target =
                package.targets.iter().any(|target| target.name.replace('-', "_") == filed.target);
            if filed.is_orphan(has_target.then_some(&tests), &sources) {
                orphans.push(folder_of(package).join(filed.file.relative_path));
            }
        }
    }
    Ok(orphans)
}
