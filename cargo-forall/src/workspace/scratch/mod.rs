//! The copy of the workspace in which everything is built and run.
//!
//! It repeats whole absolute paths, so that relative ones which leave the workspace still work.

mod build_folder;
mod copy;
mod dates;
mod ignored;
mod manifests;
mod repository;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};

pub use dates::Dates;
pub use manifests::is_harnessed;

use super::project::Project;
use crate::util::{files, progress};
use ignored::Ignored;

const COPY: &str = "copy";
/// Where the last run's copy is, while the new one is made.
const PREVIOUS: &str = "previous";

pub struct Scratch {
    folder: PathBuf,
    /// The copy of the workspace's root.
    pub root: PathBuf,
    /// The folders of the packages that are found by their paths, and are no members.
    pub dependencies: Vec<PathBuf>,
    /// A sentence that names the ignored files which were not copied, or `None` if all were.
    left_out_note: Option<String>,
    _lock: File,
}

impl Scratch {
    /// Each `purpose` has its own copy, and its own build, which is kept for its dependencies.
    pub fn create(project: &Project, purpose: &str) -> Result<Self> {
        let folder = project.home().join(purpose);
        let lock = files::lock(&folder)?;
        let folder = folder.canonicalize()?;
        let target = project.target().canonicalize()?;
        let ignored = Ignored::find(project, &target)?;
        let mut scratch = Self {
            folder,
            root: PathBuf::new(),
            dependencies: Vec::new(),
            left_out_note: None,
            _lock: lock,
        };
        build_folder::empty_if_overgrown(&scratch.target())?;
        scratch.root = scratch.copy_of(project.root());
        let copy = scratch.folder.join(COPY);
        let previous = scratch.folder.join(PREVIOUS);
        files::empty_folder(&previous)?;
        files::create_folder(&copy)?;
        fs::rename(&copy, &previous)?;
        let dependencies = manifests::path_dependencies(project)?;
        copy::workspace(project, &target, &dependencies, &ignored, &scratch)?;
        scratch.left_out_note = ignored.note(project);
        if let Some(note) = &scratch.left_out_note {
            progress::stage("Leaving", note);
        }
        files::empty_folder(&previous)?;
        manifests::detach(project, &dependencies, &scratch)?;
        repository::copy(project.root(), &scratch);
        scratch.dependencies = dependencies.into_iter().map(|it| it.folder).collect();
        Ok(scratch)
    }

    /// Adds to the error of a build or a test that ignored files are missing from the copy, if any are.
    pub fn blame_left_out_files(&self, error: Error) -> Error {
        match &self.left_out_note {
            Some(note) => anyhow!("{error:#}\n\nnote: this run left {note}"),
            None => error,
        }
    }

    /// The folder that holds all copies, each under its whole path.
    pub fn copies(&self) -> PathBuf {
        self.folder.join(COPY)
    }

    /// `original` is absolute.
    pub fn copy_of(&self, original: &Path) -> PathBuf {
        self.within(COPY, original)
    }

    /// The reverse of [`Self::copy_of`].
    pub fn original_of(&self, copy: &Path) -> Result<PathBuf> {
        Ok(Path::new("/").join(copy.strip_prefix(self.copies())?))
    }

    fn within(&self, folder: &str, original: &Path) -> PathBuf {
        self.folder.join(folder).join(original.strip_prefix("/").unwrap_or(original))
    }

    /// Replaces the copy of a file, which is found by no link, lest that lead out of the copy.
    pub fn write(&self, original: &Path, text: &str) -> Result<()> {
        let copy = self.copy_of(original);
        let real = copy.canonicalize().ok().filter(|real| real.starts_with(&self.folder));
        let real = real.with_context(|| {
            format!("{} is outside what the workspace's copy holds", original.display())
        })?;
        files::update(&real, text)
    }

    /// A folder for programs that cargo is to call.
    pub fn programs(&self) -> PathBuf {
        self.folder.join("bin")
    }

    pub fn target(&self) -> PathBuf {
        self.folder.join("build")
    }

    /// Turns on `feature` wherever a member depends on `package`.
    pub fn turn_on(&self, project: &Project, package: &str, feature: &str) -> Result<()> {
        project.members().iter().try_for_each(|it| manifests::turn_on(it, package, feature, self))
    }

    /// Lets every member call the switch.
    pub fn link_switch(&self, project: &Project) -> Result<()> {
        let folder = self.folder.join("switch");
        crate::workspace::switch_crate::install(&folder)?;
        manifests::depend_on_switch(project, Some(&folder), self)
    }

    pub fn unlink_switch(&self, project: &Project) -> Result<()> {
        manifests::depend_on_switch(project, None, self)
    }
}
