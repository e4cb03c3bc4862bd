//! Parses the command line, and fills in the options that it leaves open from the settings in
//! `Cargo.toml`. `main` calls [`command`] once.
//!
//! Each command has a table, such as `[package.metadata.forall.mutate]`, whose keys are the names
//! of its flags. The command line overrides the package's table, which overrides the workspace's.

mod tables;
mod values;

use std::collections::HashSet;
use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::MetadataCommand;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use serde_json::{Map, Value};

use super::{Command, Packages};
use crate::util::verbose;
use tables::{FuzzTable, MinScoreTable, MutateTable, ReportTable, Table, WriteTable};

/// Pairs of options that exclude each other. Turning one on overrides the other in a weaker table.
const CONFLICTS: [[&str; 2]; 3] =
    [["hunt", "more-cases"], ["package", "workspace"], ["profile", "release"]];

/// The command to run, with all of its options. Exits if the command line is invalid.
pub fn command() -> Result<Command> {
    let mut words = Vec::from_iter(env::args_os());
    // Cargo passes the name of its subcommand first.
    if words.get(1).is_some_and(|word| word == "forall") {
        words.remove(1);
    }
    let matches = Command::command().get_matches_from(words);
    let mut command = Command::from_arg_matches(&matches)?;
    let (name, given) = matches.subcommand().context("there is no command")?;
    if given.get_flag("verbose") {
        verbose::turn_on();
    }
    match &mut command {
        Command::Mutate(options) => {
            let tables = read_tables(name, &options.packages);
            let min_scores = tables.iter().map(|table| table.only("min-score")).collect();
            apply::<MutateTable>(tables, given, options)?;
            apply::<MinScoreTable>(min_scores, &ArgMatches::default(), options)?;
            ensure!(!options.save || options.hunt.is_some(), "the setting `save` needs `hunt`");
        }
        Command::Fuzz(options) => {
            apply::<FuzzTable>(read_tables(name, &options.packages), given, options)?;
        }
        Command::Report(options) => {
            apply::<ReportTable>(read_tables(name, &options.packages), given, options)?;
        }
        Command::Write(options) => {
            apply::<WriteTable>(read_tables(name, &options.packages()), given, options)?;
        }
        Command::Merge(_) => {}
    }
    Ok(command)
}

/// A command's table of settings, as cargo's metadata has it.
struct RawTable {
    /// The table's heading in the manifest, without the brackets.
    heading: String,
    manifest: PathBuf,
    value: Value,
}

impl RawTable {
    /// A copy of the table with no other entry than `key`.
    fn only(&self, key: &str) -> Self {
        let mut entries = self.value.as_object().cloned().unwrap_or_default();
        entries.retain(|other, _| other.replace('_', "-") == key);
        Self {
            heading: self.heading.clone(),
            manifest: self.manifest.clone(),
            value: entries.into(),
        }
    }
}

/// The tables of settings for the command `name`, the package's before the workspace's. There are
/// none if cargo cannot read the workspace, which the command itself goes on to report.
fn read_tables(name: &str, options: &Packages) -> Vec<RawTable> {
    if options.no_settings {
        return Vec::new();
    }
    let mut query = MetadataCommand::new();
    if let Some(path) = &options.manifest_path {
        query.manifest_path(path);
    }
    verbose::command(&query.no_deps().cargo_command());
    let Ok(metadata) = query.exec() else { return Vec::new() };
    let package = match (&options.package[..], &metadata.workspace_default_packages()[..]) {
        ([name], _) => metadata.packages.iter().find(|package| *package.name == *name),
        ([], [package]) => Some(*package),
        ([], _) => metadata.root_package(),
        _ => None,
    };
    let table = |owner: &str, metadata: &Value, manifest: PathBuf| {
        let value = metadata.get("forall")?.get(name)?.clone();
        Some(RawTable { heading: format!("{owner}.metadata.forall.{name}"), manifest, value })
    };
    let of_package = package.and_then(|package| {
        table("package", &package.metadata, package.manifest_path.clone().into())
    });
    let root_manifest = metadata.workspace_root.join("Cargo.toml").into();
    let of_workspace = table("workspace", &metadata.workspace_metadata, root_manifest);
    of_package.into_iter().chain(of_workspace).collect()
}

/// Sets each option that the command line leaves open to its value in the first table that has it.
fn apply<T: Table>(
    tables: Vec<RawTable>,
    given: &ArgMatches,
    options: &mut T::Options,
) -> Result<()> {
    let mut decided = HashSet::new();
    for id in given.ids() {
        if given.value_source(id.as_str()) == Some(ValueSource::CommandLine) {
            let key = id.as_str().replace('_', "-");
            decided.extend(conflicting(&key).map(str::to_owned));
            decided.insert(key);
        }
    }
    for RawTable { heading, manifest, value } in tables {
        let table: T = open_keys(value, &mut decided)
            .and_then(deserialize)
            .with_context(|| format!("in [{heading}] of {}", manifest.display()))?;
        table.apply(options, &manifest.with_file_name(""));
    }
    Ok(())
}

/// The entries of `table` whose keys are not `decided` yet, with dashes for underscores. Adds the
/// keys that these entries decide.
fn open_keys(table: Value, decided: &mut HashSet<String>) -> Result<Map<String, Value>> {
    let Value::Object(table) = table else { bail!("it has to be a table") };
    let mut open = Map::new();
    for (key, value) in table {
        let key = key.replace('_', "-");
        if decided.insert(key.clone()) {
            open.insert(key, value);
        }
    }
    let is_on = |key: &str| open.get(key).is_some_and(|value| !values::items(value).is_empty());
    for key in open.keys().filter(|key| is_on(key)) {
        if let Some(other) = conflicting(key) {
            ensure!(!is_on(other), "`{key}` cannot be used with `{other}`");
            decided.insert(other.to_owned());
        }
    }
    Ok(open)
}

/// The option that cannot be used together with `key`, if there is one.
fn conflicting(key: &str) -> Option<&'static str> {
    CONFLICTS.into_iter().find(|pair| pair.contains(&key))?.into_iter().find(|&other| other != key)
}

/// Converts a table to its typed form. The error names the key that is at fault.
fn deserialize<T: Table>(table: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(table)).map_err(|error| {
        let key = error.path();
        let message = error.inner().to_string();
        match message.strip_prefix(&format!("unknown field `{key}`, expected one of ")) {
            Some(keys) => anyhow!("`{key}` is no setting. There are {keys}"),
            None => anyhow!("`{key}`: {message}"),
        }
    })
}
