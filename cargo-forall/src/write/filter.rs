//! Applies the command's `ITEM`s and `--skip-item` to the functions and types of a library.

use anyhow::{Result, ensure};
use glob::Pattern;

use super::api::Api;
use crate::util::text::matches_path;

/// The patterns that choose the subjects of properties.
pub struct Filter<'a> {
    /// The items to write properties for. If there is no pattern, all are wanted.
    pub only: &'a [Pattern],
    /// The functions that no property may call, not even to build a value.
    pub skipped: &'a [Pattern],
}

impl Filter<'_> {
    /// Whether the item with this `label` gets properties.
    pub fn selects(&self, label: &str) -> bool {
        !self.skips(label)
            && (self.only.is_empty() || self.only.iter().any(|pattern| matches(pattern, label)))
    }

    /// Whether the function with this `label` must not be called.
    pub fn skips(&self, label: &str) -> bool {
        self.skipped.iter().any(|pattern| matches(pattern, label))
    }

    /// Fails if an `ITEM` matches nothing in `apis`, and warns of such a `--skip-item`.
    pub fn check(&self, apis: &[&Api]) -> Result<()> {
        let functions = apis.iter().flat_map(|api| &api.functions).map(|function| &function.label);
        let types = apis
            .iter()
            .flat_map(|api| &api.definitions)
            .filter_map(|definition| definition.path.as_ref());
        let labels = Vec::from_iter(functions.chain(types));
        let is_known = |pattern| labels.iter().any(|label| matches(pattern, label));
        for pattern in self.only {
            ensure!(
                is_known(pattern),
                "`{pattern}` matches no public function, type or module. Give a path without the \
                 crate's name, such as `parse` or `Stack::push`, and turn on the features that it needs"
            );
        }
        for pattern in self.skipped.iter().filter(|pattern| !is_known(pattern)) {
            eprintln!(
                "warning: --skip-item `{pattern}` matches no public function, type or module"
            );
        }
        Ok(())
    }
}

/// Whether `pattern` matches `label`, or a run of its segments. The argument type in the label of a
/// conversion does not count.
fn matches(pattern: &Pattern, label: &str) -> bool {
    let path = label.split('(').next().unwrap_or(label);
    let tails = path.match_indices("::").map(|(at, _)| &path[at + 2..]);
    tails.chain([path]).any(|tail| matches_path(pattern, tail))
}
