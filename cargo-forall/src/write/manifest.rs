//! Adds to a package's manifest what the written file needs, and keeps the manifest's comments and
//! layout. The same changes are made first in the scratch copy, and at the end in the real manifest.

use std::path::Path;
use std::{env, fmt};

use anyhow::{Context, Result};
use cargo_metadata::{Dependency, DependencyKind, Package};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use super::document::TARGET;
use crate::util::files;
use crate::workspace::project::Project;

/// The package that runs properties.
pub const LIBRARY: &str = "proptest-core";
/// The package through which serde's round trips go.
pub const JSON: &str = "serde_json";

/// An addition to a manifest.
#[derive(Clone)]
pub enum Change {
    DevDependency(&'static str, InlineTable),
    /// The feature `serde` of the dev-dependency on [`LIBRARY`], which has this key.
    SerdeFeature(String),
    /// The test target, for a package whose tests cargo does not find by itself.
    Target,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DevDependency(name, source) => {
                write!(f, "the dev-dependency {name} = {}", source.to_string().trim())
            }
            Self::SerdeFeature(key) => write!(f, "the feature `serde` of {key}"),
            Self::Target => write!(f, "the test target `{TARGET}`"),
        }
    }
}

impl Change {
    /// Whether the written `code` needs this change.
    pub fn is_needed_by(&self, code: &str) -> bool {
        match self {
            Self::DevDependency(JSON, _) => code.contains("serde_json::"),
            Self::SerdeFeature(_) => code.contains("::from_serde::"),
            _ => true,
        }
    }

    /// The changes that `package` lacks for the tests of types that implement serde's traits.
    pub fn for_serde(package: &Package) -> Vec<Self> {
        let library = dependency(package, LIBRARY);
        let key = library.and_then(|library| library.rename.clone()).unwrap_or(LIBRARY.to_owned());
        let has_feature = library
            .is_some_and(|library| library.features.iter().any(|feature| feature == "serde"));
        let has_json = dependency(package, JSON).is_some() || package.name == JSON;
        [(!has_feature).then_some(Self::SerdeFeature(key)), (!has_json).then(Self::json)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The change that adds [`JSON`]. Without its feature, a float may be read back one digit off.
    fn json() -> Self {
        let mut source = InlineTable::from_iter([("version", "1")]);
        source.insert("features", Array::from_iter(["float_roundtrip"]).into());
        Self::DevDependency(JSON, source)
    }

    /// The change that adds [`LIBRARY`]. It comes from where the workspace has it already, or else
    /// from where this tool came, since the two must be of one release.
    pub fn library(project: &Project) -> Result<Self> {
        let root: toml::Table = files::read(&project.root().join("Cargo.toml"))?.parse()?;
        let is_inherited = root
            .get("workspace")
            .and_then(|table| table.get("dependencies")?.get(LIBRARY))
            .is_some();
        let inherited = is_inherited.then(|| InlineTable::from_iter([("workspace", true)]));
        let of_member = || {
            project.members().iter().find_map(|member| dependency(member, LIBRARY)).map(source_of)
        };
        let source = inherited.or_else(of_member).or_else(source_of_tool).with_context(|| {
            format!(
                "cannot tell where this tool was installed from. Add {LIBRARY}, of the same release, to \
                 [dev-dependencies], and run this again"
            )
        })?;
        Ok(Self::DevDependency(LIBRARY, source))
    }
}

/// The dependency of `package` on `name` that its tests can always use, or `None` if it has none.
pub fn dependency<'p>(package: &'p Package, name: &str) -> Option<&'p Dependency> {
    let is_usable =
        |dependency: &&Dependency| dependency.kind != DependencyKind::Build && !dependency.optional;
    package.dependencies.iter().filter(is_usable).find(|dependency| dependency.name == name)
}

