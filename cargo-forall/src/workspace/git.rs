//! Runs git.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// What it prints for `words`, which are split at spaces, and then `values`.
pub fn git(folder: &Path, words: &str, values: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    git.current_dir(folder).args(words.split(' ')).args(values);
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
