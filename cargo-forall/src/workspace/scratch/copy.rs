//! Copies the workspace, with most of its ignored files, and what it needs from outside.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::manifests::PathDependency;
use super::{PREVIOUS, Scratch, bulk};
use crate::util::files;
use crate::workspace::project::Project;

struct Copier<'a> {
    scratch: &'a Scratch,
    root: &'a Path,
    target: PathBuf,
    pending: Vec<PathBuf>,
    done: HashSet<PathBuf>,
    /// These are copied only if some code names them.
    in_doubt: Vec<PathBuf>,
}

/// Gives what it has left out.
pub fn what_is_needed(
    project: &Project,
    dependencies: &[PathDependency],
    scratch: &Scratch,
) -> Result<Vec<PathBuf>> {
    let members = project.members().iter().map(|it| it.manifest_path.with_file_name("").into());
    let outside = dependencies.iter().flat_map(|it| [it.folder.clone(), it.workspace.clone()]);
    let pending = Vec::from_iter(outside.chain(members).chain([project.root().to_owned()]));
    let mut in_doubt = bulk::ignored(project.root(), project.target());
    in_doubt.retain(|path| !pending.iter().any(|it| it.starts_with(path)));
    these(project, pending, in_doubt, scratch)
}

pub fn these(
    project: &Project,
    pending: Vec<PathBuf>,
    in_doubt: Vec<PathBuf>,
    scratch: &Scratch,
) -> Result<Vec<PathBuf>> {
    let root = project.root();
    let target = project.target().canonicalize()?;
    let mut copier = Copier { scratch, root, target, pending, done: HashSet::new(), in_doubt };
    while let Some(path) = copier.pending.pop() {
        copier.tree(&path)?;
    }
    Ok(copier.in_doubt.into_iter().filter(|it| !scratch.copy_of(it).exists()).collect())
}

impl Copier<'_> {
    fn tree(&mut self, top: &Path) -> Result<()> {
        if top.ancestors().any(|it| self.done.contains(it)) && self.scratch.copy_of(top).exists() {
            return Ok(());
        }
        files::create_folder(&self.scratch.copy_of(top.parent().unwrap_or(top)))?;
        let mut entries = WalkDir::new(top).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    eprintln!("warning: left out of the workspace's copy: {error}");
                    continue;
                }
            };
            if self.done.contains(entry.path()) || entry.depth() > 0 && self.is_left_out(&entry) {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                continue;
            }
            self.entry(&entry)
                .with_context(|| format!("cannot copy {}", entry.path().display()))?;
        }
        self.done.insert(top.to_owned());
        Ok(())
    }

    /// History and caches, cargo's among them, and bulk.
    fn is_left_out(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        [".git", ".hg", ".jj", ".svn"].iter().any(|name| entry.file_name() == *name)
            || self.in_doubt.iter().any(|it| it == path)
            || !entry.file_type().is_file()
                && (path.join("CACHEDIR.TAG").exists()
                    || path.canonicalize().is_ok_and(|path| path == self.target))
    }

    fn entry(&mut self, entry: &DirEntry) -> Result<()> {
        let path = entry.path();
        let copy = self.scratch.copy_of(entry.path());
        if entry.path_is_symlink() && entry.depth() > 0 {
            symlink(self.destination(path)?, copy)?;
        } else if path.is_dir() {
            fs::create_dir_all(copy)?;
        } else if path.is_file() {
            match fs::copy(path, &copy) {
                Err(error) if File::open(path).is_err() => {
                    eprintln!(
                        "warning: left out of the workspace's copy: {}: {error}",
                        path.display()
                    );
                    return Ok(());
                }
                copied => drop(copied?),
            }
            self.date(path, &copy)?;
            self.follow_literals(path);
        }
        Ok(())
    }

    /// Cargo goes by dates. A file that is as the last build saw it keeps the date that it had
    /// then, and any other is new, so no build is stale and an unchanged crate is not built.
    fn date(&self, original: &Path, copy: &Path) -> Result<()> {
        let previous = self.scratch.within(PREVIOUS, original);
        let is_same = copy.metadata()?.len() < bulk::LARGE
            && fs::read(&previous).ok() == Some(fs::read(copy)?);
        let date = if is_same { previous.metadata()?.modified()? } else { SystemTime::now() };
        Ok(File::open(copy)?.set_modified(date)?)
    }

    /// Where the copy of a link points: into the copy, unless it leads to data elsewhere.
    fn destination(&mut self, link: &Path) -> Result<PathBuf> {
        let Ok(real) = link.canonicalize() else { return Ok(fs::read_link(link)?) };
        if !self.root.starts_with(&real) {
            let mut entries = WalkDir::new(&real).into_iter().flatten();
            if !real.starts_with(self.root) && !entries.any(|it| is_code(it.path())) {
                return Ok(real);
            }
            self.pending.push(real.clone());
        }
        Ok(self.scratch.copy_of(&real))
    }

    /// Code names some of what it needs, as in `include_str!("../../README.md")`. Such a path starts
    /// at the file or at its package.
    fn follow_literals(&mut self, file: &Path) {
        let Some(text) = is_code(file).then(|| files::read(file).ok()).flatten() else { return };
        let words = text.split('"').skip(1).step_by(2).flat_map(|literal| literal.split('/'));
        let words = HashSet::<&str>::from_iter(words.filter(|_| !self.in_doubt.is_empty()));
        let is_named = |path: &mut PathBuf| {
            let parts = path.strip_prefix(self.root).into_iter().flat_map(Path::iter);
            parts.filter_map(|it| it.to_str()).any(|it| words.contains(it))
        };
        self.pending.extend(self.in_doubt.extract_if(.., is_named));
        let package = file.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
        let literals = text.split('"').map(|literal| literal.trim_start_matches('/'));
        for literal in literals.filter(|it| it.starts_with("../")) {
            let paths = file.parent().into_iter().chain(package).map(|base| base.join(literal));
            let is_needed = |path: &PathBuf| {
                !file.starts_with(path)
                    && !self.root.starts_with(path)
                    && !path.starts_with(&self.target)
                    && self.is_near(path)
            };
            let needed: Vec<_> = paths.flat_map(fs::canonicalize).filter(is_needed).collect();
            self.pending.extend(needed);
        }
    }

    /// A path that climbs to the top of the file system is a test's input, and no part of a project.
    fn is_near(&self, path: &Path) -> bool {
        path.components().take(2).eq(self.root.components().take(2))
            || self.root.parent() == Some(Path::new("/"))
    }
}

fn is_code(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "rs") || file.ends_with("Cargo.toml")
}
