//! The command `write`, which writes properties for the public API of a library.
//!
//! 1. `api` reads the library from the compiler's expansion of it, and `samples` finds valid inputs.
//! 2. `prepare` gives the scratch copy what tests need, and `plan` drafts the tests and their helpers.
//! 3. `session` has the draft checked by the `compiler` and run in a `trial`, in the scratch copy. What
//!    they find goes into the `decisions`, from which the next draft is made.
//! 4. `save` adds the last draft to the user's `document` and `manifest`. Nothing of the user's changes
//!    before that.

mod api;
mod code;
pub mod compiler;
mod decisions;
mod defined;
mod dependencies;
mod document;
mod filter;
mod ledger;
mod manifest;
mod plan;
mod prepare;
mod samples;
mod save;
mod session;
mod summary;
#[cfg(test)]
mod tests;
mod trial;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Edition, Package};

use crate::cli::{Packages, Tests, Write};
use crate::discover;
use crate::testing::cargo::Cargo;
use crate::testing::process::Supervisor;
use crate::testing::sandbox::Sandbox;
use crate::util::text::shell_word;
use crate::util::{files, progress, terminal};
use crate::workspace::project::{Project, folder_of};
use crate::workspace::scratch::Scratch;
use api::{Api, Expansion};
use code::Purpose;
use document::{Document, TARGET};
use filter::Filter;
use manifest::{JSON, LIBRARY};
use plan::Inputs;
use samples::Samples;
use session::Session;
use summary::Summary;

/// Runs `cargo forall write`. The exit status is 0 even if a written property fails.
pub fn run(options: &Write) -> Result<ExitCode> {
    let packages = Packages { test: vec![TARGET.to_owned()], ..options.packages() };
    let project = Project::load(&packages)?;
    let libraries = Vec::from_iter(
        project.selected.iter().filter(|package| compiler::library(package).is_some()),
    );
    ensure!(
        !libraries.is_empty(),
        "`{}` has no library that a test can call. Move the code that you want tested to src/lib.rs, or \
         choose another package with --package",
        project.title()
    );
    let sandbox = trial_sandbox(options)?;
    let supervisor = Supervisor::start()?;
    let scratch = Scratch::create(&project, "write")?;
    let tests = Tests::default();
    let writer = Writer {
        project: &project,
        options,
        cargo: &Cargo::new(&packages, &tests, &scratch, &supervisor)?,
        filter: &Filter { only: &options.filter, skipped: &options.skip_item },
        sandbox: sandbox.as_ref(),
    };
    writer.write_all(&libraries).map_err(|error| scratch.blame_left_out_files(error))?;
    Ok(ExitCode::SUCCESS)
}

/// The sandbox of the trial, or `None` if there is to be no trial.
fn trial_sandbox(options: &Write) -> Result<Option<Sandbox>> {
    if options.no_run {
        return Ok(None);
    }
    let sandbox = Sandbox::new(&options.sandbox)?;
    if let Err(reason) = sandbox.ensure_enforced() {
        eprintln!(
            "warning: the properties are not tried, as {reason:#}. --no-sandbox tries them anyway"
        );
        return Ok(None);
    }
    Ok(Some(sandbox))
}

/// What the packages of one run share.
struct Writer<'a> {
    project: &'a Project,
    options: &'a Write,
    cargo: &'a Cargo<'a>,
    filter: &'a Filter<'a>,
    sandbox: Option<&'a Sandbox>,
}

