//! One build with all mutants in it. Those that the compiler refuses are taken out.

mod blame;
pub mod cargo;
mod doctests;
pub mod keeper;
mod programs;
mod weave;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Edition, Package};

pub use programs::{Harness, Program};

use crate::plan::{Plan, Source};
use crate::project::Project;
use crate::{files, progress, switch};
use blame::Weaving;
use cargo::{Cargo, Log};

pub struct Build {
    pub programs: Vec<Program>,
    pub hooks: Hooks,
}

#[derive(Default)]
pub struct Hooks {
    /// The hooks that did not compile, each with the compiler's message.
    pub refused: BTreeMap<usize, String>,
    /// The hooks that no `cfg` removed.
    pub compiled: HashSet<usize>,
}

pub fn build(project: &Project, plan: &Plan, cargo: &Cargo, tested: &[&Package]) -> Result<Build> {
    let _spinner = progress::spinner()?;
    cargo.scratch.link_switch(project)?;
    let old_roots = roots_of_2015(project);
    let write = |path: &PathBuf, text: &str| {
        let import = format!("\n#[allow(unused_extern_crates)] extern crate {};\n", switch::CRATE);
        let import = if old_roots.contains(path) { &import } else { "" };
        cargo.scratch.write(path, &format!("{text}{import}"))
    };
    old_roots.iter().try_for_each(|root| write(root, &files::read(root)?))?;
    let sources: Vec<&Source> =
        plan.sources.iter().filter(|source| plan.hooks(source).next().is_some()).collect();

    let (mut refused, mut round) = (BTreeMap::new(), 0);
    loop {
        let is_woven = |hook: usize| plan.wanted[hook] && !refused.contains_key(&hook);
        let woven: Vec<_> = sources.iter().map(|source| weave::weave(source, is_woven)).collect();
        woven.iter().try_for_each(|file| write(&file.source.path, &file.text))?;
        let log = cargo.keep_tests(tested)?;
        let weaving = Weaving::new(&woven, cargo.scratch);
        if log.is_built {
            let compiled = weaving.compiled(&log.diagnostics);
            let hooks = Hooks { refused, compiled };
            return Ok(Build { programs: programs::collect(&log, cargo)?, hooks });
        }
        let culprits = weaving.culprits(errors(&log), round);
        if culprits.is_empty() {
            sources.iter().try_for_each(|source| write(&source.path, &source.text))?;
            cargo.ensure_builds(tested)?;
            let errors: String = errors(&log).filter_map(|it| it.rendered.as_deref()).collect();
            bail!(
                "the code builds, but not with the mutants woven in. Leave out the file at fault \
                 with --exclude\n\n{errors}{}",
                log.stderr
            );
        }
        refused.extend(culprits);
        round += 1;
    }
}

fn errors(log: &Log) -> impl Iterator<Item = &Diagnostic> {
    log.diagnostics.iter().filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error)
}

/// In that edition, a crate has to declare what it links.
fn roots_of_2015(project: &Project) -> HashSet<PathBuf> {
    let targets = project.members().iter().flat_map(|member| &member.targets);
    let old = targets.filter(|target| target.edition == Edition::E2015);
    old.flat_map(|target| target.src_path.canonicalize()).collect()
}
