//! The copy once more, with only the survivors woven in, and instrumented for guided search.

use anyhow::Result;

use crate::cli::mutator::Mutator;
use crate::cli::role::Role;
use crate::discover::{Hook, HookKind};
use crate::fuzz::build;
use crate::fuzz::build::Recipe;
use crate::mutate::build::weave::weave;
use crate::mutate::build::{Builder, WovenHooks};
use crate::testing::cargo;
use crate::testing::programs::Program;
use crate::util::files;

/// The sites of these have values, which the descriptions of their mutants do not give away.
const TELLING: [Mutator; 9] = [
    Mutator::Boundary,
    Mutator::NegateCondition,
    Mutator::Arithmetic,
    Mutator::Bitwise,
    Mutator::Logical,
    Mutator::RemoveNot,
    Mutator::RemoveMinus,
    Mutator::NegateReturn,
    Mutator::SwapMethod,
];

impl Builder<'_> {
    /// `hooks` are those of the woven build, and the `quarry` is in order.
    pub fn hunted(&self, hooks: &WovenHooks, quarry: &[usize]) -> Result<Vec<Program>> {
        let cargo = self.cargo;
        let scratch = self.cargo.scratch;
        for source in self.plan.woven() {
            let is_wanted = |id: usize| match source.found.hooks[id - source.first].kind {
                HookKind::Line | HookKind::Entry | HookKind::ScopeMarker => false,
                HookKind::Mutant(_) => quarry.binary_search(&id).is_ok(),
                _ => hooks.woven.contains(&id),
            };
            let tells =
                |hook: &Hook| hook.mutation().is_some_and(|it| TELLING.contains(&it.mutator));
            scratch.write(&source.path, &weave(source, is_wanted, tells).text)?;
        }
        let built = cargo::packages(cargo.command("tree", &self.tested), cargo.supervisor)?;
        let guides = build::subjects(self.project, &built);
        let home = self.project.home().join("hunt/build");
        files::create_folder(&home)?;
        let recipe = Recipe {
            test: cargo.test(&self.tested),
            root: &scratch.root,
            options: cargo.options,
            guides: guides.iter().map(|it| it.name.as_str()).collect(),
            counted: Vec::new(),
            more: vec![(
                "RUSTC_WORKSPACE_WRAPPER".into(),
                scratch.programs().join(Role::SchemataWrapper.name()).into(),
            )],
        };
        recipe.build(&home, &cargo.config, cargo.supervisor)
    }
}