impl Writer<'_> {
    fn write_all(&self, packages: &[&Package]) -> Result<()> {
        let apis = packages.iter().map(|package| self.read(package)).collect::<Result<Vec<_>>>()?;
        self.filter.check(&Vec::from_iter(&apis))?;
        packages.iter().zip(&apis).try_for_each(|(package, api)| self.write(package, api))
    }

    fn read(&self, package: &Package) -> Result<Api> {
        progress::stage("Reading", &format!("the API of {}", package.name));
        let _spinner = progress::spinner()?;
        let library = compiler::library(package).context("the package has no library")?;
        api::read(&Expansion {
            name: library.name.replace('-', "_"),
            edition: library.edition,
            text: compiler::expand(package, self.cargo)?,
            effectful_dependencies: dependencies::effectful(package, self.cargo)?,
        })
    }

    fn write(&self, package: &Package, api: &Api) -> Result<()> {
        let mut document = Document::read(folder_of(package))?;
        document.externs = externs(package, api);
        let mut changes = prepare::add_test_target(self.project, package, self.cargo, &document)?;
        let has_serde = uses_serde(api) && prepare::add_serde(package, self.cargo, &mut changes)?;
        let target = self.project.target();
        let samples = &discover::on_a_deep_stack(|| {
            Samples::find(folder_of(package), &document.path, target)
        })?;
        let Document { ledger, defined, .. } = &document;
        let inputs = Inputs { api, samples, filter: self.filter, ledger, defined, has_serde };
        progress::stage("Checking", "which properties compile");
        let session = Session {
            package,
            cargo: self.cargo,
            document: &document,
            inputs,
            decisions: Default::default(),
        };
        let settled = session.settle(self.sandbox)?;

        let items = document.additions(&settled.draft);
        let addition =
            code::render(&document.addition(api, &items, &settled.decisions), Purpose::User).text;
        changes.retain(|change| change.is_needed_by(&addition));
        if items.is_empty() {
            progress::stage(
                "Unchanged",
                &format!("{}, as there is no new property to write", package.name),
            );
        } else {
            let text = document.with(&save::formatted(&addition, package, self.cargo), api, &items);
            save::save(package, &document, &text, &changes)?;
        }
        let summary = Summary::new(api, self.filter, &document, &settled);
        let list = self.project.home().join(format!("write/{}.tsv", package.name));
        files::update(&list, &summary.list())?;
        progress::wrote(&list);
        terminal::print(&summary.text(&self.flags(package)))
    }

    /// The flags with which another command builds `package` as this one has, each after a space.
    fn flags(&self, package: &Package) -> String {
        let Write { features, all_features, no_default_features, manifest_path, .. } = self.options;
        let mut words = Vec::new();
        words.extend(
            manifest_path
                .iter()
                .flat_map(|path| ["--manifest-path".to_owned(), path.display().to_string()]),
        );
        if self.project.members().len() > 1 {
            words.extend(["-p".to_owned(), package.name.to_string()]);
        }
        words.extend(
            features.iter().flat_map(|features| ["--features".to_owned(), features.clone()]),
        );
        words.extend(all_features.then(|| "--all-features".to_owned()));
        words.extend(no_default_features.then(|| "--no-default-features".to_owned()));
        words.iter().map(|word| format!(" {}", shell_word(word))).collect()
    }
}

/// Whether a public type of `api` implements `Deserialize`.
fn uses_serde(api: &Api) -> bool {
    let mut impls = api.impls.iter().filter(|found| found.bound.name.last() == "Deserialize");
    impls.any(|found| {
        api.definition_of(&found.owner).is_some_and(|definition| definition.path.is_some())
    })
}

/// The `extern crate` lines that a test of `package` needs, in edition 2015 or for a renamed library.
fn externs(package: &Package, api: &Api) -> Vec<String> {
    let rename =
        manifest::dependency(package, LIBRARY).and_then(|dependency| dependency.rename.as_ref());
    let renamed = rename.map(|name| format!("{} as proptest_core", name.replace('-', "_")));
    let mut crates = match package.edition {
        Edition::E2015 => vec![api.name.clone(), renamed.unwrap_or("proptest_core".to_owned())],
        _ => Vec::from_iter(renamed),
    };
    crates.extend((package.edition == Edition::E2015 && uses_serde(api)).then(|| JSON.to_owned()));
    crates.iter().map(|name| format!("extern crate {name};")).collect()
}
