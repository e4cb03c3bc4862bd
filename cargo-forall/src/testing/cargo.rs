//! `cargo test` on the scratch copy.
//!
//! It runs in the user's own folder, so it finds the same configuration and toolchain as theirs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, CompilerMessage, Message, Package};
use forall_protocol::variables::internal;

use super::process::{Ending, Limits, Supervisor};
use crate::cli::role::Role;
use crate::cli::{Packages, Tests};
use crate::util::files;
use crate::workspace::cargo_config::Config;
use crate::workspace::project::LIBRARIES;
use crate::workspace::scratch::Scratch;
use crate::workspace::switch_crate;

pub struct Cargo<'a> {
    pub scratch: &'a Scratch,
    pub supervisor: &'a Supervisor,
    pub options: &'a Packages,
    pub tests: &'a Tests,
    pub config: Config,
}

/// The state of the sources in a build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Woven,
    Original,
    /// With one mutant in them.
    Edited,
}

/// What one run of cargo said.
pub struct Log {
    pub ending: Ending,
    pub is_built: bool,
    pub messages: Vec<CompilerMessage>,
    pub artifacts: Vec<Artifact>,
    /// The output of the tests.
    pub lines: Vec<String>,
    pub stderr: String,
}

impl<'a> Cargo<'a> {
    pub fn new(
        options: &'a Packages,
        tests: &'a Tests,
        scratch: &'a Scratch,
        supervisor: &'a Supervisor,
    ) -> Result<Self> {
        let config = Config::load(supervisor.folder())?;
        Ok(Self { scratch, supervisor, options, tests, config })
    }

    /// With the options that choose packages and features.
    pub fn command(&self, subcommand: &str, packages: &[&Package]) -> Command {
        let mut cargo = command(subcommand, &self.scratch.root, packages, self.options);
        for (key, path) in &self.config.patches {
            let copy = path.canonicalize().map(|it| self.scratch.copy_of(&it)).ok();
            let copy = copy.filter(|it| it.join("Cargo.toml").exists());
            cargo.args(copy.map(|it| {
                format!("--config={key}={}", toml::Value::from(it.display().to_string()))
            }));
        }
        cargo
    }

    pub fn test(&self, packages: &[&Package]) -> Command {
        let mut cargo = self.command("test", packages);
        build_tests_in(&mut cargo, &self.scratch.target(), self.options);
        cargo.env_remove("RUST_TEST_NOCAPTURE");
        // So that the library reads its constants from the originals, which hold no mutants.
        cargo.env(internal::COPY, self.scratch.copy_of(Path::new("/")));
        for (name, value) in &self.config.variables {
            let path = Path::new(value);
            if path.is_absolute() && self.scratch.copy_of(path).starts_with(&self.scratch.root) {
                cargo.env(name, self.scratch.copy_of(path));
            }
        }
        cargo
    }

    /// Where the keeper puts what it is given.
    pub fn kept(&self, version: Version) -> PathBuf {
        self.supervisor.folder().join(format!("{version:?}"))
    }

    /// Builds the tests, and has cargo and rustdoc hand each to the keeper instead of running it.
    pub fn capture_tests(&self, packages: &[&Package], version: Version) -> Result<Command> {
        files::empty_folder(&self.kept(version))?;
        let mut cargo = self.test(packages);
        for setting in ["opt-level=3", "debug-assertions=false", "overflow-checks=false"] {
            let profile = self.options.profile();
            let package = switch_crate::PACKAGE;
            cargo.arg(format!("--config=profile.{profile}.package.{package}.{setting}"));
        }
        cargo.arg("--message-format=json-diagnostic-short").envs(self.own_variables(version)?);
        Ok(cargo)
    }

    /// The variables that only our own build is to see, and no test.
    pub fn own_variables(&self, version: Version) -> Result<Vec<(String, OsString)>> {
        let folder = self.scratch.programs();
        let mut variables = install_helpers(&folder, &self.config, &self.kept(version))?;
        let mut rustdoc = self.config.rustdocflags.clone();
        rustdoc.push("-Cstrip=debuginfo");
        if version == Version::Woven {
            rustdoc.push("--cap-lints=allow");
            variables.push((
                "RUSTC_WORKSPACE_WRAPPER".into(),
                folder.join(Role::SchemataWrapper.name()).into(),
            ));
            let inner = self.config.workspace_wrapper.clone();
            variables.extend(inner.map(|it| (internal::WRAPPER.into(), it.into())));
        } else {
            variables.push(("CARGO_INCREMENTAL".into(), "1".into()));
        }
        variables.push(("CARGO_ENCODED_RUSTDOCFLAGS".into(), rustdoc.encode()?.into()));
        Ok(variables)
    }

    pub fn run(&self, cargo: &mut Command) -> Result<Log> {
        self.run_within(cargo, Limits::default())
    }

    /// For a command of `capture_tests`. Rustdoc chooses its tests by the arguments, which it splits at spaces.
    pub fn run_capture(&self, cargo: &mut Command, limits: Limits) -> Result<Log> {
        let words = self.tests.skip_test.iter().filter(|it| *it != "-" && !it.contains(' '));
        cargo.arg("--").args(self.tests.arguments()).args(words.map(|it| format!("--skip={it}")));
        self.run_within(cargo, limits)
    }

