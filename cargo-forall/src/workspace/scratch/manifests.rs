//! Reads manifests for what cargo does not tell, and edits their copies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use toml::value::{Array, Table, Value};

use super::Scratch;
use crate::util::files;
use crate::workspace::project::Project;
use crate::workspace::{project, switch_crate};

/// A package that is found by its path, and is no member.
pub struct PathDependency {
    pub folder: PathBuf,
    /// The manifest from which it may inherit.
    pub workspace: PathBuf,
}

pub fn path_dependencies(project: &Project) -> Result<Vec<PathDependency>> {
    let paths = |package: &Package| -> Vec<PathBuf> {
        package.dependencies.iter().filter_map(|it| Some(it.path.clone()?.into())).collect()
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
        // Cargo takes as a dependency some packages that it would not describe on their own.
        let mut workspace = manifest.clone();
        if let Ok(metadata) = project::metadata(Some(&manifest)) {
            let package = metadata.packages.iter().filter(|it| it.manifest_path == manifest);
            pending.extend(package.flat_map(paths));
            workspace = metadata.workspace_root.join("Cargo.toml").into();
        }
        found.push(PathDependency { folder, workspace });
    }
    Ok(found)
}

/// Makes the copy a workspace of its own, in which no absolute path leads back to the original.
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
    let others = dependencies.iter().filter_map(|it| it.folder.strip_prefix(project.root()).ok());
    let others: Vec<_> = others.map(|folder| folder.display().to_string()).collect();
    edit(&root, scratch, |table| {
        table.entry("workspace").or_insert(toml::toml!(exclude = others).into());
    })
}

/// With no `folder`, takes that dependency away. A build script or a test of any member may include
/// a woven file.
pub fn depend_on_switch(project: &Project, folder: Option<&Path>, scratch: &Scratch) -> Result<()> {
    let path = folder.map(|it| it.display().to_string());
    let dependency = path.map(|path| Value::from(toml::toml!(path = path)));
    project.members().iter().try_for_each(|member| {
        edit(member.manifest_path.as_std_path(), scratch, |table| {
            for kind in ["dependencies", "build-dependencies"] {
                let old_spelling = table.remove(&kind.replace('-', "_"));
                let list = table.entry(kind).or_insert(old_spelling.unwrap_or(Table::new().into()));
                if let Some(list) = list.as_table_mut() {
                    list.remove(switch_crate::PACKAGE);
                    list.extend(
                        dependency.clone().map(|it| (switch_crate::PACKAGE.to_owned(), it)),
                    );
                }
            }
        })
    })
}

pub fn turn_on(member: &Package, package: &str, feature: &str, scratch: &Scratch) -> Result<()> {
    let uses = member.dependencies.iter().filter(|it| it.name == package);
    let names: Vec<_> = uses.map(|it| it.rename.as_deref().unwrap_or(package)).collect();
    edit(member.manifest_path.as_std_path(), scratch, |table| {
        each_dependency(table, &mut |name, dependency| {
            if !names.contains(&name) {
                return;
            }
            if let Some(version) = dependency.as_str() {
                *dependency = toml::toml!(version = version).into();
            }
            let entry = dependency.as_table_mut().map(|it| it.entry("features"));
            if let Some(Value::Array(list)) = entry.map(|it| it.or_insert(Array::new().into())) {
                list.push(feature.into());
            }
        });
    })
}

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

/// Whether the tests of a target are run by libtest.
pub fn is_harnessed(manifest: &Path, target: &Target) -> Result<bool> {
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

fn edit(manifest: &Path, scratch: &Scratch, change: impl FnOnce(&mut Table)) -> Result<()> {
    let old = read(&scratch.copy_of(manifest))?;
    let mut new = old.clone();
    change(&mut new);
    if new == old { Ok(()) } else { scratch.write(manifest, &new.to_string()) }
}
