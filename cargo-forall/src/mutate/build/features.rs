//! Chooses the packages whose tests are run against the mutants, when `--test-package` does not.
//!
//! Cargo builds a package once, with every feature that any package on its command line asks for.
//! So testing another member as well could change which code of the mutated package is compiled.

use std::collections::BTreeSet;

use anyhow::Result;
use cargo_metadata::Package;

use crate::testing::cargo::Cargo;
use crate::workspace::project::Project;

/// The selected packages, and each member that uses them without changing their features. A note
/// names each member that is left out.
pub fn tested<'a>(project: &'a Project, cargo: &Cargo) -> Result<Vec<&'a Package>> {
    let selected = Vec::from_iter(&project.selected);
    let users = project.users();
    if users.len() == selected.len() {
        return Ok(users);
    }
    let usual = features(cargo, &selected, &selected)?;
    if usual.is_empty() || features(cargo, &users, &selected)? == usual {
        return Ok(users);
    }
    let mut tested = selected.clone();
    for user in users.into_iter().filter(|user| !selected.contains(user)) {
        if features(cargo, &[&tested[..], &[user]].concat(), &selected)? == usual {
            tested.push(user);
        } else {
            eprintln!(
                "note: the tests of `{0}` do not run, since it changes the features of the mutated code. \
                 To have them, turn those on, or give --test-package {0}",
                user.name
            );
        }
    }
    Ok(tested)
}

/// For each of `watched`, a line with the features that it has in a build of `packages`. The set is
/// empty if cargo refuses that build.
fn features(
    cargo: &Cargo,
    packages: &[&Package],
    watched: &[&Package],
) -> Result<BTreeSet<String>> {
    let log =
        cargo.run(cargo.command("tree", packages).args(["--prefix=none", "--format={p} {f}"]))?;
    let starts = Vec::from_iter(
        watched.iter().map(|package| format!("{} v{} (", package.name, package.version)),
    );
    let lines = log.lines.iter().filter(|line| starts.iter().any(|start| line.starts_with(start)));
    Ok(lines.map(|line| line.trim_end_matches("(*)").trim_end().to_owned()).collect())
}
