//! Builds with no switched mutants: of the user's code, and of that with one real edit.

use std::collections::HashSet;

use anyhow::{Result, bail};
use cargo_metadata::CompilerMessage;

use super::Builder;
use super::blame::code;
use super::weave::{Woven, weave};
use crate::discover::Source;
use crate::mutate::plan::Site;
use crate::report::results::{Kill, Verdict};
use crate::testing::cargo::{Log, Version};
use crate::testing::outcome::FailureKind;
use crate::testing::process::{Ending, Limits};
use crate::testing::programs;
use crate::testing::programs::Program;

/// The error for a constant whose evaluation panics.
const EVALUATION: &str = "E0080";

#[derive(Clone, Copy, PartialEq)]
pub enum Targets {
    /// Unit and integration tests, which are quick to build.
    Tests,
    All,
}

pub enum Built {
    Programs(Vec<Program>),
    /// The build has settled it.
    Verdict(Verdict),
}

/// The copy, once it has been built as the user would build it.
pub struct Plain<'a> {
    builder: &'a Builder<'a>,
    /// The only hooks that are woven in. They tell a later run which functions a verdict rests on.
    pub entries: HashSet<usize>,
}

impl<'a> Plain<'a> {
    /// Lints are in force here. If one objects to the `entries`, it does without.
    pub fn build(
        builder: &'a Builder<'a>,
        entries: HashSet<usize>,
    ) -> Result<(Self, Vec<Program>)> {
        let plain = Self { builder, entries };
        let cargo = builder.cargo;
        builder.restore()?;
        if !plain.entries.is_empty() {
            cargo.scratch.link_switch(builder.project)?;
            builder
                .plan
                .woven()
                .try_for_each(|it| cargo.scratch.write(&it.path, &plain.woven(it).text))?;
        }
        let log = builder.cargo.run_keeping(
            &mut cargo.keep_tests(&builder.tested, Version::Original)?,
            Limits::default(),
        )?;
        if log.is_built {
            return Ok((plain, programs::collect(&log, cargo, Version::Original)?));
        }
        if !plain.entries.is_empty() {
            return Self::build(builder, HashSet::new());
        }
        builder.ensure_builds()?;
        bail!("cargo forall cannot build the tests. Try --no-rebuild\n\n{}", log.errors())
    }

    fn woven<'s>(&self, source: &'s Source) -> Woven<'s> {
        weave(source, |id| self.entries.contains(&id), |_| false)
    }

    /// Builds the original again, for the programs that `build` gave.
    pub fn refresh(&self, limits: Limits) -> Result<()> {
        let mut command = self.builder.cargo.keep_tests(&self.builder.tested, Version::Edited)?;
        let log = self.builder.cargo.run_within(command.arg("--no-run"), limits)?;
        match log.ending {
            Ending::OutOfTime => {
                bail!("a build with no mutant takes too long. Give a --build-timeout")
            }
            Ending::OutOfMemory => bail!("a build with no mutant needs more --memory"),
            Ending::Exited(_) if log.is_built => Ok(()),
            Ending::Exited(_) => {
                bail!("the code no longer builds, even with no mutant\n\n{}", log.errors())
            }
        }
    }

    /// In the order in which they are worth building. A test may run an example, which only all include.
    pub fn targets(&self) -> &'static [Targets] {
        let has_example =
            self.builder.tested.iter().flat_map(|it| &it.targets).any(|it| it.is_example());
        if self.builder.cargo.options.has_all_targets() && !has_example {
            &[Targets::Tests, Targets::All]
        } else {
            &[Targets::All]
        }
    }

    /// Does `work` while the copy has the edit of `site`.
    pub fn with_edit<T>(&self, site: Site, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let scratch = self.builder.cargo.scratch;
        let path = &site.source.path;
        let woven = self.woven(site.source);
        scratch.write(path, &woven.edited(site.mutation))?;
        let result = work();
        scratch.write(path, &woven.text)?;
        result
    }

    pub fn build_edited(&self, site: Site, targets: Targets, limits: Limits) -> Result<Built> {
        let mut command = self.builder.cargo.keep_tests(&self.builder.tested, Version::Edited)?;
        command.args((targets == Targets::Tests).then_some("--tests"));
        let log = self.builder.cargo.run_keeping(&mut command, limits)?;
        let (death, message) = match log.ending {
            Ending::OutOfTime => (FailureKind::OutOfTime, String::new()),
            Ending::OutOfMemory => (FailureKind::OutOfMemory, String::new()),
            Ending::Exited(_) if log.is_built => {
                return programs::collect(&log, self.builder.cargo, Version::Edited)
                    .map(Built::Programs);
            }
            Ending::Exited(_) => {
                match log.compiler_errors().find(|it| self.is_unviable(site, it)) {
                    Some(it) => {
                        return Ok(Built::Verdict(Verdict::Unviable(it.message.message.clone())));
                    }
                    None => (FailureKind::Failed, first_error(&log)),
                }
            }
        };
        Ok(Built::Verdict(Verdict::Killed(Kill::by_build(death, message))))
    }

    /// An error in the mutated crate means that the edit makes no sense. One in a crate that uses it, or
    /// in a constant that uses it, is a check that has caught the edit.
    fn is_unviable(&self, Site { id, source, .. }: Site, error: &CompilerMessage) -> bool {
        let scratch = self.builder.cargo.scratch;
        let function = &source.found.hooks[id - source.first].function;
        let is_own_value = error.message.spans.iter().any(|span| {
            span.is_primary
                && scratch.root.join(&span.file_name) == scratch.copy_of(&source.path)
                && function.contains(&self.woven(source).original(span.byte_start as usize))
        });
        error.target.src_path == scratch.copy_of(&source.root)
            && (code(&error.message) != EVALUATION || is_own_value)
    }
}

fn first_error(log: &Log) -> String {
    let compilers = log.compiler_errors().find_map(|it| it.message.rendered.as_deref());
    compilers.unwrap_or(log.errors()).lines().next().unwrap_or_default().to_owned()
}
