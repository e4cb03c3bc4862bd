//! The corpus of one `forall!` block on disk: a folder with one file for each case.
//!
//! A file holds a case's choices in the notation of saved cases, and is named by a hash of that text.
//! So any number of searches may share a folder, and copying one folder into another merges them.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Choices;
use crate::choice::Node;

#[cfg(forall_fuzz = "2")]
mod writer;
#[cfg(forall_fuzz = "2")]
pub(crate) use writer::CorpusWriter;

const EXTENSION: &str = "case";

/// The contents of a corpus folder.
#[derive(Default)]
pub(crate) struct StoredCorpus {
    /// The choices of each case, shortest first. Every search replays them in this same order, and so
    /// keeps the same ones.
    pub cases: Vec<Vec<Node>>,
    /// The files from which `cases` were read.
    pub files: HashSet<PathBuf>,
    /// A message for each file that could not be read.
    pub warnings: Vec<String>,
}

/// Reads the corpus in `folder`. A folder that does not exist is an empty corpus.
pub(crate) fn load(folder: &Path) -> io::Result<StoredCorpus> {
    let mut corpus = StoredCorpus::default();
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(corpus),
        entries => entries?,
    };
    let mut cases = Vec::new();
    for entry in entries {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != EXTENSION) {
            continue;
        }
        match read_case(&path) {
            Ok(nodes) => cases.push((nodes, path)),
            // Another search has just replaced the case with a shorter one.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                corpus.warnings.push(format!("{} was skipped: {error}. Delete it", path.display()));
            }
        }
    }
    cases.sort_by(|(a, a_path), (b, b_path)| (a.len(), a_path).cmp(&(b.len(), b_path)));
    for (nodes, path) in cases {
        corpus.cases.push(nodes);
        corpus.files.insert(path);
    }
    Ok(corpus)
}

fn read_case(path: &Path) -> io::Result<Vec<Node>> {
    let text = fs::read_to_string(path)?;
    let choices = Choices::parse(text.trim_start_matches('\u{feff}')).map_err(io::Error::other)?;
    Ok(choices.into_nodes())
}
