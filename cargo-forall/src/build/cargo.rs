//! `cargo test` on the scratch copy.
//!
//! It runs in the user's own folder, so it finds the same configuration and toolchain as theirs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, CompilerMessage, Message, Package};

use super::config::Config;
use super::{keeper, wrapper};
use crate::cli::Packages;
use crate::process::{Ending, Limits, Supervisor};
use crate::scratch::Scratch;
use crate::{files, switch};

pub struct Cargo<'a> {
    pub scratch: &'a Scratch,
    pub supervisor: &'a Supervisor,
    options: &'a Packages,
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
        scratch: &'a Scratch,
        supervisor: &'a Supervisor,
    ) -> Result<Self> {
        let config = Config::load(&supervisor.folder().join("config"))
            .context("cannot read cargo's configuration")?;
        Ok(Self { scratch, supervisor, options, config })
    }

    /// With the options that choose packages and features.
    pub fn command(&self, subcommand: &str, packages: &[&Package]) -> Command {
        let Packages { features, all_features, no_default_features, offline, .. } = self.options;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args([subcommand, "--color=never"]).stdin(Stdio::null());
        cargo.arg("--manifest-path").arg(self.scratch.root.join("Cargo.toml"));
        cargo.args(packages.iter().map(|it| format!("--package={}@{}", it.name, it.version)));
        cargo.args(features.iter().map(|features| format!("--features={features}")));
        cargo.args(all_features.then_some("--all-features"));
        cargo.args(no_default_features.then_some("--no-default-features"));
        cargo.args(offline.then_some("--offline"));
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
        cargo.args(["--no-fail-fast", "--profile", self.profile()]);
        cargo.args(self.options.tests.then_some("--tests"));
        cargo.args(self.options.lib.then_some("--lib"));
        cargo.args(self.options.test.iter().map(|name| format!("--test={name}")));
        cargo.arg(format!("--config=profile.{}.debug=false", self.profile()));
        cargo.env("CARGO_TARGET_DIR", self.scratch.target());
        cargo.env("CARGO_BUILD_BUILD_DIR", self.scratch.target());
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TERM_QUIET", "false");
        cargo.env_remove("RUST_TEST_NOCAPTURE");
        // So that the library reads its constants from the originals, which hold no mutants.
        cargo.env("__FORALL_COPY", self.scratch.copy_of(Path::new("/")));
        for (name, value) in &self.config.variables {
            let path = Path::new(value);
            if path.is_absolute() && self.scratch.copy_of(path).starts_with(&self.scratch.root) {
                cargo.env(name, self.scratch.copy_of(path));
            }
        }
        cargo
    }

    fn profile(&self) -> &str {
        let usual = if self.options.release { "release" } else { "test" };
        self.options.profile.as_deref().unwrap_or(usual)
    }

    /// Whether the options leave it to cargo which targets are tested, doctests among them.
    pub fn tests_all_targets(&self) -> bool {
        !(self.options.tests || self.options.lib) && self.options.test.is_empty()
    }

    /// Where the keeper puts what it is given.
    pub fn kept(&self, version: Version) -> PathBuf {
        self.supervisor.folder().join(format!("{version:?}"))
    }

    /// Builds the tests, and has cargo and rustdoc hand each to the keeper instead of running it.
    pub fn keep_tests(&self, packages: &[&Package], version: Version) -> Result<Command> {
        files::empty_folder(&self.kept(version))?;
        let mut cargo = self.test(packages);
        if version == Version::Woven {
            for setting in ["opt-level=3", "debug-assertions=false", "overflow-checks=false"] {
                let (profile, package) = (self.profile(), switch::PACKAGE);
                cargo.arg(format!("--config=profile.{profile}.package.{package}.{setting}"));
            }
        }
        cargo.arg("--message-format=json-diagnostic-short").envs(self.own_variables(version)?);
        Ok(cargo)
    }

    /// The variables that only our own build is to see, and no test.
    pub fn own_variables(&self, version: Version) -> Result<Vec<(String, OsString)>> {
        // Cargo splits a runner at spaces, so ours is found by its name. It builds anew when the path
        // of a wrapper changes, so this folder stays.
        let folder = self.scratch.programs();
        files::empty_folder(&folder)?;
        for name in [keeper::NAME, wrapper::NAME] {
            symlink(env::current_exe()?, folder.join(name))?;
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(iter::once(folder.clone()).chain(env::split_paths(&path)))?;
        let triple = self.config.triple.to_uppercase().replace(['-', '.'], "_");
        let mut variables = vec![
            (format!("CARGO_TARGET_{triple}_RUNNER"), keeper::NAME.into()),
            ("PATH".into(), path),
            (keeper::FOLDER.into(), self.kept(version).into()),
        ];
        let mut rustdoc = self.config.rustdocflags.clone();
        rustdoc.push("-Cstrip=debuginfo");
        if version == Version::Woven {
            rustdoc.push("--cap-lints=allow");
            variables.push(("RUSTC_WORKSPACE_WRAPPER".into(), folder.join(wrapper::NAME).into()));
            let inner = self.config.workspace_wrapper.clone();
            variables.extend(inner.map(|it| (wrapper::INNER.into(), it.into())));
        } else {
            variables.push(("CARGO_INCREMENTAL".into(), "1".into()));
        }
        variables.push(("CARGO_ENCODED_RUSTDOCFLAGS".into(), rustdoc.encode()?.into()));
        Ok(variables)
    }

    pub fn run(&self, cargo: &mut Command) -> Result<Log> {
        self.run_within(cargo, Limits::default())
    }

    pub fn run_within(&self, cargo: &mut Command, limits: Limits) -> Result<Log> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|it| self.supervisor.folder().join(it));
        cargo.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let ending = self.supervisor.run(cargo, limits)?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let (mut is_built, mut messages, mut artifacts, mut lines) =
            (false, vec![], vec![], vec![]);
        for message in Message::parse_stream(read(stdout)?.as_bytes()) {
            match message? {
                Message::CompilerMessage(it) => messages.push(it),
                Message::CompilerArtifact(it) => artifacts.push(it),
                Message::BuildFinished(it) => is_built = it.success,
                Message::TextLine(line) => lines.push(line),
                _ => {}
            }
        }
        Ok(Log { ending, is_built, messages, artifacts, lines, stderr: read(stderr)? })
    }
}

impl Log {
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
