//! The tests of the workspace itself, optimised and instrumented, in a target folder of their own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;

use super::cargo::{self, Log};
use super::config::Config;
use super::{Program, instrument, programs, wrapper};
use crate::cli::Fuzz;
use crate::hash::hash;
use crate::process::{Limits, Supervisor};
use crate::project::{LIBRARIES, Project};
use crate::{files, progress, sensor};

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
    let is_ours = |name: &str| LIBRARIES.as_flattened().contains(&name);
    let is_subject = |it: &&Package| built.contains(&*it.name) && !is_ours(&it.name);
    let subjects = Vec::from_iter(project.members().iter().filter(is_subject));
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

    let config = Config::load(supervisor)?;
    let home = project.home().join("fuzz");
    let lock = files::lock(&home)?;
    let (folder, kept) = (fresh_folder(&home, &config)?, supervisor.folder().join("kept"));
    sensor::install(&folder.join("sensor"), &config.rustc, &config.triple)?;
    files::create_folder(&kept)?;
    let mut own = cargo::stand_ins(&folder.join("bin"), &config, &kept)?;
    own.extend([
        ("RUSTC_WRAPPER".into(), folder.join("bin").join(instrument::NAME).into()),
        (instrument::SENSOR.into(), folder.join("sensor").into()),
        (instrument::GUIDES.into(), guides.join(" ").into()),
        (instrument::COUNTED.into(), counted.join(" ").into()),
    ]);
    own.extend(config.wrapper.clone().map(|it| (wrapper::INNER.into(), it.into())));

    let (mut test, profile) = (cargo("test"), options.packages.profile());
    cargo::build_tests_in(&mut test, &folder.join("build"), &options.packages);
    test.args(options.packages.has_all_targets().then_some("--tests")).envs(own.clone());
    test.args(["--message-format=json-render-diagnostics", "--target", &config.triple]);
    test.args(PROFILE.map(|setting| format!("--config=profile.{profile}.{setting}")));
    test.args(
        guides.iter().map(|name| format!("--config=profile.{profile}.package.{name:?}.{MARK}")),
    );
    progress::stage("Building", "the tests, optimised and instrumented");
    let _spinner = progress::spinner()?;
    let log = Log::of(&mut test, supervisor, Limits::default())?;
    ensure!(log.is_success(), "the code does not build\n\n{}", log.errors());
    let programs =
        programs::compiled(&log, &mut programs::kept(&kept, &config, &own)?, project.root())?;
    Ok(Instrumented { programs, subjects, _lock: lock })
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