    /// Fails with the compiler's own words, after the `advice`.
    pub fn ensure_builds(&self, packages: &[&Package], advice: &str) -> Result<()> {
        let log = self.run(self.test(packages).args(["--no-run", "--quiet"]))?;
        ensure!(log.is_success(), "the code does not build{advice}\n\n{}", log.errors());
        Ok(())
    }

    pub fn run_within(&self, cargo: &mut Command, limits: Limits) -> Result<Log> {
        Log::of(cargo, self.supervisor, limits)
    }
}

/// Cargo on the workspace at `root`, with the options that choose packages and features.
pub fn command(
    subcommand: &str,
    root: &Path,
    packages: &[&Package],
    options: &Packages,
) -> Command {
    let Packages { features, all_features, no_default_features, offline, .. } = options;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([subcommand, "--color=never"]).stdin(Stdio::null());
    cargo.arg("--manifest-path").arg(root.join("Cargo.toml"));
    cargo.args(packages.iter().map(|it| format!("--package={}@{}", it.name, it.version)));
    cargo.args(features.iter().map(|features| format!("--features={features}")));
    cargo.args(all_features.then_some("--all-features"));
    cargo.args(no_default_features.then_some("--no-default-features"));
    cargo.args(offline.then_some("--offline"));
    cargo
}

/// The names of the packages that `cargo tree` finds, of which one must run properties.
pub fn packages(mut tree: Command, supervisor: &Supervisor) -> Result<BTreeSet<String>> {
    let log = Log::of(tree.arg("--prefix=none"), supervisor, Limits::default())?;
    ensure!(log.is_success(), "cargo cannot resolve the dependencies\n\n{}", log.errors());
    let names = log.lines.iter().filter_map(|line| Some(line.split_once(' ')?.0.to_owned()));
    let names = BTreeSet::from_iter(names);
    ensure!(
        LIBRARIES.iter().any(|[package, _]| names.contains(*package)),
        "there are no properties: no package here depends on proptest-core. If you have patched \
         proptest or quickcheck, the patch has not taken effect"
    );
    Ok(names)
}

/// Gives `cargo test` the targets and the profile of the options, and a target folder of ours.
pub fn build_tests_in(cargo: &mut Command, folder: &Path, options: &Packages) {
    cargo.args(["--no-fail-fast", "--profile", options.profile()]);
    cargo.args(options.tests.then_some("--tests"));
    cargo.args(options.lib.then_some("--lib"));
    cargo.args(options.test.iter().map(|name| format!("--test={name}")));
    cargo.arg(format!("--config=profile.{}.debug=false", options.profile()));
    cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TERM_QUIET", "false");
    build_in(cargo, folder);
}

pub fn build_in(cargo: &mut Command, folder: &Path) {
    cargo.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
}

/// Fills `folder` with this program under the names of its roles. Gives the variables with which cargo
/// hands each test to the keeper, who puts it in `kept`.
///
/// Cargo splits a runner at spaces, so ours is found by its name. It builds anew when the path of a
/// wrapper changes, so the folder is to be the same in each run.
pub fn install_helpers(
    folder: &Path,
    config: &Config,
    kept: &Path,
) -> Result<Vec<(String, OsString)>> {
    files::empty_folder(folder)?;
    for role in Role::STARTED_BY_CARGO {
        symlink(env::current_exe()?, folder.join(role.name()))?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(folder.to_owned()).chain(env::split_paths(&path)))?;
    let triple = config.triple.to_uppercase().replace(['-', '.'], "_");
    Ok(vec![
        (format!("CARGO_TARGET_{triple}_RUNNER"), Role::RunnerShim.name().into()),
        ("PATH".into(), path),
        (internal::KEEP.into(), kept.into()),
    ])
}

impl Log {
    pub fn of(cargo: &mut Command, supervisor: &Supervisor, limits: Limits) -> Result<Self> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|it| supervisor.folder().join(it));
        cargo.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let ending = supervisor.run(cargo, limits)?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let mut is_built = false;
        let mut messages = vec![];
        let mut artifacts = vec![];
        let mut lines = vec![];
        for message in Message::parse_stream(read(stdout)?.as_bytes()) {
            match message? {
                Message::CompilerMessage(it) => messages.push(it),
                Message::CompilerArtifact(it) => artifacts.push(it),
                Message::BuildFinished(it) => is_built = it.success,
                Message::TextLine(line) => lines.push(line),
                _ => {}
            }
        }
        Ok(Self { ending, is_built, messages, artifacts, lines, stderr: read(stderr)? })
    }

    pub fn is_success(&self) -> bool {
        self.ending.is_success()
    }

    pub fn compiler_errors(&self) -> impl Iterator<Item = &CompilerMessage> {
        self.messages.iter().filter(|it| it.message.level == DiagnosticLevel::Error)
    }

    /// Standard error, from the first error on.
    pub fn errors(&self) -> &str {
        let start =
            if self.stderr.starts_with("error") { None } else { self.stderr.find("\nerror") };
        self.stderr[start.unwrap_or(0)..].trim()
    }
}
