//! `--file` and `--exclude`.

use std::path::Path;

use anyhow::{Result, bail};
use glob::{MatchOptions, Pattern};

use crate::cli::Mutants;
use crate::discover::Source;

/// Whether each of the files is to be mutated.
pub fn choose(sources: &[Source], options: &Mutants) -> Result<Vec<bool>> {
    let here = std::env::current_dir()?;
    let matcher = |pattern: &Pattern| {
        let literal = Path::new(pattern.as_str()).canonicalize().ok();
        let is_match = |source: &Source| {
            literal.as_ref().is_some_and(|it| source.path.starts_with(it))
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
                // It may be the end of a path.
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
            chosen.iter_mut().zip(matched).filter(|it| it.1).for_each(|it| *it.0 = includes);
        }
    }
    Ok(chosen)
}

/// The path, a folder that it is in, or the bare name of either.
fn matches(pattern: &Pattern, path: &Path) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let forms =
        |path: &Path| [path.to_owned(), path.join(""), path.file_name().unwrap_or_default().into()];
    path.ancestors().flat_map(forms).any(|form| pattern.matches_path_with(&form, options))
}
