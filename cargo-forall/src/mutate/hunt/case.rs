//! A case that the library has saved for us, on its way into `forall-regressions/`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::mutate::build::Builder;
use crate::testing::runner_shim::Invocation;
use crate::util::files;
use crate::workspace::project;

pub struct Case {
    /// From the folder of its package at first, and then in the copy.
    file: PathBuf,
    /// That of a file with this case alone.
    text: String,
}

impl Case {
    /// The one in `folder`, which is then emptied.
    pub fn take(folder: &Path) -> Result<Option<Self>> {
        let mut paths = WalkDir::new(folder).into_iter().flatten().map(|it| it.into_path());
        let read = |path: PathBuf| {
            anyhow::Ok(Self { file: path.strip_prefix(folder)?.into(), text: files::read(&path)? })
        };
        let case =
            paths.find(|it| it.extension().is_some_and(|it| it == "txt")).map(read).transpose()?;
        files::empty_folder(folder)?;
        Ok(case)
    }

    /// With the test that it belongs to. Cargo runs that in the folder of its package.
    pub fn of(self, test: &Invocation) -> Self {
        Self { file: test.folder.join(self.file), ..self }
    }

    /// It is not if a link leads from there to the user's own folder.
    pub fn is_in_copy(&self, builder: &Builder) -> bool {
        let folder = self.file.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        folder.is_some_and(|it| it.starts_with(builder.cargo.scratch.copies()))
    }

    /// Has it in the copy during `work`.
    pub fn while_saved<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let old = read(&self.file)?;
        // The copy may be a link to the original.
        let replace = |bytes: &[u8]| {
            let _ = fs::remove_file(&self.file);
            append(&self.file, bytes)
        };
        replace(&[&old[..], self.addition(&old).as_bytes()].concat())?;
        let result = work();
        if old.is_empty() {
            fs::remove_file(&self.file)?
        } else {
            replace(&old)?
        }
        result
    }

    /// Adds it to the user's own file, and gives the name of that.
    pub fn save(&self, Builder { project, cargo, .. }: &Builder) -> Result<String> {
        let path = cargo.scratch.original_of(&self.file)?;
        append(&path, self.addition(&read(&path)?).as_bytes())?;
        Ok(project::relative(&path, project.root()))
    }

    /// The lines that the file `old` lacks.
    fn addition(&self, old: &[u8]) -> String {
        let old = String::from_utf8_lossy(old);
        let meaning = |line: &str| line.split('#').next().unwrap_or_default().trim().to_owned();
        let known = Vec::from_iter(old.trim_start_matches('\u{feff}').lines().map(meaning));
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let is_new = |line: &&str| {
            old.is_empty() || !(meaning(line).is_empty() || known.contains(&meaning(line)))
        };
        let lines =
            String::from_iter(self.text.lines().filter(is_new).map(|it| [it, newline].concat()));
        let is_open = !(lines.is_empty() || old.is_empty() || old.ends_with('\n'));
        [if is_open { newline } else { "" }, &lines].concat()
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        other => other.with_context(|| format!("cannot read {}", path.display())),
    }
}

fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    files::create_folder(&path.with_file_name(""))?;
    let file = fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut it| it.write_all(bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[test]
fn a_file_gains_only_what_it_lacks_in_its_own_manner() {
    let case =
        Case { file: PathBuf::new(), text: "# Cases\nversion 1\ncase 1: 7  # n = 7\n".into() };
    assert_eq!(case.addition(b""), case.text);
    assert_eq!(
        case.addition("\u{feff}version 1\r\ncase 1: 3".as_bytes()),
        "\r\ncase 1: 7  # n = 7\r\n"
    );
    assert_eq!(case.addition(b"version 1\ncase 1: 7 # mine"), "");
    assert_eq!(case.addition(b"# None yet\n"), "version 1\ncase 1: 7  # n = 7\n");
}
