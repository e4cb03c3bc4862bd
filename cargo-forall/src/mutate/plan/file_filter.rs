//! Applies `--file` and `--exclude` to the source files, for the plan.

use std::path::Path;

use anyhow::{Result, bail};
use glob::{MatchOptions, Pattern};

use crate::cli::Mutants;
use crate::discover::Source;

/// For each of `sources`, whether it is to be mutated. A `--file` that matches nothing is an error.
pub fn choose(sources: &[Source], options: &Mutants) -> Result<Vec<bool>> {
    let here = std::env::current_dir()?;
    let matcher = |pattern: &Pattern| {
        let literal = Path::new(pattern.as_str()).canonicalize().ok();
        let is_match = |source: &Source| {
            literal.as_ref().is_some_and(|literal| source.path.starts_with(literal))
                || matches(pattern, Path::new(&source.name))
                || source.path.strip_prefix(&here).is_ok_and(|path| matches(pattern, path))
        };
        sources.iter().map(is_match).collect::<Vec<_>>()
    };
    let mut chosen = vec![options.file.is_empty(); sources.len()];
    for (patterns, includes) in [(&options.file, true), (&options.exclude, false)] {
        for pattern in patterns {
            let mut matched = matcher(pattern);
            if !matched.contains(&true) {
                // The pattern may be only the end of a path.
                matched = matcher(&Pattern::new(&format!("**/{pattern}"))?);
            }
            match (matched.contains(&true), includes) {
                (true, _) => {}
                (false, true) => bail!(
                    "--file `{pattern}` matches no file of a library or program in the selected \
                     packages. `--list` shows the files, and `--workspace` selects all packages"
                ),
                (false, false) => eprintln!("warning: --exclude `{pattern}` matches no file"),
            }
            for (is_chosen, is_matched) in chosen.iter_mut().zip(matched) {
                if is_matched {
                    *is_chosen = includes;
                }
            }
        }
    }
    Ok(chosen)
}

/// Whether a glob matches `path`, one of the folders above it, or the last name of either.
fn matches(pattern: &Pattern, path: &Path) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let forms =
        |path: &Path| [path.to_owned(), path.join(""), path.file_name().unwrap_or_default().into()];
    path.ancestors().flat_map(forms).any(|form| pattern.matches_path_with(&form, options))
}
