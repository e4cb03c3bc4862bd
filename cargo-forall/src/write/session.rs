//! Drafts, compiles and tries one package's test file in the scratch copy, until nothing more has to be removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;

use super::code::{self, Purpose, Rendered};
use super::compiler::{self, Check, Complaint};
use super::decisions::{Decisions, Refusal};
use super::document::Document;
use super::plan::{self, Draft, Inputs, Item};
use super::trial::{self, Outcome};
use crate::cli::Packages;
use crate::testing::cargo::Cargo;
use crate::testing::sandbox::Sandbox;
use crate::util::text::count;
use crate::util::{files, progress, verbose};

/// Each round of the compiler takes something out, so this many are needed only if something is amiss.
const MAX_ROUNDS: usize = 50;
/// The tests are tried at most this many times.
const MAX_TRIALS: usize = 5;

/// The work on one package.
pub struct Session<'a> {
    pub package: &'a Package,
    pub cargo: &'a Cargo<'a>,
    pub document: &'a Document,
    pub inputs: Inputs<'a>,
    pub decisions: Decisions,
}

/// A draft that compiles, and how its new tests went.
pub struct Settled {
    pub draft: Draft,
    pub decisions: Decisions,
    /// The outcome of each new test, by name. `None` if there was no trial.
    pub outcomes: Option<BTreeMap<String, Outcome>>,
}

