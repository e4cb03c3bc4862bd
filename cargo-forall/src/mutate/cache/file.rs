//! The record as a file: a line that tells it from any other file and holds a checksum, and then JSON.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{Circumstances, Record};
use crate::util::files;
use crate::util::hash::hash;

const START: &str = "cargo forall record ";

pub struct Place {
    pub path: PathBuf,
    /// Whether no file of the user's can lie there.
    pub is_ours: bool,
}

impl Place {
    /// An empty record, if none is there that was made in these `circumstances`.
    pub fn load(&self, circumstances: Circumstances) -> Record {
        let problem = match fs::read(&self.path).map(|bytes| parse(&bytes)) {
            Ok(Some(record)) => match record.circumstances.difference(&circumstances) {
                None => return record,
                Some(what) => format!("is from a run with {what}"),
            },
            Ok(None) => "is damaged, or no record of this version of cargo forall".to_owned(),
            Err(error) if error.kind() == ErrorKind::NotFound => return Record::new(circumstances),
            Err(error) => format!("cannot be read: {error}"),
        };
        eprintln!("note: no verdict is reused, as {} {problem}", self.path.display());
        Record::new(circumstances)
    }

    /// A run is not lost for want of its record.
    pub fn save(&self, record: &Record) {
        let is_foreign = |old: Vec<u8>| {
            !old.starts_with(START.as_bytes()) && !START.as_bytes().starts_with(&old)
        };
        if !self.is_ours && fs::read(&self.path).is_ok_and(is_foreign) {
            eprintln!(
                "warning: {} is not overwritten. Delete it, or give another --record",
                self.path.display()
            );
        } else if let Err(error) = write(&self.path, record) {
            eprintln!("warning: the next run cannot reuse this one: {error:#}");
        }
    }
}

impl Record {
    pub fn new(circumstances: Circumstances) -> Self {
        Self { circumstances, ..Self::default() }
    }
}

fn parse(bytes: &[u8]) -> Option<Record> {
    let (sum, json) = str::from_utf8(bytes).ok()?.strip_prefix(START)?.split_once('\n')?;
    (sum.trim_end() == hash(json.trim_end()).to_string())
        .then(|| serde_json::from_str(json).ok())?
}

/// Whole or not at all.
fn write(path: &Path, record: &Record) -> Result<()> {
    let json = serde_json::to_string(record)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    files::create_folder(&folder)?;
    let replace = || {
        let mut file = NamedTempFile::new_in(&folder)?;
        writeln!(file, "{START}{}\n{json}", hash(&*json))?;
        file.persist(path).map(drop).map_err(|it| it.error)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
