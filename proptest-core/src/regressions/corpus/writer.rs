//! Keeps a corpus folder in step with the corpus of a running guided search.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;
use std::{fs, io};

use forall_protocol::files::{self, DRAFT_EXTENSION, Durability};

use super::EXTENSION;
use crate::choice::{Recording, hash_values};
use crate::regressions::Choices;

/// A temporary file that is older than this was left by a search that was killed, and is deleted.
const MAX_DRAFT_AGE: Duration = Duration::from_secs(60);

/// Writes a search's cases to a corpus folder, and deletes the files of the cases that it has dropped.
pub(crate) struct CorpusWriter {
    pub folder: PathBuf,
    /// The files that this search has read or written. Any other file is left alone, since it may be
    /// the new find of another search.
    files: HashSet<PathBuf>,
    /// The file of each case that was written last time, by the case's address. Holding the case keeps
    /// that address from being reused.
    written: HashMap<*const Recording, (Rc<Recording>, PathBuf)>,
}

impl CorpusWriter {
    /// Creates `folder` if need be. `files` are those from which the search has loaded its corpus.
    pub fn open(folder: PathBuf, files: HashSet<PathBuf>) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        for draft in files::find_by_extension(&folder, DRAFT_EXTENSION) {
            if age(&draft).is_some_and(|age| age > MAX_DRAFT_AGE) {
                let _ = fs::remove_file(draft);
            }
        }
        Ok(Self { folder, files, written: HashMap::new() })
    }

    /// Makes `cases` the stored corpus. New cases are written before old ones are deleted, so that a
    /// process that is killed meanwhile loses no coverage.
    pub fn replace_all(&mut self, cases: Vec<Rc<Recording>>) -> io::Result<()> {
        let mut written = HashMap::new();
        for case in cases {
            let address = Rc::as_ptr(&case);
            let file = match self.written.remove(&address) {
                Some((_, file)) => file,
                None => self.write(&case)?,
            };
            written.insert(address, (case, file));
        }
        let files = HashSet::from_iter(written.values().map(|(_, file)| file.clone()));
        for dropped in self.files.difference(&files) {
            let _ = fs::remove_file(dropped);
        }
        self.files = files;
        self.written = written;
        Ok(())
    }

    fn write(&self, case: &Recording) -> io::Result<PathBuf> {
        let text = Choices::of(case).text() + "\n";
        let hash = hash_values(text.bytes().map(i128::from));
        let file = self.folder.join(format!("{hash:016x}.{EXTENSION}"));
        if !self.files.contains(&file) {
            files::write_atomically(&file, text.as_bytes(), Durability::Buffered)?;
        }
        Ok(file)
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}
