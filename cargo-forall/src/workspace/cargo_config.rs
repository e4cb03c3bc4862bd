//! The user's configuration of cargo, as far as we have to follow or change it.
//!
//! `cargo_config2` knows neither `include` nor `[patch]`, so it is given one file with all merged.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_config2::{Flags, ResolveOptions, Walk};
use toml::{Table, Value};

use crate::util::files;

/// The keys whose values may be paths from the folder that holds `.cargo`. `*` is any name.
const PATHS: [&[&str]; 5] = [
    &["build", "rustc"],
    &["build", "rustc-wrapper"],
    &["build", "rustc-workspace-wrapper"],
    &["build", "target"],
    &["target", "*", "runner"],
];

pub struct Config {
    /// Its tables that bear on what is built and how it runs.
    pub text: String,
    pub triple: String,
    /// The program and the arguments that come before each test's own.
    pub runner: Vec<OsString>,
    pub rustc: PathBuf,
    pub wrapper: Option<PathBuf>,
    pub workspace_wrapper: Option<PathBuf>,
    pub rustdocflags: Flags,
    pub variables: Vec<(String, OsString)>,
    /// The key of each patch that is given by its path, and that path.
    pub patches: Vec<(String, PathBuf)>,
}

impl Config {
    pub fn load(temporary: &Path) -> Result<Self> {
        Self::read(&temporary.join("config")).context("cannot read cargo's configuration")
    }

    /// What the compiler says of its version.
    pub fn toolchain(&self) -> Result<Vec<u8>> {
        let output = Command::new(&self.rustc).arg("-vV").output();
        Ok(output.with_context(|| format!("cannot run {}", self.rustc.display()))?.stdout)
    }

    /// `folder` is a temporary one.
    fn read(folder: &Path) -> Result<Self> {
        let mut merged = Table::new();
        for file in Vec::from_iter(Walk::new(&env::current_dir()?)).iter().rev() {
            add(file, &mut merged)?;
        }
        files::create_folder(&folder.join(".cargo"))?;
        files::update(&folder.join(".cargo/config.toml"), &merged.to_string())?;
        let options = ResolveOptions::default().cargo_home(None);
        let config = cargo_config2::Config::load_with_options(folder, options)?;
        let target = &config.build_target_for_config(None::<&str>)?[0];
        let runner = config.runner(target)?.into_iter();

        let mut patches = Vec::new();
        for (registry, list) in merged.get("patch").and_then(Value::as_table).into_iter().flatten()
        {
            for (name, patch) in list.as_table().into_iter().flatten() {
                let path = patch.get("path").and_then(Value::as_str).map(PathBuf::from);
                patches.extend(path.map(|it| (format!("patch.{registry:?}.{name:?}.path"), it)));
            }
        }
        merged.retain(|key, _| ["build", "env", "patch", "profile", "target"].contains(&key));
        Ok(Self {
            text: merged.to_string(),
            triple: target.triple().to_owned(),
            runner: runner.flat_map(|it| [vec![it.path.into()], it.args].concat()).collect(),
            rustdocflags: config.rustdocflags(target)?.unwrap_or_default(),
            rustc: config.build.rustc.unwrap_or("rustc".into()),
            wrapper: config.build.rustc_wrapper,
            workspace_wrapper: config.build.rustc_workspace_wrapper,
            variables: config.env.into_iter().map(|(name, it)| (name, it.value)).collect(),
            patches,
        })
    }
}

/// What a file says overrides what it includes, and that what came before. Cargo has read it already,
/// so a file that is missing is optional, and none includes itself.
fn add(file: &Path, merged: &mut Table) -> Result<()> {
    let text = files::read(file)?;
    let mut table: Table =
        text.parse().with_context(|| format!("cannot parse {}", file.display()))?;
    for include in table.remove("include").iter().filter_map(Value::as_array).flatten() {
        let path =
            include.get("path").unwrap_or(include).as_str().map(|it| file.with_file_name(it));
        path.filter(|it| it.exists()).map(|it| add(&it, merged)).transpose()?;
    }
    let base = file.ancestors().nth(2).unwrap_or(file);
    let anchor = |path: &mut Value| {
        if let Value::String(path) = path {
            *path = base.join(&path).display().to_string();
        }
    };
    let mut table = Value::Table(table);
    each(&mut table, &["patch", "*", "*", "path"], &anchor);
    each(&mut table, &["env", "*"], &|variable| {
        if variable.get("relative").and_then(Value::as_bool) == Some(true) {
            each(variable, &["value"], &anchor);
        }
    });
    for keys in PATHS {
        each(&mut table, keys, &|value| {
            let first = if value.is_array() { value.get_mut(0) } else { Some(value) };
            let is_path = |it: &str| it.split(' ').next().is_some_and(|it| it.contains('/'));
            first.into_iter().filter(|it| it.as_str().is_some_and(is_path)).for_each(anchor);
        });
    }
    if let Value::Table(table) = table {
        merge(merged, table);
    }
    Ok(())
}

fn each(value: &mut Value, keys: &[&str], visit: &dyn Fn(&mut Value)) {
    let [key, rest @ ..] = keys else { return visit(value) };
    let entries = value.as_table_mut().into_iter().flatten();
    entries
        .filter(|(name, _)| *key == "*" || name == key)
        .for_each(|(_, it)| each(it, rest, visit));
}

/// Lists are joined, but for those that are one command.
fn merge(low: &mut Table, high: Table) {
    for (key, new) in high {
        match (low.get_mut(&key), new) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (Some(Value::Array(old)), Value::Array(new)) if key != "runner" => old.extend(new),
            (_, new) => drop(low.insert(key, new)),
        }
    }
}
