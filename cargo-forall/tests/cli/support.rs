//! Helpers for the end-to-end tests: a [`Project`] to run the tool on, and a [`Run`] with what the
//! tool printed and wrote.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Project {
    pub root: PathBuf,
    pub target: PathBuf,
    pub folder: TempDir,
}

pub struct Run {
    /// Standard output, followed by standard error.
    pub text: String,
    pub code: Option<i32>,
    pub reports: TempDir,
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

impl Project {
    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("a project");
        Self { target: root.join("target"), root, folder }
    }

    /// A crate named `it`, whose `src/lib.rs` has the text `library`.
    pub fn new(library: &str) -> Self {
        let project = Self::empty();
        let manifest = "[package]\nname = 'it'\nedition = '2021'\n[lib]\ndoctest = false\n";
        project.write("Cargo.toml", manifest);
        project.write("src/lib.rs", library);
        project
    }

    /// A workspace whose members are each given by a name, extra lines of its manifest, and the
    /// text of its `src/lib.rs`.
    pub fn workspace(members: &[[&str; 3]]) -> Self {
        let project = Self::empty();
        let names = Vec::from_iter(members.iter().map(|[name, ..]| *name));
        project.write("Cargo.toml", format!("[workspace]\nresolver = '2'\nmembers = {names:?}"));
        for [name, more, library] in members {
            let package =
                format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'");
            project.write(format!("{name}/Cargo.toml"), format!("{package}\n{more}"));
            project.write(format!("{name}/src/lib.rs"), library);
        }
        project
    }

    pub fn copy_of(fixture: &str) -> Self {
        let project = Self::empty();
        tree(&fixtures().join(fixture)).iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// The fixture `intervals`, whose tests are properties. All tests share one target folder for
    /// it, so that the library is built once.
    pub fn intervals() -> Self {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("intervals");
        Self { root: fixtures().join("intervals"), target, ..Self::empty() }
    }

    /// A crate like that of [`Self::new`], whose tests can use the library and both compatibility
    /// layers. All such crates share a target folder.
    pub fn with_library(library: &str) -> Self {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("with-library");
        let project = Self { target, ..Self::new(library) };
        let ours = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let paths = ["proptest-core", "compat/facades/proptest", "compat/facades/quickcheck"];
        let [core, proptest, quickcheck] = paths.map(|path| ours.join(path));
        let more = format!(
            "[dev-dependencies]\nproptest-core.path = {core:?}\nproptest.path = {proptest:?}\nquickcheck.path = {quickcheck:?}\n"
        );
        // Only its version tells this crate from those of the other tests in the shared target
        // folder.
        let test = BuildHasherDefault::<DefaultHasher>::new().hash_one(thread::current().name());
        let version = format!("version = '0.0.{test}'\n[lib]");
        project.write("Cargo.toml", project.read("Cargo.toml").replace("[lib]", &version) + &more);
        project
    }

    /// Makes this project build in the target folder of the crates of [`Self::with_library`].
    pub fn sharing_target(self) -> Self {
        Self { target: Self::with_library("").target, ..self }
    }

    pub fn turn_doctests_on(&self) {
        self.write("Cargo.toml", self.read("Cargo.toml").replace("doctest = false", ""));
    }

    pub fn write(&self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a shell script with these `commands`, and returns its path. Another process writes
    /// it, since a child that this one forks meanwhile could keep it open and so unrunnable.
    pub fn script(&self, path: &str, commands: &str) -> PathBuf {
        let path = self.root.join(path);
        let mut write = self.command("sh", "-c");
        write.arg(r#"mkdir -p "${0%/*}" && printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#);
        Run::of(write.arg(&path).arg(commands)).exits(0);
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A command that runs in the project, without the variables of this test run that could affect
    /// it. `words` are its arguments, split at spaces.
    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in std::env::vars_os() {
            let prefixes = ["FORALL_", "GIT_", "RUST_", "RUSTFLAGS", "CARGO_ENCODED_"];
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.root).args(words.split_whitespace());
        command.env("CARGO_TARGET_DIR", &self.target).env("CARGO_NET_OFFLINE", "true");
        command
    }

    #[track_caller]
    pub fn git(&self, commands: &[&str]) {
        for words in commands {
            let words = format!("-c user.name=- -c user.email=- -c commit.gpgsign=false {words}");
            let output = self.command("git", &words).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
    }

    /// The command that starts the tool as cargo would, with these arguments.
    pub fn tool(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_cargo-forall"), &format!("forall {words}"))
    }

    /// Runs the tool to its end, with its reports going to a new temporary folder.
    pub fn run(&self, words: &str) -> Run {
        let reports = TempDir::new().unwrap();
        let (name, rest) = words.split_once(' ').unwrap_or((words, ""));
        let mut tool = self.tool(name);
        // The default cache file would not do, as some projects share a target folder.
        if name == "mutate" && !rest.contains("--record") {
            tool.arg("--record").arg(self.folder.path().join("record"));
        }
        let run = Run::of(tool.arg("--output").arg(reports.path()).args(rest.split_whitespace()));
        Run { reports, ..run }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Self { text, code: output.status.code(), reports: TempDir::new().unwrap() }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.text.contains(part), "no {part:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.reports.path().join(name)).expect(&self.text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.file("mutation.json")).unwrap()
    }

    #[track_caller]
    pub fn mutants(&self, file: &str) -> Vec<Value> {
        self.json()["files"][file]["mutants"].as_array().expect(file).clone()
    }

    /// The status and its reason, of the only mutant in `file` whose description contains `part`.
    #[track_caller]
    pub fn verdict(&self, file: &str, part: &str) -> String {
        let mut mutants = self.mutants(file);
        mutants.retain(|mutant| text(&mutant["description"]).contains(part));
        assert_eq!(mutants.len(), 1, "{part}: {mutants:#?}");
        format!("{}, {}", text(&mutants[0]["status"]), text(&mutants[0]["statusReason"]))
    }

    #[track_caller]
    pub fn finds(self, file: &str, part: &str, start: &str) -> Self {
        let verdict = self.verdict(file, part);
        assert!(verdict.starts_with(start), "{part}: {verdict}");
        self
    }
}

pub fn soon(holds: impl Fn() -> bool) -> bool {
    (0..15_000).any(|_| {
        sleep(Duration::from_millis(20));
        holds()
    })
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The contents of each file below `root`, by its relative path, except for those in a `target`
/// folder.
pub fn tree(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != "target");
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files
        .map(|path| (path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap()))
        .collect()
}
