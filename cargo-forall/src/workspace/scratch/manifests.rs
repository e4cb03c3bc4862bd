//! Reads from manifests what `cargo metadata` does not report, and edits the manifests of the
//! scratch copy.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use toml::value::{Array, Table, Value};

use super::Scratch;
use crate::util::files;
use crate::workspace::project::Project;
use crate::workspace::{project, switch_crate};

/// A package that the workspace uses by its path, but that is not a member.
pub struct PathDependency {
    pub folder: PathBuf,
    /// The root manifest of the package's own workspace, from which it may inherit settings.
    pub workspace: PathBuf,
}

/// All direct and indirect path dependencies and path patches that are not members of the
/// workspace.
pub fn path_dependencies(project: &Project) -> Result<Vec<PathDependency>> {
    let paths = |package: &Package| -> Vec<PathBuf> {
        package
            .dependencies
            .iter()
            .filter_map(|dependency| Some(dependency.path.clone()?.into()))
            .collect()
    };
    let folder_of = |package: &Package| PathBuf::from(package.manifest_path.with_file_name(""));
    let mut seen: BTreeSet<_> = project.members().iter().map(folder_of).collect();
    let mut pending: Vec<_> = project.members().iter().flat_map(paths).collect();
    if let Some(patches) = read(&project.root().join("Cargo.toml"))?.get_mut("patch") {
        each_path(patches, &mut |path| pending.extend(project.root().join(path).canonicalize()));
    }
    let mut found = Vec::new();
    while let Some(folder) = pending.pop() {
        let manifest = folder.join("Cargo.toml");
        if !manifest.exists() || !seen.insert(folder.clone()) {
            continue;
        }
        // `cargo metadata` fails on some packages that cargo accepts as dependencies.
        let mut workspace = manifest.clone();
        if let Ok(metadata) = project::metadata(Some(&manifest)) {
            let package =
                metadata.packages.iter().filter(|package| package.manifest_path == manifest);
            pending.extend(package.flat_map(paths));
            workspace = metadata.workspace_root.join("Cargo.toml").into();
        }
        found.push(PathDependency { folder, workspace });
    }
    Ok(found)
}

/// Makes the copy independent of the original. Absolute paths in its manifests are pointed into the
/// copy, and its root gets a `[workspace]` table, so that cargo does not look for one in the
/// folders above.
pub fn detach(project: &Project, dependencies: &[PathDependency], scratch: &Scratch) -> Result<()> {
    let root = project.root().join("Cargo.toml");
    let members = project.members().iter().map(|member| member.manifest_path.as_std_path());
    for manifest in members.chain([&*root]) {
        edit(manifest, scratch, |table| {
            for (_, value) in table.iter_mut() {
                each_path(value, &mut |path| {
                    if Path::new(path).starts_with(project.root()) {
                        *path = scratch.copy_of(Path::new(path)).display().to_string();
                    }
                });
            }
        })?;
    }
    let others = dependencies
        .iter()
        .filter_map(|dependency| dependency.folder.strip_prefix(project.root()).ok());
    let others: Vec<_> = others.map(|folder| folder.display().to_string()).collect();
    edit(&root, scratch, |table| {
        table.entry("workspace").or_insert(toml::toml!(exclude = others).into());
    })
}

/// Makes every member of the copy depend on the switch in `folder`, or removes that dependency if
/// `folder` is `None`. It is a build dependency too, since a build script may `include!` a woven
/// file.
pub fn depend_on_switch(project: &Project, folder: Option<&Path>, scratch: &Scratch) -> Result<()> {
    let path = folder.map(|folder| folder.display().to_string());
    let dependency = path.map(|path| Value::from(toml::toml!(path = path)));
    project.members().iter().try_for_each(|member| {
        edit(member.manifest_path.as_std_path(), scratch, |table| {
            for kind in ["dependencies", "build-dependencies"] {
                let old_spelling = table.remove(&kind.replace('-', "_"));
                let list = table.entry(kind).or_insert(old_spelling.unwrap_or(Table::new().into()));
                if let Some(list) = list.as_table_mut() {
                    list.remove(switch_crate::PACKAGE);
                    list.extend(
                        dependency
                            .clone()
                            .map(|dependency| (switch_crate::PACKAGE.to_owned(), dependency)),
                    );
                }
            }
        })
    })
}

/// Enables `feature` in each dependency of `member` on `package`, even a renamed one.
pub fn enable_feature(
    member: &Package,
    package: &str,
    feature: &str,
    scratch: &Scratch,
) -> Result<()> {
    let uses = member.dependencies.iter().filter(|dependency| dependency.name == package);
    let names: Vec<_> =
        uses.map(|dependency| dependency.rename.as_deref().unwrap_or(package)).collect();
    edit(member.manifest_path.as_std_path(), scratch, |table| {
        each_dependency(table, &mut |name, dependency| {
            if !names.contains(&name) {
                return;
            }
            if let Some(version) = dependency.as_str() {
                *dependency = toml::toml!(version = version).into();
            }
            let entry = dependency.as_table_mut().map(|table| table.entry("features"));
            if let Some(Value::Array(list)) =
                entry.map(|entry| entry.or_insert(Array::new().into()))
            {
                list.push(feature.into());
            }
        });
    })
}

/// Calls `visit` with the name and the entry of each dependency in a manifest, of any kind and
/// platform.
fn each_dependency(manifest: &mut Table, visit: &mut impl FnMut(&str, &mut Value)) {
    for (key, list) in manifest {
        for (name, entry) in list.as_table_mut().into_iter().flatten() {
            match entry {
                Value::Table(platform) if key == "target" => each_dependency(platform, visit),
                entry if key.ends_with("dependencies") => visit(name, entry),
                _ => {}
            }
        }
    }
}

/// Whether a target uses libtest's harness, which it does unless its manifest says `harness =
/// false`.
pub fn uses_libtest(manifest: &Path, target: &Target) -> Result<bool> {
    let table = read(manifest)?;
    let is_named = |entry: &&Value| entry.get("name").and_then(Value::as_str) == Some(&target.name);
    let entry = match target.kind.first().map(ToString::to_string).as_deref() {
        Some(kind @ ("bin" | "test" | "example" | "bench")) => {
            table.get(kind).and_then(Value::as_array).and_then(|all| all.iter().find(is_named))
        }
        _ => table.get("lib"),
    };
    Ok(entry.and_then(|entry| entry.get("harness")?.as_bool()).unwrap_or(true))
}

/// Calls `visit` with the value of each key named `path`, at any depth of tables.
fn each_path(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    for (key, value) in value.as_table_mut().into_iter().flatten() {
        match value {
            Value::String(path) if key == "path" => visit(path),
            value => each_path(value, visit),
        }
    }
}

fn read(manifest: &Path) -> Result<Table> {
    files::read(manifest)?.parse().with_context(|| format!("cannot parse {}", manifest.display()))
}

/// Applies `change` to the copy of `manifest`, and rewrites the copy only if that changes it.
fn edit(manifest: &Path, scratch: &Scratch, change: impl FnOnce(&mut Table)) -> Result<()> {
    let old = read(&scratch.copy_of(manifest))?;
    let mut new = old.clone();
    change(&mut new);
    if new == old { Ok(()) } else { scratch.write(manifest, &new.to_string()) }
}
