//! Gives the scratch copy of a package the test target and the dependencies that written tests need.

use anyhow::{Result, ensure};
use cargo_metadata::Package;

use super::document::{Document, TARGET};
use super::manifest::{self, Change, JSON, LIBRARY};
use super::session;
use crate::testing::cargo::Cargo;
use crate::util::files;
use crate::workspace::project::{self, Project};

/// Gives the scratch copy of `package` a test file and what any test needs. Returns the changes to
/// the manifest.
pub fn add_test_target(
    project: &Project,
    package: &Package,
    cargo: &Cargo,
    document: &Document,
) -> Result<Vec<Change>> {
    let scratch = cargo.scratch;
    let path = package.manifest_path.as_std_path();
    let original = files::read(&scratch.copy_of(path))?;
    session::put_in_copy(cargo, document, &document.text)?;
    let mut changes = Vec::new();
    if manifest::dependency(package, LIBRARY).is_none() {
        changes.push(Change::library(project)?);
    }
    let copy = project::metadata(Some(&scratch.copy_of(path)))?;
    let own = copy
        .packages
        .iter()
        .filter(|member| member.name == package.name)
        .flat_map(|member| &member.targets);
    match own.into_iter().find(|target| target.is_test() && target.name == TARGET) {
        None => changes.push(Change::Target),
        Some(target) => ensure!(
            target.src_path.ends_with(format!("tests/{TARGET}.rs")),
            "`{}` has a test target `{TARGET}` that is not tests/{TARGET}.rs. Rename that target, or move its file there",
            package.name
        ),
    }
    scratch.write(path, &manifest::changed(&original, &changes)?)?;
    Ok(changes)
}

/// Adds to the scratch copy of `package`, and to `changes`, what the tests of serde's traits need.
/// Returns false, and adds nothing, if cargo cannot resolve that.
pub fn add_serde(package: &Package, cargo: &Cargo, changes: &mut Vec<Change>) -> Result<bool> {
    let scratch = cargo.scratch;
    let path = package.manifest_path.as_std_path();
    let before = files::read(&scratch.copy_of(path))?;
    let added = Change::for_serde(package);
    scratch.write(path, &manifest::changed(&before, &added)?)?;
    let log = cargo.run(cargo.command("tree", &[package]).arg("--depth=1"))?;
    if log.is_success() {
        changes.extend(added);
    } else {
        eprintln!(
            "warning: serde's round trips are left out, as cargo cannot add {JSON}\n\n{}",
            log.errors()
        );
        scratch.write(path, &before)?;
    }
    Ok(log.is_success())
}
