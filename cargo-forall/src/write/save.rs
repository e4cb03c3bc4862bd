//! Formats the new code, and writes it and the manifest's changes to the user's files.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_metadata::Package;

use super::document::Document;
use super::manifest::{self, Change};
use crate::testing::cargo::Cargo;
use crate::util::{files, progress};
use crate::workspace::project::{self, folder_of};

/// `code` as rustfmt formats it with the package's settings, or as it is if rustfmt fails.
pub fn formatted(code: &str, package: &Package, cargo: &Cargo) -> String {
    let input = cargo.supervisor.folder().join("unformatted.rs");
    let format = || {
        files::update(&input, code)?;
        let mut rustfmt = Command::new(env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
        rustfmt.current_dir(folder_of(package)).args(["--edition", package.edition.as_str()]);
        let log = cargo.run(rustfmt.stdin(File::open(&input)?))?;
        ensure!(log.is_success(), "{}", log.errors());
        Ok(log.lines.join("\n"))
    };
    format().unwrap_or_else(|error| {
        eprintln!("warning: the new code is not formatted, as rustfmt has failed: {error:#}");
        code.to_owned()
    })
}

/// Writes `text` to the user's test file, and makes `changes` to the user's manifest.
pub fn save(package: &Package, document: &Document, text: &str, changes: &[Change]) -> Result<()> {
    ensure!(
        Document::read(folder_of(package))?.text == document.text,
        "{} was edited meanwhile, so nothing was written. Run this again",
        document.path.display()
    );
    let manifest = package.manifest_path.as_std_path();
    if !changes.is_empty() {
        replace(manifest, &manifest::changed(&files::read(manifest)?, changes)?)?;
    }
    for change in changes {
        progress::stage(
            "Added",
            &format!("{change} to {}", project::relative(manifest, &env::current_dir()?)),
        );
    }
    files::create_folder(&document.path.with_file_name(""))?;
    replace(&document.path, text)?;
    progress::wrote(&document.path);
    Ok(())
}

/// Replaces the text of a file of the user's, which keeps its permissions and any links to it.
fn replace(path: &Path, text: &str) -> Result<()> {
    let Ok(real) = path.canonicalize() else { return files::update(path, text) };
    let permissions = real.metadata()?.permissions();
    files::update(&real, text)?;
    Ok(fs::set_permissions(real, permissions)?)
}
