//! Fingerprints of the parts of a whole workspace: the digest of each Rust file of its members, and
//! fingerprints of all other files. [`super::test_keys`] and [`super::rebuilt`] combine them into
//! keys.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Package, Target};

use super::FileFingerprints;
use crate::discover::{self, Digest, Function, Part};
use crate::mutate::plan::Plan;
use crate::util::files;
use crate::util::hash::{self, hash};
use crate::workspace::project::folder_of;

/// The fingerprints of all code and data in a workspace.
pub struct WorkspaceDigest<'a> {
    pub(super) files: &'a FileFingerprints<'a>,
    /// The Rust files of the members, by path.
    pub(super) code: BTreeMap<&'a Path, CodeFile<'a>>,
    /// One fingerprint of the files that any test may use: the code of path dependencies, and the
    /// data that belongs to no single member.
    pub(super) shared: u64,
    /// For each member by name, one fingerprint of its data files.
    pub(super) data: BTreeMap<&'a str, u64>,
    /// For each function name, a fingerprint of all the places that define a function of that name.
    /// A new definition may take over the calls of an unchanged one.
    pub(super) definitions: HashMap<String, u64>,
}

/// A Rust file of a member.
pub(super) struct CodeFile<'a> {
    pub package: &'a Package,
    pub digest: Digest,
}

impl<'a> WorkspaceDigest<'a> {
    /// Parses every Rust file of the members. Call this before anything is woven into the copy.
    pub fn read(files: &'a FileFingerprints<'a>, plan: &Plan) -> Result<Self> {
        let texts: HashMap<&Path, &str> =
            plan.sources.iter().map(|source| (&*source.path, &*source.text)).collect();
        let is_code = |path: &Path| {
            path.extension().is_some_and(|extension| extension == "rs") || texts.contains_key(path)
        };
        let read = |(path, fingerprint): (&'a PathBuf, &u64)| {
            let package = files.owner(path).filter(|_| is_code(path))?;
            let digest = match texts.get(&**path) {
                Some(text) => Digest::of(text),
                // A file that is not UTF-8 is represented by its fingerprint.
                None => Digest::of(
                    &files::read(&files.scratch.copy_of(path))
                        .unwrap_or_else(|_| fingerprint.to_string()),
                ),
            };
            Some((&**path, CodeFile { package, digest }))
        };
        let code = discover::on_a_deep_stack(|| {
            BTreeMap::from_iter(files.by_path.iter().filter_map(read))
        })?;

        let mut shared = 0;
        let mut data = BTreeMap::new();
        for (path, fingerprint) in
            files.by_path.iter().filter(|(path, _)| !code.contains_key(path.as_path()))
        {
            let folder = files.owner(path).map_or(files.project.root(), folder_of);
            if !is_code(path) && path.strip_prefix(folder).is_ok_and(is_prose) {
                continue;
            }
            let sum = match files.private_owner(path) {
                Some(package) => data.entry(package.name.as_str()).or_default(),
                None => &mut shared,
            };
            hash::add(sum, (files.name(path), fingerprint));
        }
        let mut definitions = HashMap::new();
        // Functions in a test folder are left out, as they are in the key of any test that can call
        // them.
        for (path, file) in
            code.iter().filter(|(path, file)| !is_in_test_folder(path, file.package))
        {
            for Function { name, context, .. } in &file.digest.functions {
                hash::add(
                    definitions.entry(name.clone()).or_default(),
                    (files.name(path), context),
                );
            }
        }
        Ok(Self { files, code, shared, data, definitions })
    }

    /// A fingerprint of all that decides whether a hook compiles, apart from its own function: the
    /// declarations and signatures, the data files, and the code of build scripts and procedural
    /// macros.
    pub fn types(&self) -> u64 {
        let mut fingerprint = hash((self.shared, &self.data));
        for (path, CodeFile { package, digest }) in &self.code {
            if is_in_test_folder(path, package) {
                continue;
            }
            hash::add(&mut fingerprint, (digest.declarations.fingerprint, digest.signatures));
            let generates_code = |target: &Target| {
                target.is_proc_macro() || target.is_custom_build() && target.src_path == **path
            };
            if package.targets.iter().any(generates_code) {
                let bodies = digest.functions.iter().map(|function| function.text.fingerprint);
                hash::add(&mut fingerprint, Vec::from_iter(bodies));
            }
        }
        fingerprint
    }

