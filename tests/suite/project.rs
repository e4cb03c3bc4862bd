//! Creates small crates that depend on the library, so that tests can run the real `cargo` on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::assert_contains;

/// The profile of every crate, so that all of them share one build of the library.
pub const PROFILE: &str = "[profile.dev]\ndebug = 'line-tables-only'\npackage.'*'.debug = false\n";

/// A crate in a temporary folder.
pub struct Project {
    pub root: PathBuf,
}

/// The standard output and standard error of a command, joined, and whether it succeeded.
pub struct Output {
    pub text: String,
    pub succeeded: bool,
}

impl Project {
    /// Creates a crate in a folder called `name`. Its test target, `it`, is a copy of the file
    /// `fixture` in `tests/fixtures/`.
    pub fn new(name: &str, fixture: &str) -> Self {
        let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let project = Self { root };
        project.clear();
        let library = tests.join("../proptest-core");
        let manifest = format!(
            "[workspace]\n[package]\nname = {name:?}\nedition = \"2021\"\n\
             {PROFILE}[dev-dependencies]\nproptest-core = {{ default-features = false, path = {library:?} }}\n"
        );
        project.write("Cargo.toml", &manifest);
        project.write("Cargo.lock", &fs::read_to_string(tests.join("../Cargo.lock")).unwrap());
        project.write(
            "tests/it.rs",
            &fs::read_to_string(tests.join("fixtures").join(fixture)).unwrap(),
        );
        project
    }

    /// Turns on the library's default features.
    #[cfg(feature = "regex")]
    pub fn with_defaults(self) -> Self {
        self.write(
            "Cargo.toml",
            &self.read("Cargo.toml").replace("default-features = false, ", ""),
        );
        self
    }

    /// Removes what an earlier run left. The manifest and the tests stay, so that cargo need not
    /// rebuild them.
    fn clear(&self) {
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            if !["Cargo.toml", "tests"].iter().any(|kept| entry.file_name() == *kept) {
                fs::remove_dir_all(entry.path())
                    .or_else(|_| fs::remove_file(entry.path()))
                    .unwrap();
            }
        }
    }

    /// Writes a file of the crate. A file that already has this text is left alone, so that cargo
    /// does not rebuild.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Returns a command that runs in the crate's folder, without the forall, nextest and `RUST_*`
    /// variables of this test run.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::vars_os().map(|(name, _)| name);
        for name in inherited.filter(|name| {
            ["FORALL_", "NEXTEST", "RUST_"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
        }) {
            command.env_remove(name);
        }
        command
            .current_dir(&self.root)
            .env_remove("__FORALL_COPY")
            .env_remove("CI")
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("target"))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TERM_COLOR", "never")
            // Under `cargo forall mutate`, warnings about the library would quote its messages.
            .env("RUSTFLAGS", "--cap-lints=allow");
        command
    }

    /// Runs `cargo test` with `arguments` for libtest, and `variables` set.
    pub fn test(&self, arguments: &str, variables: &[(&str, &str)]) -> Output {
        let mut cargo = self.command(env!("CARGO"));
        cargo.args(["test", "--test", "it", "--"]).args(arguments.split_whitespace());
        Output::of(cargo.envs(variables.iter().copied()))
    }

    pub fn nextest(&self, arguments: &str, variables: &[(&str, &str)]) -> Output {
        let mut cargo = self.command(env!("CARGO"));
        cargo.args(["nextest", "run", "--no-output-indent"]).args(arguments.split_whitespace());
        Output::of(cargo.envs(variables.iter().copied()))
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            text: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
            succeeded: output.status.success(),
        }
    }

    #[track_caller]
    pub fn passes_with(&self, part: &str) -> &Self {
        assert!(self.succeeded, "{}", self.text);
        assert_contains(&self.text, part);
        self
    }

    #[track_caller]
    pub fn fails_with(&self, part: &str) -> &Self {
        assert!(!self.succeeded, "{}", self.text);
        assert_contains(&self.text, part);
        self
    }

    /// Returns the rest of the line after the first occurrence of `part`. Panics if there is none.
    #[track_caller]
    pub fn after(&self, part: &str) -> &str {
        assert_contains(&self.text, part);
        self.text.split_once(part).unwrap().1.lines().next().unwrap_or_default()
    }

    pub fn count(&self, part: &str) -> usize {
        self.text.matches(part).count()
    }
}
