//! Cargo goes by dates, and the copy is made anew in each run. So each woven file is kept aside, with the date
//! since which no woven build has seen another text, and a crate that has not changed is not built again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Scratch;
use crate::util::files;
use crate::util::hash::hash;

const WOVEN: &str = "woven";

pub struct Dates<'a> {
    scratch: &'a Scratch,
    /// Is there only while the dates can be trusted, and holds the print of the files' names.
    seal: (PathBuf, String),
}

impl Scratch {
    /// For a build in which all these files are woven, and no others.
    pub fn dates(&self, originals: &[&Path]) -> Result<Dates<'_>> {
        let seal = (self.folder.join(WOVEN).join("seal"), hash(originals).to_string());
        if fs::read_to_string(&seal.0).is_ok_and(|it| it == seal.1) {
            fs::remove_file(&seal.0)?;
        } else {
            files::empty_folder(&self.folder.join(WOVEN))?;
        }
        Ok(Dates { scratch: self, seal })
    }
}

impl Dates<'_> {
    pub fn write(&self, original: &Path, text: &str) -> Result<()> {
        let kept = self.scratch.within(WOVEN, original);
        files::create_folder(&kept.with_file_name(""))?;
        files::update(&kept, text)?;
        self.scratch.write(original, text)?;
        Ok(File::open(self.scratch.copy_of(original))?
            .set_modified(kept.metadata()?.modified()?)?)
    }

    /// Lets the next run use them.
    pub fn keep(self) -> Result<()> {
        files::update(&self.seal.0, &self.seal.1)
    }
}
