//! The user's workspace, as cargo describes it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};

use crate::cli::Packages;

/// The packages that run properties, each with the name under which a patch can bring it in.
pub const LIBRARIES: [[&str; 2]; 3] = [
    ["proptest-core", "proptest-core"],
    ["forall-proptest", "proptest"],
    ["forall-quickcheck", "quickcheck"],
];

pub struct Project {
    metadata: Metadata,
    /// Those that the command is to work on.
    pub selected: Vec<Package>,
}

/// Resolves nothing, so it writes no `Cargo.lock`.
pub fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    ask(MetadataCommand::new().no_deps(), manifest)
}

fn ask(command: &mut MetadataCommand, manifest: Option<&Path>) -> Result<Metadata> {
    if let Some(manifest) = manifest {
        command.manifest_path(manifest);
    }
    command.exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("{}", stderr.trim().trim_start_matches("error: "))
        }
        error => error.into(),
    })
}

/// Where reports go, and where we build.
pub fn home(metadata: &Metadata) -> PathBuf {
    metadata.target_directory.join("forall").into()
}

impl Project {
    pub fn load(options: &Packages) -> Result<Self> {
        let real = |path: &PathBuf| {
            path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
        };
        let manifest = options.manifest_path.as_ref().map(real).transpose()?;
        // Our own builds cannot pass the flag on, as a copy has dependencies of ours.
        if options.locked {
            let flags = ["--locked"].into_iter().chain(options.offline.then_some("--offline"));
            ask(
                MetadataCommand::new().other_options(Vec::from_iter(flags.map(String::from))),
                manifest.as_deref(),
            )?;
        }
        let mut project = Self { metadata: metadata(manifest.as_deref())?, selected: Vec::new() };
        let selected = match &options.package[..] {
            [] if options.workspace => project.metadata.workspace_packages(),
            [] => project.metadata.workspace_default_packages(),
            names => project.named(names)?,
        };
        project.selected = selected.into_iter().cloned().collect();
        Ok(project)
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub fn home(&self) -> PathBuf {
        home(&self.metadata)
    }

    pub fn members(&self) -> &[Package] {
        &self.metadata.packages
    }

    /// The `metadata` table of the workspace and of each member, each with the folder of its manifest.
    pub fn metadata_tables(&self) -> impl Iterator<Item = (&Path, &serde_json::Value)> {
        let of_members = self.members().iter().map(|member| (folder_of(member), &member.metadata));
        of_members.chain([(self.root(), &self.metadata.workspace_metadata)])
    }

    /// For the heading of a report.
    pub fn title(&self) -> String {
        match &self.selected[..] {
            [package] => package.name.to_string(),
            _ => self.metadata.workspace_root.file_name().unwrap_or("workspace").to_owned(),
        }
    }

    pub fn named(&self, names: &[String]) -> Result<Vec<&Package>> {
        let find = |name: &String| {
            self.members().iter().find(|member| *member.name == *name).with_context(|| {
                let all: Vec<_> = self.members().iter().map(|it| it.name.as_str()).collect();
                format!("the workspace has no package `{name}`. It has {}", all.join(", "))
            })
        };
        names.iter().map(find).collect()
    }

    /// The names of a member, and of those that it or its tests may use.
    pub fn used_by(&self, package: &Package) -> BTreeSet<&str> {
        let mut used = BTreeSet::new();
        let mut pending = vec![package.name.as_str()];
        while let Some(name) = pending.pop() {
            let Some(member) =
                self.members().iter().find(|it| *it.name == name && used.insert(it.name.as_str()))
            else {
                continue;
            };
            let all = member
                .dependencies
                .iter()
                .filter(|it| member == package || it.kind != DependencyKind::Development);
            pending.extend(all.map(|it| it.name.as_str()));
        }
        used
    }

    /// The selected packages, and the members whose tests can run their code.
    pub fn users(&self) -> Vec<&Package> {
        let mut linked: BTreeSet<_> = self.selected.iter().map(|it| it.name.as_str()).collect();
        let uses = |member: &Package, linked: &BTreeSet<&str>, kinds: &[DependencyKind]| {
            let mut wanted = member.dependencies.iter().filter(|it| kinds.contains(&it.kind));
            linked.contains(member.name.as_str()) || wanted.any(|it| linked.contains(&*it.name))
        };
        while let Some(member) = self.members().iter().find(|member| {
            !linked.contains(member.name.as_str())
                && uses(member, &linked, &[DependencyKind::Normal])
        }) {
            linked.insert(&member.name);
        }
        let in_tests = [DependencyKind::Normal, DependencyKind::Development];
        self.members().iter().filter(|member| uses(member, &linked, &in_tests)).collect()
    }
}

/// `path` as seen from `root`. Both are absolute.
pub fn relative(path: &Path, root: &Path) -> String {
    let from = |(ups, base)| Some("../".repeat(ups) + path.strip_prefix(base).ok()?.to_str()?);
    root.ancestors().enumerate().find_map(from).unwrap_or_else(|| path.display().to_string())
}

/// The folder that holds a package's manifest.
pub fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().map_or(Path::new("/"), |folder| folder.as_std_path())
}
