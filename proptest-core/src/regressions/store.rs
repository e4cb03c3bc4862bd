//! Reads and writes the saved failures of one block of a test.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, process};

use super::file::{self, Entry, Line};
use super::{Choices, stable_hash};

const FOLDER: &str = "forall-regressions";
const MOST_MEBIBYTES: usize = 64;
/// File systems allow 255 bytes, and a character has up to four.
const LONGEST_NAME: usize = 50;

#[derive(Clone)]
pub(crate) struct Store {
    path: PathBuf,
    /// The path from the crate's folder.
    pub shown: String,
    pub block: u64,
}

/// The line that a run has added for one failure, if any.
#[derive(Default)]
pub(crate) struct Added(Option<String>);

pub(crate) struct Case {
    /// The file and the line.
    pub place: String,
    pub block: u64,
    pub choices: String,
    pub comment: String,
}

/// What a file holds, for all the blocks of its test.
#[derive(Default)]
pub(crate) struct Contents {
    /// Shortest first.
    pub cases: Vec<Case>,
    pub damage: Vec<(String, &'static str)>,
}

impl Store {
    /// The parts of `name`, between `::`, become folders under `root`.
    pub fn new(root: &Path, name: &str, block: u64) -> Self {
        let parts: Vec<_> = name.split("::").map(file_name).collect();
        let shown = format!("{FOLDER}/{}.txt", parts.join("/"));
        Self { path: root.join(&shown), shown, block }
    }

    #[cfg(forall_fuzz = "1")]
    pub fn moved_to(self, root: &Path) -> Self {
        Self { path: root.join(&self.shown), ..self }
    }

    /// That of the stores whose names begin with `part`.
    pub fn folder(root: &Path, part: &str) -> PathBuf {
        root.join(FOLDER).join(file_name(part))
    }

    pub fn load(&self) -> Result<Contents, String> {
        let mut contents = Contents::default();
        let bytes = self.read()?;
        for ((number, line), comment) in file::lines(&bytes).zip(file::comments(&bytes)) {
            let place = || format!("{}:{number}", self.shown);
            match line {
                Line::Entry(Entry { block, choices }) => contents.cases.push(Case {
                    place: place(),
                    block,
                    choices: choices.to_owned(),
                    comment: String::from_utf8_lossy(comment).trim().to_owned(),
                }),
                Line::Damaged(problem) => contents.damage.push((place(), problem)),
                _ => {}
            }
        }
        contents.cases.sort_by_key(|case| case.choices.len());
        Ok(contents)
    }

    /// Adds a case, in place of the one that was `added` before.
    pub fn save(
        &self,
        Added(added): &mut Added,
        choices: &Choices,
        comment: &str,
    ) -> Result<(), String> {
        let text = choices.text();
        if added.as_ref() == Some(&text) {
            return Ok(());
        }
        Choices::parse(&text)?;
        // Without the lock a write is still whole, which is better than none.
        let _lock = self.lock();
        let old = self.read()?;
        let block = self.block;
        let mut new = match &*added {
            Some(choices) => file::without(&old, Entry { block, choices }),
            None => old.clone(),
        };
        let entry = Entry { block, choices: &text };
        let is_new = !file::contains(&new, entry);
        if is_new {
            new = file::with(&new, entry, comment);
        }
        if new.len() > MOST_MEBIBYTES << 20 {
            return Err(format!("{} would grow past {MOST_MEBIBYTES} MiB", self.shown));
        }
        if new != old {
            self.replace(&new).map_err(|error| format!("{}: {error}", self.path.display()))?;
        }
        *added = is_new.then_some(text);
        Ok(())
    }

    fn read(&self) -> Result<Vec<u8>, String> {
        let shown = &self.shown;
        let mut bytes = Vec::new();
        let most = MOST_MEBIBYTES << 20;
        match File::open(&self.path).and_then(|it| it.take(most as u64 + 1).read_to_end(&mut bytes))
        {
            Ok(len) if len > most => Err(format!(
                "{shown} is larger than {MOST_MEBIBYTES} MiB; delete the cases that you no longer need"
            )),
            Ok(_) => match file::check_version(&bytes) {
                Ok(()) => Ok(bytes),
                Err((line, problem)) => Err(format!("{shown}:{line}: {problem}")),
            },
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::Unsupported => {
                    Ok(bytes)
                }
                _ => Err(format!("{shown}: {error}")),
            },
        }
    }

    /// The file itself cannot hold the lock, as it is replaced, and one beside it would be litter.
    fn lock(&self) -> io::Result<File> {
        let name = format!("forall-{:08x}.lock", stable_hash(&self.shown));
        let lock = File::create(env::temp_dir().join(name))?;
        lock.lock()?;
        Ok(lock)
    }

    /// Readers see the old contents or the new, even if this process is killed.
    fn replace(&self, contents: &[u8]) -> io::Result<()> {
        let draft = self.path.with_extension(format!("{}.tmp", process::id()));
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let result = File::create(&draft)
            .and_then(|mut file| file.write_all(contents).and_then(|()| file.sync_all()))
            .and_then(|()| fs::rename(&draft, &self.path));
        result.inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// A name that every file system takes. One that had to change gets a hash, to stay distinct.
pub(crate) fn file_name(part: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let name: String = part.chars().map(plain).collect();
    let is_device = matches!(
        name.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if name == part && (1..=4 * LONGEST_NAME).contains(&name.len()) && !is_device {
        return name;
    }
    let start: String = name.chars().take(LONGEST_NAME).collect();
    format!("{start}-{:08x}", stable_hash(part))
}
