//! The tests, optimised and instrumented, in a target folder of their own.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use forall_protocol::variables::internal;

use super::{instrument, sensor};
use crate::cli::role::Role;
use crate::cli::{Fuzz, Packages};
use crate::testing::cargo::Log;
use crate::testing::process::{Limits, Supervisor};
use crate::testing::programs::Program;
use crate::testing::{cargo, programs};
use crate::util::hash::hash;
use crate::util::{files, progress};
use crate::workspace::cargo_config::Config;
use crate::workspace::project::{LIBRARIES, Project};

const PROFILE: [&str; 5] = [
    "opt-level=3",
    "debug-assertions=true",
    "overflow-checks=true",
    "lto=false",
    "codegen-units=16",
];
/// Cargo does not see the flags of a wrapper. It does see this, and so keeps both builds of a package.
/// A crate of several units would also be optimised once more, after its counters are in.
const MARK: &str = "codegen-units=1";

pub struct Instrumented<'a> {
    pub programs: Vec<Program>,
    /// The packages whose lines are counted.
    pub subjects: Vec<&'a Package>,
    _lock: File,
}

pub fn build<'a>(
    project: &'a Project,
    options: &Fuzz,
    supervisor: &Supervisor,
) -> Result<Instrumented<'a>> {
    let selected = Vec::from_iter(&project.selected);
    let cargo =
        |subcommand| cargo::command(subcommand, project.root(), &selected, &options.packages);
    let built = cargo::packages(cargo("tree"), supervisor)?;
    let subjects = subjects(project, &built);
    let counted = Vec::from_iter(subjects.iter().map(|it| it.name.as_str()));
    let mut guides = counted.clone();
    for name in &options.instrument {
        let found = built.iter().find(|it| it.replace('_', "-") == name.trim().replace('_', "-"));
        let found = found.with_context(|| {
            format!(
                "--instrument names `{name}`, on which these tests do not depend. See `cargo tree`"
            )
        })?;
        ensure!(
            !is_ours(found),
            "--instrument names `{name}`, which runs the search and cannot guide it"
        );
        guides.push(found);
    }

    let config = Config::load(supervisor.folder())?;
    let home = project.home().join("fuzz");
    let lock = files::lock(&home)?;
    let mut test = cargo("test");
    cargo::build_tests_in(&mut test, &home, &options.packages);
    let more =
        Vec::from_iter(config.wrapper.clone().map(|it| (internal::WRAPPER.into(), it.into())));
    let recipe =
        Recipe { test, root: project.root(), options: &options.packages, guides, counted, more };
    Ok(Instrumented { programs: recipe.build(&home, &config, supervisor)?, subjects, _lock: lock })
}

fn is_ours(name: &str) -> bool {
    LIBRARIES.as_flattened().contains(&name)
}

/// The members that guide a search, of those that are `built`.
pub fn subjects<'a>(project: &'a Project, built: &BTreeSet<String>) -> Vec<&'a Package> {
    project.members().iter().filter(|it| built.contains(&*it.name) && !is_ours(&it.name)).collect()
}

pub struct Recipe<'a> {
    /// `cargo test` on the workspace at `root`.
    pub test: Command,
    pub root: &'a Path,
    pub options: &'a Packages,
    /// The packages that guide the search, and those whose lines are counted.
    pub guides: Vec<&'a str>,
    pub counted: Vec<&'a str>,
    /// Variables for the build alone.
    pub more: Vec<(String, OsString)>,
}

impl Recipe<'_> {
    pub fn build(
        self,
        home: &Path,
        config: &Config,
        supervisor: &Supervisor,
    ) -> Result<Vec<Program>> {
        let Self { mut test, root, options, guides, counted, more } = self;
        let folder = fresh_folder(home, config)?;
        let kept = supervisor.folder().join("kept");
        sensor::install(&folder.join("sensor"), &config.rustc, &config.triple)?;
        files::empty_folder(&kept)?;
        let mut own = cargo::install_helpers(&folder.join("bin"), config, &kept)?;
        own.extend(more);
        own.extend([
            (
                "RUSTC_WRAPPER".into(),
                folder.join("bin").join(Role::InstrumentingWrapper.name()).into(),
            ),
            (instrument::SENSOR.into(), folder.join("sensor").into()),
            (instrument::GUIDES.into(), guides.join(" ").into()),
            (instrument::COUNTED.into(), counted.join(" ").into()),
        ]);

        let profile = options.profile();
        cargo::build_in(&mut test, &folder.join("build"));
        test.args(options.has_all_targets().then_some("--tests")).envs(own.clone());
        test.args(["--message-format=json-render-diagnostics", "--target", &config.triple]);
        test.args(PROFILE.map(|setting| format!("--config=profile.{profile}.{setting}")));
        test.args(
            guides.iter().map(|name| format!("--config=profile.{profile}.package.{name:?}.{MARK}")),
        );
        progress::stage("Building", "the tests, optimised and instrumented");
        let _spinner = progress::spinner()?;
        let log = Log::of(&mut test, supervisor, Limits::default())?;
        ensure!(log.is_success(), "the code does not build\n\n{}", log.errors());
        programs::executables(&log, &mut programs::read_captured(&kept, config, &own)?, root)
    }
}

/// One in `home` that is named for all else that cargo does not see. Any other is deleted.
fn fresh_folder(home: &Path, config: &Config) -> Result<PathBuf> {
    let rustc = config.toolchain()?;
    let unseen =
        (rustc, &config.triple, sensor::SOURCES, instrument::FLAGS, env!("CARGO_PKG_VERSION"));
    let folder = home.join(format!("{:016x}", hash(unseen)));
    for other in fs::read_dir(home)?.flatten().map(|it| it.path()).filter(|it| *it != folder) {
        let _ = fs::remove_dir_all(other);
    }
    Ok(folder)
}
