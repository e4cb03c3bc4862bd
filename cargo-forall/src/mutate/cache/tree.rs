//! The print of each file of the copy, before anything is woven.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::util::hash::hash;
use crate::workspace::project;
use crate::workspace::project::Project;
use crate::workspace::scratch::Scratch;

pub struct Tree<'a> {
    pub(super) project: &'a Project,
    pub(super) scratch: &'a Scratch,
    /// By the paths of the originals.
    pub(super) files: BTreeMap<PathBuf, u64>,
}

impl<'a> Tree<'a> {
    /// Without what lies in one of the files that we write ourselves.
    pub fn read(
        project: &'a Project,
        scratch: &'a Scratch,
        is_output: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let top = scratch.copies();
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(top).into_iter().filter_entry(|it| it.file_name() != ".git") {
            let copy = entry?.into_path();
            let path = scratch.original_of(&copy)?;
            if copy.is_file() && !is_output(&path) {
                files.insert(path, hash(fs::read(copy).unwrap_or_default()));
            }
        }
        Ok(Self { project, scratch, files })
    }

    /// Of the files that pass `test`, with their names. It is the same wherever the workspace lies.
    pub fn print(&self, test: impl Fn(&Path) -> bool) -> u64 {
        let files = self.files.iter().filter(|(path, _)| test(path));
        hash(Vec::from_iter(files.map(|(path, print)| (self.name(path), print))))
    }

    pub(super) fn name(&self, path: &Path) -> String {
        project::relative(path, self.project.root())
    }

    pub(super) fn manifests(&self) -> u64 {
        self.print(|path| {
            path.ends_with("Cargo.toml") || *path == self.project.root().join("Cargo.lock")
        })
    }

    /// The files at or below where `text` leads from `folder`.
    pub(super) fn named(
        &self,
        folder: &Path,
        text: &str,
    ) -> impl Iterator<Item = (&PathBuf, &u64)> {
        let mut top = folder.to_owned();
        for part in Path::new(text).components() {
            match part {
                Component::ParentDir => drop(top.pop()),
                Component::Normal(name) => top.push(name),
                _ => {}
            }
        }
        let is_within = !folder.starts_with(&top);
        self.files
            .range(top.clone()..)
            .take_while(move |(path, _)| is_within && path.starts_with(&top))
    }
}
