//! One build with all mutants in it. Hooks that the compiler refuses are taken out.

use std::collections::{HashMap, HashSet};
use std::process;

use anyhow::{Result, bail};

use super::blame::Weaving;
use super::weave::{Woven, weave};
use super::{Builder, Refusal, constants};
use crate::testing::cargo::{Log, Version};
use crate::testing::process::Limits;
use crate::testing::programs;
use crate::testing::programs::{Harness, Program};
use crate::testing::switch::{Reach, Setting, Trace};
use crate::util::progress;
use crate::workspace::scratch::Dates;

/// What the build tells of the hooks.
#[derive(Default)]
pub struct WovenHooks {
    pub woven: HashSet<usize>,
    pub refused: HashMap<usize, Refusal>,
    /// A `cfg` removes these.
    pub absent: HashSet<usize>,
    /// These ran in a procedural macro or a build script, where no mutant can be turned on.
    pub reached: HashMap<usize, Reach>,
}

impl Builder<'_> {
    /// What was `refused` before is left out from the start.
    pub fn build_schemata(
        &self,
        refused: HashMap<usize, Refusal>,
    ) -> Result<(Vec<Program>, WovenHooks)> {
        let _spinner = progress::spinner()?;
        let plan = self.plan;
        let scratch = self.cargo.scratch;
        scratch.link_switch(self.project)?;
        let mut hooks = WovenHooks { refused, ..WovenHooks::default() };
        let mut round = 0;
        let dates = scratch.dates(&Vec::from_iter(plan.woven().map(|source| &*source.path)))?;
        loop {
            let is_wanted = |hook: usize| plan.wanted[hook] && !hooks.refused.contains_key(&hook);
            let files: Vec<_> =
                plan.woven().map(|source| weave(source, is_wanted, |_| false)).collect();
            let log = self.traced(&files, &dates, &mut hooks.reached)?;
            let weaving = Weaving::new(&files, scratch);
            let mut unwoven = weaving.in_constants(&log);
            if log.is_built {
                let programs = programs::collect(&log, self.cargo, Version::Woven)?;
                for program in &programs {
                    if let Harness::Broken { output, .. } = &program.harness {
                        unwoven.extend(constants::in_doctest(&files, output));
                    }
                }
                if unwoven.is_empty() {
                    hooks.woven = files.iter().flat_map(Woven::hooks).map(|(id, _)| id).collect();
                    hooks.absent = weaving.absent(&log);
                    // What the build runs would not be seen if cargo skipped it.
                    if hooks.reached.is_empty() {
                        dates.keep()?;
                    }
                    return Ok((programs, hooks));
                }
            } else if unwoven.is_empty() {
                let culprits = weaving.culprits(&log, round);
                round += 1;
                if culprits.is_empty() {
                    unwoven = self.last_resort(&files, &log)?;
                }
                hooks.refused.extend(culprits);
            }
            hooks.refused.extend(unwoven.into_iter().map(|id| (id, Refusal::Unwoven)));
        }
    }

    /// Builds, and notes what the build itself runs.
    fn traced(
        &self,
        files: &[Woven],
        dates: &Dates,
        reached: &mut HashMap<usize, Reach>,
    ) -> Result<Log> {
        for Woven { source, text, .. } in files {
            // What a compiler cache has seen before, it would not run.
            let salt = self.cargo.config.wrapper.as_ref().map_or(0, |_| process::id());
            dates.write(&source.path, &format!("{text}\n// {salt}\n"))?;
        }
        let switch = self.cargo.supervisor.folder().join("switch");
        let mut command = self.cargo.capture_tests(&self.tested, Version::Woven)?;
        Setting::TRACING.apply(&mut command, &switch, self.plan.wanted.len())?;
        let log = self.cargo.run_capture(&mut command, Limits::default())?;
        for (hook, reach) in Trace::read(&switch)?.reached() {
            reached.entry(hook).and_modify(|it| *it = reach.max(*it)).or_insert(reach);
        }
        Ok(log)
    }

    /// For errors that point at no hook.
    fn last_resort(&self, files: &[Woven], log: &Log) -> Result<Vec<usize>> {
        self.ensure_builds()?;
        self.cargo.scratch.link_switch(self.project)?;
        let suspects = constants::far_reaching(files);
        if suspects.is_empty() {
            let errors: String =
                log.compiler_errors().filter_map(|it| it.message.rendered.as_deref()).collect();
            bail!(
                "your code builds, but cargo forall cannot weave its mutants into it. Leave out the \
                 file at fault with --exclude\n\n{errors}{}",
                log.stderr
            );
        }
        Ok(suspects)
    }
}