    /// For each member, the names of the members whose files its build or its tests may use. Those
    /// are the member itself, its dependencies, and the members into whose folders their strings
    /// point.
    pub(super) fn uses_of_members(&self) -> Vec<BTreeSet<&'a str>> {
        let mut named = HashMap::<&str, BTreeSet<&str>>::new();
        for (path, CodeFile { package, digest }) in &self.code {
            let files = digest.parts().flat_map(|part| self.files_named_in(part, path));
            let owners = files.filter_map(|(file, _)| self.files.owner(file));
            named.entry(&package.name).or_default().extend(owners.map(|owner| owner.name.as_str()));
        }
        let project = self.files.project;
        let uses_of = |member| {
            let mut used = project.used_by(member);
            let mut pending = Vec::from_iter(used.iter().copied());
            while let Some(name) = pending.pop() {
                for &other in named.get(name).into_iter().flatten() {
                    if used.insert(other) {
                        pending.push(other);
                    }
                }
            }
            used
        };
        project.members().iter().map(uses_of).collect()
    }

    /// The fingerprint of a part of the Rust file at `path`, together with the files that its
    /// strings name, as in `include_str!("cases.txt")` or `#[path = "../common.rs"]`.
    pub(super) fn fingerprint(&self, part: &Part, path: &Path) -> u64 {
        let package = self.code[path].package;
        let is_counted_elsewhere = |other: &Path| {
            self.code.get(other).is_some_and(|file| {
                file.package == package
                    && is_in_test_folder(other, package) == is_in_test_folder(path, package)
            })
        };
        let mut fingerprint = part.fingerprint;
        for (other, contents) in self
            .files_named_in(part, path)
            .into_iter()
            .filter(|(other, _)| !is_counted_elsewhere(other))
        {
            hash::add(&mut fingerprint, contents);
            // A Rust file that is named may have modules of its own beside it.
            if let Some(folder) = other.parent().filter(|_| self.code.contains_key(&**other)) {
                hash::add(
                    &mut fingerprint,
                    self.files.fingerprint(|file| file.starts_with(folder)),
                );
            }
        }
        fingerprint
    }

    /// The files, with their fingerprints, that the strings in a part of the Rust file at `path`
    /// may name.
    fn files_named_in(&self, part: &Part, path: &Path) -> Vec<(&PathBuf, &u64)> {
        let folders = [path.parent().unwrap_or(path), folder_of(self.code[path].package)];
        let mut files = Vec::new();
        for text in &part.paths {
            files.extend(folders.iter().flat_map(|folder| self.files.named(folder, text)));
        }
        files
    }

    /// A fingerprint of the doc comments, and so of the doctests, of `package`, or of all members
    /// if it is `None`.
    pub(super) fn docs(&self, package: Option<&Package>) -> u64 {
        let files = self.code.iter().filter(|(path, file)| {
            package
                .is_none_or(|package| file.package == package && !is_in_test_folder(path, package))
        });
        hash(Vec::from_iter(files.map(|(path, file)| self.fingerprint(&file.digest.docs, path))))
    }
}

/// Whether the file at this path from its package is meant for people or for other tools: Markdown
/// or a licence at the top or in `docs`, or anything in a hidden folder. Such a file is in a cache
/// key only where a string in the code names it.
fn is_prose(path: &Path) -> bool {
    let top = path.iter().next().unwrap_or_default().to_string_lossy();
    let is_at_top = path.iter().count() == 1;
    let is_text =
        path.extension().is_some_and(|extension| extension == "md") || top.starts_with("LICEN");
    is_text && (is_at_top || top == "docs") || top.starts_with('.') && !is_at_top
}

/// Whether a file of `package` lies in a top-level folder, such as `tests`, that holds integration
/// tests or benchmarks and no other target.
pub(super) fn is_in_test_folder(path: &Path, package: &Package) -> bool {
    let top =
        path.strip_prefix(folder_of(package)).ok().and_then(|relative| relative.iter().next());
    let top = folder_of(package).join(top.unwrap_or_default());
    let mut targets =
        package.targets.iter().filter(|target| target.src_path.starts_with(&top)).peekable();
    targets.peek().is_some()
        && top != path
        && targets.all(|target| target.is_test() || target.is_bench())
}
