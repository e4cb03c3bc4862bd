//! Keeps the modification times of woven files from run to run, so that cargo rebuilds only the
//! crates whose woven text has changed. The schemata build writes its files through [`Dates`].
//!
//! The copy is made anew in each run. So each woven file is also stored in a second folder, where
//! it is rewritten only when its text changes, and the copy takes its time from there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Scratch;
use crate::util::files;
use crate::util::hash::hash;

/// The subfolder that holds the woven files of the last build.
const WOVEN: &str = "woven";

/// Writes woven files into the copy, each with the time at which its text last changed.
pub struct Dates<'a> {
    scratch: &'a Scratch,
    /// A file that exists only while the stored times can be trusted. It is absent during a build,
    /// so a build that fails or is interrupted leaves it absent.
    marker: PathBuf,
    /// The text of the marker: a fingerprint of the paths of the woven files.
    fingerprint: String,
}

impl Scratch {
    /// Starts a build in which exactly the files `originals` are woven. The stored times are
    /// discarded unless the last build wove the same files, and was kept.
    pub fn dates(&self, originals: &[&Path]) -> Result<Dates<'_>> {
        let marker = self.folder.join(WOVEN).join("marker");
        let fingerprint = hash(originals).to_string();
        if fs::read_to_string(&marker).is_ok_and(|text| text == fingerprint) {
            fs::remove_file(&marker)?;
        } else {
            files::empty_folder(&self.folder.join(WOVEN))?;
        }
        Ok(Dates { scratch: self, marker, fingerprint })
    }
}

impl Dates<'_> {
    /// Replaces the copy of `original` with its woven `text`.
    pub fn write(&self, original: &Path, text: &str) -> Result<()> {
        let kept = self.scratch.within(WOVEN, original);
        files::create_folder(&kept.with_file_name(""))?;
        files::update(&kept, text)?;
        self.scratch.write(original, text)?;
        Ok(File::open(self.scratch.copy_of(original))?
            .set_modified(kept.metadata()?.modified()?)?)
    }

    /// Marks the stored times as valid for the next run. Call this once the build has succeeded.
    pub fn keep(self) -> Result<()> {
        files::update(&self.marker, &self.fingerprint)
    }
}
