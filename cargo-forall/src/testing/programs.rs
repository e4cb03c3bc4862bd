//! The test programs of a finished build.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};

use super::cargo::{Cargo, Log, Version};
use super::doctests::Fate;
use super::runner_shim::Invocation;
use super::{doctests, runner_shim};
use crate::workspace::cargo_config::Config;
use crate::workspace::{project, scratch};

type Kept = BTreeMap<String, Invocation>;

pub struct Program {
    /// The root of its crate, or the file with the doctest, from the root of the workspace.
    pub file: String,
    pub harness: Harness,
}

/// How a program's tests are found and run.
pub enum Harness {
    Libtest(Invocation),
    /// The whole program is one test, with this name.
    Whole {
        name: String,
        invocation: Invocation,
        should_panic: bool,
    },
    /// A doctest that fails without being run.
    Broken {
        name: String,
        output: String,
    },
}

/// What the keeper has put in `folder`, as it would be without the variables that are our `own`.
pub fn kept(folder: &Path, config: &Config, own: &[(String, OsString)]) -> Result<Kept> {
    let mut kept = runner_shim::kept(folder)?;
    kept.values_mut().for_each(|it| it.runner.clone_from(&config.runner));
    for (name, _) in own {
        let users = env::var_os(name).map(|value| (OsString::from(name), value));
        for invocation in kept.values_mut() {
            invocation.variables.retain(|variable| variable.0 != **name);
            invocation.variables.extend(users.clone());
        }
    }
    Ok(kept)
}

/// Takes those that are no doctests out of `kept`. `root` is that of the workspace that was built.
pub fn compiled(log: &Log, kept: &mut Kept, root: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for artifact in log.artifacts.iter().filter(|artifact| artifact.profile.test) {
        let is_it =
            |it: &Invocation| artifact.executable.as_ref().is_some_and(|path| *path == it.program);
        let key = kept.iter().find(|(_, it)| is_it(it)).map(|(key, _)| key.clone());
        let Some(invocation) = key.and_then(|key| kept.remove(&key)) else { continue };
        let target = &artifact.target;
        let harness = match scratch::is_harnessed(artifact.manifest_path.as_std_path(), target)? {
            true => Harness::Libtest(invocation),
            false => Harness::Whole { name: target.name.clone(), invocation, should_panic: false },
        };
        let file = project::relative(target.src_path.as_std_path(), root);
        programs.push(Program { file, harness });
    }
    Ok(programs)
}

pub fn collect(log: &Log, cargo: &Cargo, version: Version) -> Result<Vec<Program>> {
    let mut kept = kept(&cargo.kept(version), &cargo.config, &cargo.own_variables(version)?)?;
    let mut programs = compiled(log, &mut kept, &cargo.scratch.root)?;
    let mut fates = doctests::fates(&log.lines);
    // The keeper's failures are ordinary ones. Cargo has these words for any other.
    let is_whole = !fates.is_empty() && !log.stderr.contains("test exited abnormally");
    ensure!(
        log.is_success() || is_whole,
        "the doctests do not build. `cargo test --doc` shows why\n\n{}",
        log.stderr.lines().filter(|it| it.starts_with("error")).collect::<Vec<_>>().join("\n")
    );
    // What is left when the named ones are gone should panic, and was kept in the same order.
    fates.sort_by_key(|(_, fate)| *fate == Fate::ShouldPanic);
    for (label, fate) in fates {
        let (file, name) = label.split_once(" - ").unwrap_or((&label, &label));
        let file = file.to_owned();
        let name = format!("doctest {}", name.trim());
        let should_panic = fate == Fate::ShouldPanic;
        let invocation = match fate {
            Fate::Kept(key) => kept.remove(&key),
            Fate::ShouldPanic => kept.pop_first().map(|(_, invocation)| invocation),
            // It may rest on a lint, which a woven build turns off.
            Fate::Accepted if version == Version::Woven => continue,
            Fate::Accepted => {
                let output = "it compiles, though it is marked `compile_fail`".to_owned();
                programs.push(Program { file, harness: Harness::Broken { name, output } });
                continue;
            }
            Fate::Broken(output) => {
                programs.push(Program { file, harness: Harness::Broken { name, output } });
                continue;
            }
        };
        let harness =
            invocation.map(|invocation| Harness::Whole { name, invocation, should_panic });
        programs.extend(harness.map(|harness| Program { file, harness }));
    }
    Ok(programs)
}
