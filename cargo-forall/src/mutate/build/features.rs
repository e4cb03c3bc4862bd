//! Whose tests can run beside those of the mutated packages. Cargo builds a package once, with every
//! feature that any package on its command line wants.

use std::collections::BTreeSet;

use anyhow::Result;
use cargo_metadata::Package;

use crate::testing::cargo::Cargo;
use crate::workspace::project::Project;

/// The selected packages, and those of their users that leave their features as `cargo test` has them.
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
    for user in users.into_iter().filter(|it| !selected.contains(it)) {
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

/// A line with the features of each of `watched`, in a build of `packages`. None if cargo refuses it.
fn features(
    cargo: &Cargo,
    packages: &[&Package],
    watched: &[&Package],
) -> Result<BTreeSet<String>> {
    let log =
        cargo.run(cargo.command("tree", packages).args(["--prefix=none", "--format={p} {f}"]))?;
    let starts = Vec::from_iter(watched.iter().map(|it| format!("{} v{} (", it.name, it.version)));
    let lines = log.lines.iter().filter(|line| starts.iter().any(|it| line.starts_with(it)));
    Ok(lines.map(|line| line.trim_end_matches("(*)").trim_end().to_owned()).collect())
}
