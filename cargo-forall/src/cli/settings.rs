//! The command line, with what `Cargo.toml` adds to it. Each key there is a flag.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, Parser};
use serde_json::Value;

use super::{Command, Packages};

/// These only make sense for one run.
const NO_SETTINGS: [&str; 4] = ["help", "list", "manifest-path", "no-settings"];
/// These are paths from the manifest.
const PATHS: [&str; 4] = ["accepted", "corpus", "output", "record"];

pub fn command() -> Result<Command> {
    // Cargo passes the name of the subcommand first.
    let given = env::args_os().enumerate().filter(|(at, it)| !(*at == 1 && it == "forall"));
    let mut words = Vec::from_iter(given.map(|(_, word)| word));
    let command = Command::parse_from(&words);
    let (subcommand, Packages { manifest_path, package: named, no_settings: false, .. }) =
        (match &command {
            Command::Mutate(options) => ("mutate", &options.packages),
            Command::Fuzz(options) => ("fuzz", &options.packages),
            Command::Report(options) => ("report", &options.packages),
            Command::Merge(_) => return Ok(command),
        })
    else {
        return Ok(command);
    };
    // The command itself says what is wrong with the workspace.
    let mut query = cargo_metadata::MetadataCommand::new();
    if let Some(path) = manifest_path {
        query.manifest_path(path);
    }
    let Ok(metadata) = query.no_deps().exec() else { return Ok(command) };
    let package = match (&named[..], &metadata.workspace_default_packages()[..]) {
        ([name], _) => metadata.workspace_packages().into_iter().find(|it| *it.name == *name),
        ([], [package]) => Some(*package),
        ([], _) => metadata.root_package(),
        _ => None,
    };
    let package = package.map(|it| ("package", &it.metadata, it.manifest_path.clone()));
    let mut settled = HashSet::new();
    let workspace =
        ("workspace", &metadata.workspace_metadata, metadata.workspace_root.join("Cargo.toml"));
    for (kind, table, manifest) in package.into_iter().chain([workspace]) {
        let Some(table) = table.pointer(&format!("/forall/{subcommand}")) else { continue };
        add(table, manifest.as_std_path(), &mut words, &mut settled)
            .with_context(|| format!("in [{kind}.metadata.forall.{subcommand}] of {manifest}"))?;
    }
    Ok(Command::parse_from(words))
}

/// What `words` say already stands, and so do the keys that another table has `settled`.
fn add(
    table: &Value,
    manifest: &Path,
    words: &mut Vec<OsString>,
    settled: &mut HashSet<String>,
) -> Result<()> {
    let mut program = Command::command();
    program.build();
    let matches = program.clone().get_matches_from(&*words);
    let (subcommand, given) = matches.subcommand().context("there is no command")?;
    let subcommand = program.find_subcommand(subcommand).context("there is no such command")?;
    let is_given =
        |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let name = |arg: &Arg| arg.get_long().unwrap_or("test-args").to_owned();
    let is_setting =
        |arg: &&Arg| arg.get_long().map_or(arg.is_last_set(), |it| !NO_SETTINGS.contains(&it));
    let settings = || subcommand.get_arguments().filter(is_setting);
    for (key, value) in table.as_object().context("it has to be a table")? {
        let arg = settings().find(|it| name(it) == key.replace('_', "-")).with_context(|| {
            format!(
                "`{key}` is no setting. There are {}",
                Vec::from_iter(settings().filter(|it| !it.is_hide_set()).map(name)).join(", ")
            )
        })?;
        let clash = |a: &Arg, b: &Arg| subcommand.get_arg_conflicts_with(a).contains(&b);
        if !settled.insert(name(arg))
            || settings().any(|it| is_given(it) && (it == arg || clash(it, arg) || clash(arg, it)))
        {
            continue;
        }
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for value in values {
            let flag = format!("--{}", name(arg));
            let text = value.as_str().map_or(value.to_string(), str::to_owned);
            let mut word = OsString::from(format!("{flag}="));
            match value {
                Value::Object(_) | Value::Array(_) => {
                    bail!("`{key}` takes a value, or a list of values")
                }
                _ if arg.is_last_set() => {
                    words.extend((!words.contains(&"--".into())).then(|| "--".into()));
                    words.push(text.into());
                    continue;
                }
                Value::Bool(false) => continue,
                Value::Bool(true) => word = flag.into(),
                _ if PATHS.contains(&&*name(arg)) => {
                    word.push(manifest.with_file_name("").join(text))
                }
                _ => word.push(text),
            }
            words.insert(words.iter().position(|it| it == "--").unwrap_or(words.len()), word);
        }
        Command::try_parse_from(&*words).map_err(|error| {
            let text = error.to_string();
            anyhow!(
                "`{key}`: {}",
                text.lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        })?;
    }
    Ok(())
}