impl Session<'_> {
    /// Settles the file. Without a `sandbox`, no test is run.
    pub fn settle(mut self, sandbox: Option<&Sandbox>) -> Result<Settled> {
        let (mut draft, features) = self.compiling_draft()?;
        let mut outcomes = BTreeMap::new();
        let mut repeated = BTreeSet::new();
        for (number, sandbox) in (1..=MAX_TRIALS).zip(sandbox.into_iter().cycle()) {
            let items = self.document.additions(&draft);
            let tests = || items.iter().filter(|item| item.is_test());
            let is_due = |name: &&str| !outcomes.contains_key(*name) || repeated.contains(*name);
            let due = BTreeSet::from_iter(tests().map(|test| test.name.as_str()).filter(is_due));
            if due.is_empty() {
                break;
            }
            progress::stage("Trying", &count(due.len(), "test"));
            self.put(&items, Purpose::Trial)?;
            outcomes.extend(trial::run(self.package, self.cargo, sandbox, &due)?);
            // Nothing is learnt from the last trial, so that its outcomes are those of the written file.
            if number == MAX_TRIALS {
                break;
            }
            repeated.clear();
            let asserting = BTreeSet::from_iter(self.decisions.asserting.keys().copied());
            let known_guards = self.decisions.guards.len();
            for test in tests().filter(|test| due.contains(test.name.as_str())) {
                if outcomes.get(&test.name).is_some_and(|outcome| {
                    outcome.update_decisions(test, self.inputs.api, &asserting, &mut self.decisions)
                }) {
                    repeated.insert(test.name.clone());
                }
            }
            if !repeated.is_empty() || self.decisions.guards.len() > known_guards {
                (draft, _) = self.compiling_draft()?;
            }
        }
        self.gate_by_features(&draft, features)?;
        Ok(Settled { draft, decisions: self.decisions, outcomes: sandbox.map(|_| outcomes) })
    }

    /// The first draft of which the compiler has nothing to say, and the features that it was built with.
    fn compiling_draft(&mut self) -> Result<(Draft, BTreeSet<String>)> {
        for _ in 0..MAX_ROUNDS {
            let draft = plan::draft(self.inputs, &self.decisions);
            let items = self.document.additions(&draft);
            if items.is_empty() {
                return Ok((draft, BTreeSet::new()));
            }
            let Check { complaints, failure, features } = self.check(self.cargo, &items)?;
            // The users of a helper that is wrong as a whole have errors that are not their own.
            let is_in_helper = |complaint: &Complaint| {
                items.iter().any(|item| item.name == complaint.item && !item.is_test())
            };
            let has_broken_helper = complaints
                .iter()
                .any(|own| is_in_helper(own) && own.part == own.item && own.lint.is_none());
            let mut has_changed = false;
            let mut allowed = self.decisions.allowed.clone();
            for complaint in
                complaints.iter().filter(|complaint| !has_broken_helper || is_in_helper(complaint))
            {
                let Complaint { part, item, lint, message } = complaint;
                verbose::note("Compiler", || format!("{part}: {message}"));
                let is_allowed = |lint| {
                    self.decisions.allowed.get(item).is_some_and(|lints| lints.contains(lint))
                };
                match lint.as_ref().filter(|lint| !is_allowed(*lint)) {
                    Some(lint) => {
                        has_changed |= allowed.entry(item.clone()).or_default().insert(lint.clone())
                    }
                    None => {
                        let key = if self.decisions.refused.contains_key(part) && !has_changed {
                            item
                        } else {
                            part
                        };
                        has_changed |= self
                            .decisions
                            .refused
                            .insert(key.clone(), Refusal::Compiler(message.clone()))
                            .is_none();
                    }
                }
            }
            self.decisions.allowed = allowed;
            match failure {
                _ if has_changed => {}
                None => return Ok((draft, features)),
                Some(errors) => bail!(
                    "the tests of `{}` do not build, so nothing was written\n\n{errors}",
                    self.package.name
                ),
            }
        }
        bail!(
            "the compiler still refuses the written file after {MAX_ROUNDS} rounds. --verbose shows why"
        )
    }

    /// Puts a `cfg` on each new item that needs some of the `features` that are on, so that the file also
    /// compiles with the default features, and with none.
    fn gate_by_features(&mut self, draft: &Draft, mut features: BTreeSet<String>) -> Result<()> {
        let items = self.document.additions(draft);
        let asked = self.cargo.options;
        let has_more = asked.all_features || !asked.features.is_empty();
        for no_default_features in [false, true] {
            if features.is_empty()
                || !no_default_features && (!has_more || asked.no_default_features)
            {
                continue;
            }
            let options = Packages {
                features: Vec::new(),
                all_features: false,
                no_default_features,
                ..asked.clone()
            };
            let cargo =
                Cargo::new(&options, self.cargo.tests, self.cargo.scratch, self.cargo.supervisor)?;
            let mut remaining = features.clone();
            for _ in 0..MAX_ROUNDS {
                let check = self.check(&cargo, &items)?;
                remaining = check.features;
                let mut missing = &features - &remaining;
                if missing.len() > 1 {
                    missing.remove("default");
                }
                if !self.gate(&items, &check.complaints, &missing) {
                    break;
                }
            }
            features = remaining;
        }
        Ok(())
    }

    /// Makes each item with an error, and each that uses one, depend on the `missing` features. Returns
    /// whether that has changed anything.
    fn gate(
        &mut self,
        items: &[&Item],
        complaints: &[Complaint],
        missing: &BTreeSet<String>,
    ) -> bool {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            complaints.iter().partition(|complaint| complaint.lint.is_none());
        let broken = BTreeSet::from_iter(errors.iter().map(|error| error.item.clone()));
        let is_gated = |item: &Item| {
            !plan::reachable(items, |root| root.name == item.name).is_disjoint(&broken)
        };
        let still_used = plan::reachable(items, |item| {
            item.is_test() && !is_gated(item) && !self.decisions.features.contains_key(&item.name)
        });
        let mut has_changed = false;
        for item in
            items.iter().filter(|item| !broken.is_empty() && !still_used.contains(&item.name))
        {
            // A helper that only gated tests use is gated too, or it would be unused.
            if is_gated(item)
                || !item.is_test() && !self.decisions.features.contains_key(&item.name)
            {
                let gate = self.decisions.features.entry(item.name.clone()).or_default();
                has_changed |= !missing.is_subset(gate);
                gate.extend(missing.iter().cloned());
            }
        }
        for Complaint { item, lint, .. } in warnings.into_iter().filter(|_| broken.is_empty()) {
            has_changed |= self
                .decisions
                .allowed
                .entry(item.clone())
                .or_default()
                .insert(lint.clone().unwrap_or_default());
        }
        has_changed
    }

    fn check(&self, cargo: &Cargo, items: &[&Item]) -> Result<Check> {
        let _spinner = progress::spinner()?;
        compiler::check(self.package, cargo, &self.put(items, Purpose::User)?)
    }

    /// Writes the file, with `items` added, to the scratch copy.
    fn put(&self, items: &[&Item], purpose: Purpose) -> Result<Rendered> {
        let Inputs { api, .. } = self.inputs;
        let addition = self.document.addition(api, items, &self.decisions);
        let mut file = code::render(&self.document.with(&addition, api, items), purpose);
        if purpose == Purpose::Trial {
            file.text += &format!("\n{}", code::TRIAL_MODULE);
        }
        put_in_copy(self.cargo, self.document, &file.text)?;
        Ok(file)
    }
}

/// Makes the scratch copy of the test file hold `text`, and creates it if need be.
pub fn put_in_copy(cargo: &Cargo, document: &Document, text: &str) -> Result<()> {
    let copy = cargo.scratch.copy_of(&document.path);
    let folder = copy.with_file_name("");
    files::create_folder(&folder)?;
    ensure!(
        fs::canonicalize(&folder)?.starts_with(cargo.scratch.copies()),
        "{} is a link that leads out of the workspace. Make it a folder",
        document.path.with_file_name("").display()
    );
    files::update(&copy, text)
}
