//! The test file: what it holds already, and its text once new items are added.
//!
//! The user's text is never parsed and printed again. New items are put between it and the ledger at
//! its end, and only those are formatted.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::api::Api;
use super::code;
use super::decisions::Decisions;
use super::defined::Defined;
use super::ledger::Ledger;
use super::plan::{self, Declaration, Draft, Item};

/// The name of the test target, and of its file in `tests/`.
pub const TARGET: &str = "forall_properties";
/// The key under which the imports allow lints.
const IMPORTS: &str = "use";
const PRELUDE: &str = "use proptest_core::prelude::*;";

/// A package's test file, which may not exist yet.
pub struct Document {
    pub path: PathBuf,
    /// The file's text. It is empty if there is no file.
    pub text: String,
    pub ledger: Ledger,
    pub defined: Defined,
    /// The `extern crate` lines that new items need.
    pub externs: Vec<String>,
}

impl Document {
    /// Reads the test file of the package in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(format!("tests/{TARGET}.rs"));
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let (_, ledger, _) = Ledger::split(&text);
        Ok(Self { path, defined: Defined::in_file(&text), text, ledger, externs: Vec::new() })
    }

    /// Whether the file has the item `name`, or has had it.
    pub fn knows(&self, name: &str) -> bool {
        self.ledger.has(name) || self.defined.contains(name)
    }

    /// The tests of `draft` that the file has never had, and the helpers that they lack.
    pub fn additions<'d>(&self, draft: &'d Draft) -> Vec<&'d Item> {
        let mut absent =
            Vec::from_iter(draft.items.iter().filter(|item| !self.defined.contains(&item.name)));
        let needed =
            plan::reachable(&absent, |item| item.is_test() && !self.ledger.has(&item.name));
        absent.retain(|item| needed.contains(&item.name));
        absent
    }

    /// The marked code that adds `items` to the file.
    pub fn addition(&self, api: &Api, items: &[&Item], decisions: &Decisions) -> String {
        let mut code = String::new();
        if self.text.trim().is_empty() {
            code += &format!(
                "//! Properties of `{}`, from `cargo forall write`.\n//!\n\
                 //! This file is yours to edit. Running the command again only adds properties for new items.\n\n",
                api.name
            );
        }
        let uses_json = items.iter().any(|item| item.code().contains("serde_json::"));
        let is_missing =
            |line: &&str| !self.text.contains(*line) && (uses_json || !line.contains("serde_json"));
        let prelude = (!self.text.contains("prelude::*") || !self.text.contains("proptest_core::"))
            .then_some(PRELUDE);
        for line in self.externs.iter().map(String::as_str).filter(is_missing).chain(prelude) {
            code += &code::part(IMPORTS, &format!("{}{line}\n", attributes(IMPORTS, decisions)));
        }
        for section in items.chunk_by(|a, b| a.kind.title() == b.kind.title()) {
            code += &format!("\n// ---- {} ----\n", section[0].kind.title());
            for item in section {
                let define = |Declaration { comment, code }: &Declaration| {
                    let comment =
                        if comment.is_empty() { String::new() } else { format!("/// {comment}\n") };
                    format!("\n{comment}{}{}\n", attributes(&item.name, decisions), indented(code))
                };
                code += &code::part(
                    &item.name,
                    &String::from_iter(item.declarations.iter().map(define)),
                );
            }
        }
        code
    }

    /// The whole file, with `addition` before its ledger, and with `items` added to the ledger.
    pub fn with(&self, addition: &str, api: &Api, items: &[&Item]) -> String {
        let (before, mut ledger, after) = Ledger::split(&self.text);
        for item in items {
            ledger.add(
                &item.name,
                item.members.iter().map(|&index| api.functions[index].name.as_str()),
            );
        }
        let gap = if before.is_empty() || before.ends_with("\n\n") || before.ends_with("\n\r\n") {
            ""
        } else if before.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let mut added = format!("{gap}{}\n\n{ledger}", addition.trim());
        if self.text.contains("\r\n") {
            added = added.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        format!("{before}{added}{after}")
    }
}

/// The attributes that the compiler has shown the item `name` to need.
fn attributes(name: &str, decisions: &Decisions) -> String {
    let features = decisions.features.get(name).into_iter().flatten();
    let features = Vec::from_iter(features.map(|feature| format!("feature = {feature:?}")));
    let mut attributes = match &features[..] {
        [] => String::new(),
        [only] => format!("#[cfg({only})]\n"),
        _ => format!("#[cfg(all({}))]\n", features.join(", ")),
    };
    if let Some(lints) = decisions.allowed.get(name) {
        attributes +=
            &format!("#[allow({})]\n", Vec::from_iter(lints.iter().map(String::as_str)).join(", "));
    }
    attributes
}

/// `code` indented by the brackets that end and start its lines. Rustfmt may be missing, and it leaves
/// a statement with a long literal as it is.
fn indented(code: &str) -> String {
    let mut depth = 0_usize;
    let mut lines = Vec::new();
    for line in code.lines().map(str::trim_start) {
        let plain = code::render(line, code::Purpose::User).text;
        depth = depth.saturating_sub(plain.starts_with(['}', ']']).into());
        let indent = if plain.is_empty() { 0 } else { depth + usize::from(plain.starts_with('.')) };
        lines.push("    ".repeat(indent) + line);
        depth += usize::from(plain.ends_with(['{', '[']));
    }
    lines.join("\n")
}
