//! Saved files whose test no longer exists, so that their cases never run.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use walkdir::WalkDir;

const FOLDER: &str = "forall-regressions";
/// Their files are not named after tests.
const NOT_TARGETS: [&str; 2] = ["doctests", "fuzz"];

/// `listing` is what the tests print for `--list`. A test that only another feature or platform
/// builds is not in it, so one that is in the text of its target's package is taken to exist.
pub fn find(package: &Package, listing: &[String]) -> Vec<PathBuf> {
    let Some(root) = package.manifest_path.parent().map(|it| it.as_std_path()) else {
        return Vec::new();
    };
    let folder = root.join(FOLDER);
    let is_orphan = |file: &PathBuf| {
        let stem = file.strip_prefix(&folder).unwrap_or(file).with_extension("");
        let parts: Vec<_> = stem.iter().map(|it| it.to_string_lossy()).collect();
        let [target, path @ ..] = &parts[..] else { return false };
        // A name with a dash was made fit for a file, and cannot be read back.
        let Some(name) = path.last().filter(|_| !path.iter().any(|it| it.contains('-'))) else {
            return false;
        };
        let target = target.split('-').next().unwrap_or_default();
        let is_listed = |line: &String| line.strip_suffix(": test") == Some(&path.join("::"));
        let has_moved = |line: &String| line.rsplit("::").next() == Some(&format!("{name}: test"));
        let exists = listing.iter().any(is_listed)
            || !listing.iter().any(has_moved) && is_written(package, name);
        let has_target = package.targets.iter().any(|it| it.name.replace('-', "_") == target);
        !(NOT_TARGETS.contains(&target) || has_target && exists)
    };
    files(&folder, "txt").filter(is_orphan).collect()
}

fn is_written(package: &Package, function: &str) -> bool {
    let signs = [format!("fn {function}("), format!("fn {function}<")];
    let folders = package.targets.iter().filter(|it| !it.is_custom_build());
    let folders = folders.filter_map(|it| it.src_path.parent());
    let mut texts =
        folders.flat_map(|it| files(it.as_std_path(), "rs")).flat_map(fs::read_to_string);
    texts.any(|text| signs.iter().any(|it| text.contains(it)))
}

fn files(folder: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    paths
        .map(|it| it.into_path())
        .filter(move |it| it.extension().is_some_and(|it| it == extension))
}
