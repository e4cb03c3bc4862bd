//! Copies of published crates, and the commands that run in them. All copies share one target folder,
//! so that forall is built once.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use toml::Table;

use crate::Result;

/// The variable that names the `cargo-forall` to measure. Without it, this repository's is built.
const TOOL_VARIABLE: &str = "TOOL";

/// A fresh copy of a published crate.
pub struct Copy {
    pub name: String,
    pub root: PathBuf,
    tool: PathBuf,
}

/// Whether a copy can build the crate's own tests.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnTests {
    Kept,
    /// The dev-dependencies and test targets are left out of the manifest, which saves building them.
    /// The files stay, as a source of samples.
    Removed,
}

/// The folder that holds the copies, their builds, and what the tool printed.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/published")
}

/// The program to measure.
pub fn tool() -> Result<PathBuf> {
    if let Some(tool) = env::var_os(TOOL_VARIABLE) {
        return Ok(tool.into());
    }
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    output(
        Command::new("cargo")
            .args(["build", "-p", "cargo-forall", "--target-dir", "target"])
            .current_dir(&repository),
    )?;
    Ok(repository.join("target/debug/cargo-forall"))
}

impl Copy {
    /// Fetches the crate `id`, which is `name@version`, and copies it.
    pub fn of(id: &str, own_tests: OwnTests, tool: &Path) -> Result<Self> {
        let (name, version) = id.split_once('@').ok_or("a crate is given as name@version")?;
        let root = folder().join(name);
        if root.exists() {
            fs::remove_dir_all(&root)?;
        }
        let source = fetch(name, version)?;
        output(Command::new("cp").arg("-R").args([&source, &root]))?;
        for name in ["Cargo.lock", "rust-toolchain", "rust-toolchain.toml"] {
            let _ = fs::remove_file(root.join(name));
        }
        let mut manifest: Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
        let mut removed =
            vec![("bench", "autobenches"), ("example", "autoexamples"), ("bin", "autobins")];
        if own_tests == OwnTests::Removed {
            removed.push(("test", "autotests"));
            manifest.remove("dev-dependencies");
        }
        for (targets, discovery) in removed {
            manifest.remove(targets);
            let package =
                manifest["package"].as_table_mut().ok_or("the manifest has no package")?;
            package.insert(discovery.to_owned(), false.into());
        }
        adapt_old_crate(&root, &mut manifest)?;
        // A profile of the crate's own would have forall built once more.
        manifest.remove("profile");
        manifest.insert("workspace".to_owned(), Table::new().into());
        fs::write(root.join("Cargo.toml"), manifest.to_string())?;
        Ok(Self { name: name.to_owned(), root, tool: tool.to_owned() })
    }

    /// The command `cargo forall`, with `words` as its arguments.
    pub fn forall(&self, words: &str) -> Command {
        let mut command = Command::new(&self.tool);
        command.args(words.split_whitespace()).current_dir(&self.root);
        command.env("CARGO_TARGET_DIR", folder().join("target")).env("RUST_BACKTRACE", "0");
        command
    }

    /// Runs `cargo forall`, keeps what it printed in `<crate>.<command>.log`, and returns that. It is an
    /// error if the command could not do its work.
    pub fn run(&self, words: &str) -> Result<String> {
        let output = self.forall(words).output()?;
        let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let log = self.log(words.split(' ').next().unwrap_or_default());
        fs::write(&log, &text)?;
        if output.status.success() {
            Ok(text)
        } else {
            Err(format!("see {}", log.display()).into())
        }
    }

    /// The file for what `command` prints.
    pub fn log(&self, command: &str) -> PathBuf {
        folder().join(format!("{}.{command}.log", self.name))
    }

    /// The text of a file that the tool has written under `target/forall`.
    pub fn report(&self, path: &str) -> Result<String> {
        Ok(fs::read_to_string(folder().join("target/forall").join(path))?)
    }
}

/// Lets an old crate build as a workspace's member, in which its lints are not capped and its optional
/// dependencies are resolved. Only `afl` has been yanked. No line of the sources moves.
fn adapt_old_crate(root: &Path, manifest: &mut Table) -> Result {
    let library = root.join("src/lib.rs");
    if let Ok(text) = fs::read_to_string(&library) {
        fs::write(library, text.replace("#![deny(", "#![warn("))?;
    }
    let lints = toml::toml!(rust.semicolon_in_expressions_from_macros = "allow");
    manifest.entry("lints").or_insert(lints.into());
    for key in ["dependencies", "features"] {
        if let Some(entries) = manifest.get_mut(key).and_then(toml::Value::as_table_mut) {
            entries.retain(|name, value| {
                !name.starts_with("afl") && !value.to_string().contains("\"afl")
            });
        }
    }
    Ok(())
}

/// Has cargo fetch a crate, and returns the folder of its sources.
fn fetch(name: &str, version: &str) -> Result<PathBuf> {
    let fetcher = folder().join("fetchers").join(name);
    fs::create_dir_all(&fetcher)?;
    let package =
        "[workspace]\n[package]\nname = 'fetcher'\nedition = '2024'\n[lib]\npath = 'lib.rs'";
    fs::write(
        fetcher.join("Cargo.toml"),
        format!("{package}\n[dependencies]\n{name} = '={version}'"),
    )?;
    let metadata = output(
        Command::new("cargo").args(["metadata", "--format-version=1"]).current_dir(fetcher),
    )?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == name && package["version"] == version);
    let manifest = package
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("cargo has not fetched the crate")?;
    Ok(Path::new(manifest).with_file_name(""))
}

/// Runs `command`, and returns its standard output. If it fails, the error is its standard error.
fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
