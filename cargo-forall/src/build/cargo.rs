//! `cargo test` on the scratch copy.
//!
//! It runs in the user's own folder, so it finds the same configuration and toolchain as theirs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use anyhow::{Context, Result, ensure};
use cargo_config2::{Config, Flags};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::{Artifact, Message, Package};

use super::keeper;
use crate::cli::Packages;
use crate::process::{Ending, Supervisor};
use crate::scratch::Scratch;
use crate::{files, switch};

pub struct Cargo<'a> {
    pub scratch: &'a Scratch,
    pub supervisor: &'a Supervisor,
    options: &'a Packages,
    config: Config,
}

/// What one run of cargo said.
#[derive(Default)]
pub struct Log {
    pub is_built: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub artifacts: Vec<Artifact>,
    /// The output of the tests.
    pub lines: Vec<String>,
    pub stderr: String,
    pub is_success: bool,
}

impl<'a> Cargo<'a> {
    pub fn new(
        options: &'a Packages,
        scratch: &'a Scratch,
        supervisor: &'a Supervisor,
    ) -> Result<Self> {
        let config = Config::load().context("cannot read cargo's configuration")?;
        Ok(Self { scratch, supervisor, options, config })
    }

    pub fn test(&self, packages: &[&Package]) -> Command {
        let Packages { features, all_features, no_default_features, offline, .. } = self.options;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["test", "--no-fail-fast", "--color=never", "--profile", self.profile()]);
        cargo.arg("--manifest-path").arg(self.scratch.root.join("Cargo.toml"));
        cargo.args(packages.iter().map(|it| format!("--package={}@{}", it.name, it.version)));
        cargo.args(features.iter().map(|features| format!("--features={features}")));
        cargo.args(all_features.then_some("--all-features"));
        cargo.args(no_default_features.then_some("--no-default-features"));
        cargo.args(self.options.tests.then_some("--tests"));
        cargo.args(self.options.lib.then_some("--lib"));
        cargo.args(self.options.test.iter().map(|name| format!("--test={name}")));
        cargo.args(offline.then_some("--offline"));
        cargo.arg(format!("--config=profile.{}.debug=false", self.profile()));
        cargo.env("CARGO_TARGET_DIR", self.scratch.target());
        cargo.env("CARGO_BUILD_BUILD_DIR", self.scratch.target());
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TERM_QUIET", "false");
        cargo.env_remove("RUST_TEST_NOCAPTURE");
        // So that the library reads its constants from the originals, which hold no mutants.
        cargo.env("__FORALL_COPY", self.scratch.copy_of(Path::new("/")));
        for (name, variable) in &self.config.env {
            let path = Path::new(&variable.value);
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

    /// Where the keeper puts what it is given.
    pub fn kept(&self) -> PathBuf {
        self.supervisor.folder().join("kept")
    }

    /// Builds woven tests, and has cargo and rustdoc hand each to the keeper instead of running it.
    pub fn keep_tests(&self, packages: &[&Package]) -> Result<Log> {
        files::empty_folder(&self.kept())?;
        let mut cargo = self.woven(packages)?;
        self.run(cargo.arg("--message-format=json-diagnostic-short"))
    }

    /// Fails with the compiler's own words.
    pub fn ensure_builds(&self, packages: &[&Package]) -> Result<()> {
        let log = self.run(self.woven(packages)?.args(["--no-run", "--quiet"]))?;
        let way_out = match packages {
            [_] => "",
            _ => ". To leave out the tests of a package, name the others with --test-package",
        };
        let errors = log.errors();
        ensure!(
            log.is_success,
            "the code does not build, even with no mutant{way_out}\n\n{errors}"
        );
        Ok(())
    }

    fn woven(&self, packages: &[&Package]) -> Result<Command> {
        let mut cargo = self.test(packages);
        for setting in ["opt-level=3", "debug-assertions=false", "overflow-checks=false"] {
            let (profile, package) = (self.profile(), switch::PACKAGE);
            cargo.arg(format!("--config=profile.{profile}.package.{package}.{setting}"));
        }
        cargo.envs(self.weaving_variables()?);
        Ok(cargo)
    }

    /// The variables that only our own build is to see, and no test.
    pub fn weaving_variables(&self) -> Result<Vec<(String, OsString)>> {
        let target = &self.config.build_target_for_config(None::<&str>)?[0];
        let with = |flags: Option<Flags>, more: &[&str]| {
            let mut flags = flags.unwrap_or_default();
            more.iter().for_each(|flag| flags.push(*flag));
            flags.encode().map(OsString::from)
        };
        let rustc = ["--cap-lints=allow", "--force-warn=deprecated"];
        let rustdoc = ["--cap-lints=allow", "-Cstrip=debuginfo"];
        // Cargo splits a runner at spaces, so ours is found by its name.
        let program = env::current_exe()?;
        let path = env::var_os("PATH").unwrap_or_default();
        let folder = self.supervisor.folder().join("bin");
        files::empty_folder(&folder)?;
        std::os::unix::fs::symlink(program, folder.join(keeper::NAME))?;
        let triple = target.triple().to_uppercase().replace(['-', '.'], "_");
        Ok(vec![
            ("CARGO_ENCODED_RUSTFLAGS".into(), with(self.config.rustflags(target)?, &rustc)?),
            (
                "CARGO_ENCODED_RUSTDOCFLAGS".into(),
                with(self.config.rustdocflags(target)?, &rustdoc)?,
            ),
            (format!("CARGO_TARGET_{triple}_RUNNER"), keeper::NAME.into()),
            ("PATH".into(), env::join_paths(iter::once(folder).chain(env::split_paths(&path)))?),
            (keeper::FOLDER.into(), self.kept().into()),
        ])
    }

    pub fn run(&self, cargo: &mut Command) -> Result<Log> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|it| self.supervisor.folder().join(it));
        cargo.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let ending = self.supervisor.run(cargo, None)?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let is_success = matches!(ending, Ending::Exited(status) if status.success());
        let mut log = Log { is_success, stderr: read(stderr)?, ..Log::default() };
        for message in Message::parse_stream(read(stdout)?.as_bytes()) {
            match message? {
                Message::CompilerMessage(it) => log.diagnostics.push(it.message),
                Message::CompilerArtifact(it) => log.artifacts.push(it),
                Message::BuildFinished(it) => log.is_built = it.success,
                Message::TextLine(line) => log.lines.push(line),
                _ => {}
            }
        }
        Ok(log)
    }
}

impl Log {
    /// Standard error, from the first error on.
    pub fn errors(&self) -> &str {
        let start =
            if self.stderr.starts_with("error") { None } else { self.stderr.find("\nerror") };
        self.stderr[start.unwrap_or(0)..].trim()
    }
}
