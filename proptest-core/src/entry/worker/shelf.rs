//! The corpus of one block on disk: a file for each case, named by a hash of its text. Any number of
//! searches may share a folder, and to copy one folder into another merges them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process;
use std::rc::Rc;

use crate::choice::{Node, Recording, absorb};
use crate::regressions::Choices;

const EXTENSION: &str = "case";
const DRAFT: &str = "draft";

pub(super) struct Shelf {
    folder: PathBuf,
    /// Those that we have read or written. Any other is left alone.
    files: HashSet<PathBuf>,
    /// The file of each case that was last stored, by its address.
    names: HashMap<*const Recording, (Rc<Recording>, PathBuf)>,
}

impl Shelf {
    /// Also gives the cases. Every search takes them in the same order, and so needs the same ones.
    pub fn open(folder: PathBuf, warn: impl Fn(String)) -> io::Result<(Self, Vec<Vec<Node>>)> {
        fs::create_dir_all(&folder)?;
        let mut cases = Vec::new();
        for entry in fs::read_dir(&folder)? {
            let path = entry?.path();
            if is_abandoned(&path) {
                let _ = fs::remove_file(&path);
            }
            match path.extension().is_some_and(|it| it == EXTENSION).then(|| read(&path)) {
                Some(Ok(nodes)) => cases.push((path, nodes)),
                // Another job may have found a shorter one.
                Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                    warn(format!("{} was skipped: {error}. Delete it", path.display()));
                }
                _ => {}
            }
        }
        cases.sort_by(|a, b| (a.1.len(), &a.0).cmp(&(b.1.len(), &b.0)));
        let (files, cases) = cases.into_iter().unzip();
        Ok((Self { folder, files, names: HashMap::new() }, cases))
    }

    /// Writes those of `cases` that are new, and only then deletes the others.
    pub fn store(&mut self, cases: Vec<Rc<Recording>>) -> io::Result<()> {
        let mut names = HashMap::new();
        for case in cases {
            let named = match self.names.remove(&Rc::as_ptr(&case)) {
                Some(named) => named,
                None => (Rc::clone(&case), self.write(&case)?),
            };
            names.insert(Rc::as_ptr(&case), named);
        }
        let files = HashSet::from_iter(names.values().map(|(_, file)| file.clone()));
        self.files.difference(&files).for_each(|file| drop(fs::remove_file(file)));
        (self.files, self.names) = (files, names);
        Ok(())
    }

    fn write(&self, case: &Recording) -> io::Result<PathBuf> {
        let text = Choices::of(case).text() + "\n";
        let hash = text.bytes().fold(0, |hash, byte| absorb(hash, byte.into()));
        let file = self.folder.join(format!("{hash:016x}.{EXTENSION}"));
        if !self.files.contains(&file) {
            let draft = self.folder.join(format!("{}.{DRAFT}", process::id()));
            fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file))?;
        }
        Ok(file)
    }
}

/// Whether it is a draft of a search that was killed.
fn is_abandoned(path: &Path) -> bool {
    let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
    path.extension().is_some_and(|it| it == DRAFT) && age().is_some_and(|it| it.as_secs() > 60)
}

fn read(path: &Path) -> io::Result<Vec<Node>> {
    let text = fs::read_to_string(path)?;
    let choices = Choices::parse(text.trim_start_matches('\u{feff}')).map_err(io::Error::other)?;
    Ok(choices.into_nodes())
}
