//! One run from its copy to its results, with what the record spares it.

use std::path::{Path, absolute};

use anyhow::Result;

use super::build::{Builder, features};
use super::cache::{Circumstances, Digests, Keys, Place, Record, Tree};
use super::plan::Plan;
use super::stages::Stages;
use crate::cli::{Mutate, Outputs, Tests};
use crate::report::results::Results;
use crate::testing::cargo::Cargo;
use crate::testing::process::Supervisor;
use crate::util::hash::hash;
use crate::util::progress;
use crate::workspace::project;
use crate::workspace::project::Project;
use crate::workspace::scratch::Scratch;

pub fn results(
    project: &Project,
    plan: &Plan,
    options: &Mutate,
    supervisor: &Supervisor,
) -> Result<Results> {
    let named = project.named(&options.test_package)?;
    let scratch = &Scratch::create(project, "mutate")?;
    let cargo = &Cargo::new(&options.packages, &options.tests, scratch, supervisor)?;
    let tested = if named.is_empty() { features::tested(project, cargo)? } else { named };
    let builder = &Builder { project, plan, cargo, tested };
    // This settles the versions of the dependencies, where no Cargo.lock has.
    cargo.run(cargo.command("tree", &builder.tested).arg("--depth=0"))?;

    let path = options.record.clone().unwrap_or_else(|| project.home().join("record"));
    let place = Place { path, is_ours: options.record.is_none() };
    let Outputs { output, accepted, .. } = &options.outputs;
    let outputs =
        [Some(&place.path), output.as_ref(), accepted.as_ref()].map(|it| absolute(it?).ok());
    let is_output = |path: &Path| {
        outputs.iter().flatten().any(|it| {
            path == it || path.parent() == Some(it) && crate::report::mutation::is_report(path)
        })
    };
    let tree = &Tree::read(project, scratch, is_output)?;
    let circumstances = Circumstances::of(builder, options, tree)?;
    let mut record =
        if options.fresh { Record::new(circumstances) } else { place.load(circumstances) };

    let Tests { only_test, skip_test, .. } = &options.tests;
    let choice =
        (&plan.wanted, &plan.mutators, plan.total, options.mutants.shard.map(|it| it.to_string()));
    let whole = hash((
        tree.print(|_| true),
        choice,
        only_test,
        skip_test,
        options.more_cases,
        options.mutants.no_rebuild,
        project.title(),
    ));
    if let Some((_, mut results)) =
        record.last.take().filter(|it| it.0 == whole && options.hunt.is_none())
    {
        progress::stage("Reusing", "the last run, as no file has changed");
        results.reused = results.mutants().filter(|it| it.1.status().is_graded()).count();
        return Ok(results);
    }

    let digests = &Digests::read(tree, plan)?;
    let keys = Keys::new(plan);
    let mut examination =
        Stages { builder, options, digests, keys, record: &mut record, place: Some(&place) };
    let names =
        Vec::from_iter(scratch.left_out.iter().map(|it| project::relative(it, project.root())))
            .join(", ");
    if !names.is_empty() {
        progress::stage(
            "Leaving",
            &format!("{names} out of the copy: it is large, git ignores it, and no code names it"),
        );
    }
    let findings = examination.run();
    if findings.is_err() && !names.is_empty() && !supervisor.is_interrupted() {
        progress::stage("Copying", &format!("{names} after all, as the code fails without it"));
        scratch.complete(project)?;
        // The record knows nothing of those files.
        let record = &mut Record::default();
        return Stages { record, place: None, ..examination }
            .run()
            .map(|it| it.into_results(project, plan, options));
    }
    let results = findings
        .map(|it| it.into_results(project, plan, options))
        .inspect_err(|_| place.save(&record))?;
    let is_settled = options.hunt.is_none()
        && !supervisor.is_interrupted()
        && results.tests.iter().all(|it| !it.is_flaky);
    record.last = is_settled.then(|| (whole, results.clone()));
    place.save(&record);
    Ok(results)
}