/// The text of `manifest` with `changes` made.
pub fn changed(manifest: &str, changes: &[Change]) -> Result<String> {
    let mut document: DocumentMut = manifest.parse().context("cannot parse Cargo.toml")?;
    let list_key = if document.contains_key("dev_dependencies") {
        "dev_dependencies"
    } else {
        "dev-dependencies"
    };
    for change in changes {
        match change {
            Change::DevDependency(name, source) => {
                let list = document.entry(list_key).or_insert(toml_edit::table());
                list.as_table_like_mut()
                    .context("[dev-dependencies] is not a table")?
                    .insert(name, value(source.clone()));
            }
            Change::SerdeFeature(key) => {
                let Some(entry) = document
                    .get_mut(list_key)
                    .and_then(|list| list.as_table_like_mut()?.get_mut(key))
                else {
                    continue;
                };
                if let Some(version) = entry.as_str() {
                    let mut table = InlineTable::from_iter([("version", version)]);
                    *table.decor_mut() =
                        entry.as_value().map(|old| old.decor().clone()).unwrap_or_default();
                    *entry = value(table);
                }
                let features = entry["features"].or_insert(value(Array::new()));
                features.as_array_mut().context("`features` is not a list")?.push("serde");
                entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
            }
            Change::Target => {
                let target = InlineTable::from_iter([("name", TARGET)]);
                match document.entry("test").or_insert(toml_edit::array()) {
                    Item::ArrayOfTables(targets) => {
                        targets.push(Table::from_iter([("name", TARGET)]))
                    }
                    other => other.as_array_mut().context("`test` is not a list")?.push(target),
                }
            }
        }
    }
    let text = document.to_string();
    Ok(if manifest.contains("\r\n") {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text
    })
}

fn source_of(dependency: &Dependency) -> InlineTable {
    let git = dependency.source.as_ref().and_then(|source| git_source(&source.to_string()));
    let path =
        dependency.path.as_ref().map(|path| InlineTable::from_iter([("path", path.as_str())]));
    path.or(git)
        .unwrap_or_else(|| InlineTable::from_iter([("version", dependency.req.to_string())]))
}

/// The keys of a dependency on cargo's source `id`, such as `git+https://host/path?tag=v1#commit`. `None`
/// if that is not a git repository.
fn git_source(id: &str) -> Option<InlineTable> {
    let id = id.strip_prefix("git+")?;
    let (location, commit) = id
        .split_once('#')
        .map_or((id, None), |(location, commit)| (location, Some(("rev", commit))));
    let (url, query) = location.split_once('?').unwrap_or((location, ""));
    Some(InlineTable::from_iter([("git", url)].into_iter().chain(commit.or(query.split_once('=')))))
}

/// Where the library of this tool's release is: at the source that `cargo install` has recorded, or
/// beside the tool's own sources. `None` if neither is known.
fn source_of_tool() -> Option<InlineTable> {
    let release = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let installed = || {
        let record =
            files::read(&env::current_exe().ok()?.parent()?.with_file_name(".crates.toml")).ok()?;
        let (id, _) = record.split_once(release)?.1.split_once(")\"")?;
        let of_registry =
            || InlineTable::from_iter([("version", concat!("=", env!("CARGO_PKG_VERSION")))]);
        git_source(id).or((!id.starts_with("path+")).then(of_registry))
    };
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(LIBRARY);
    let path = beside.to_str().filter(|_| beside.join("Cargo.toml").exists());
    installed().or(path.map(|path| InlineTable::from_iter([("path", path)])))
}

#[test]
fn changes_keep_the_comments_and_the_layout() {
    let manifest = "[package] # mine\nname = 'it'\n\n[dev-dependencies]\n# why\nrand   = '1'\n";
    let source = git_source("git+https://example.org/forall?branch=main#abc").unwrap();
    let text =
        changed(manifest, &[Change::DevDependency(LIBRARY, source), Change::Target]).unwrap();
    let added = "proptest-core = { git = \"https://example.org/forall\", rev = \"abc\" }\n\n[[test]]\nname = \"forall_properties\"\n";
    assert_eq!(text, format!("{manifest}{added}"));
    let text = changed(
        "[dev-dependencies]\nours = '1' # why\n",
        &[Change::SerdeFeature("ours".to_owned())],
    )
    .unwrap();
    assert_eq!(
        text,
        "[dev-dependencies]\nours = { version = \"1\", features = [\"serde\"] } # why\n"
    );
}
