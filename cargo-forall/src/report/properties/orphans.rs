//! Saved files whose test no longer exists, so that their cases never run.
//!
//! A test program warns of its own files too, but only while a property is left in it, and not of
//! a test that has moved to another module.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;
use walkdir::WalkDir;

use crate::testing::process::Supervisor;
use crate::testing::programs::{Harness, Program};

const FOLDER: &str = "forall-regressions";
/// Their files are not named after tests.
const NOT_TARGETS: [&str; 2] = ["doctests", "fuzz"];

/// Those of `packages`, whose tests are in these `programs`.
pub fn among(
    packages: &[&Package],
    programs: &[Program],
    supervisor: &Supervisor,
) -> Result<Vec<PathBuf>> {
    let saved = Vec::from_iter(packages.iter().flat_map(|it| Saved::all_in(it)));
    let mut tests = Vec::new();
    for program in programs.iter().filter(|_| !saved.is_empty()) {
        if let Harness::Libtest(invocation) = &program.harness {
            tests.extend(invocation.tests(&["--include-ignored".into()], supervisor)?);
        }
    }
    Ok(saved.into_iter().filter(|it| it.is_orphan(&tests)).map(|it| it.file).collect())
}

/// A file whose path tells its test.
struct Saved<'a> {
    file: PathBuf,
    package: &'a Package,
    target: String,
    /// As `cargo test` knows it.
    test: String,
}

impl<'a> Saved<'a> {
    fn all_in(package: &'a Package) -> Vec<Self> {
        let folder = package.manifest_path.with_file_name(FOLDER).into_std_path_buf();
        files(&folder, "txt").filter_map(|file| Self::new(package, &folder, file)).collect()
    }

    fn new(package: &'a Package, folder: &Path, file: PathBuf) -> Option<Self> {
        let stem = file.strip_prefix(folder).ok()?.with_extension("");
        let parts: Vec<_> = stem.iter().map(|it| it.to_string_lossy()).collect();
        let (target, path) = parts.split_first()?;
        let target = target.split('-').next()?.to_owned();
        let test = path.join("::");
        // A name with a dash was made fit for a file, and cannot be read back.
        let is_test = !test.is_empty() && !test.contains('-') && !NOT_TARGETS.contains(&&*target);
        is_test.then_some(Self { file, package, target, test })
    }

    /// `listing` has the names of the tests. One that only another feature or platform
    /// builds is not in it, so one that is in the text of its package is taken to exist.
    fn is_orphan(&self, listing: &[String]) -> bool {
        let Self { package, target, test, .. } = self;
        let name = function(test);
        let has_target = package.targets.iter().any(|it| it.name.replace('-', "_") == *target);
        let has_test = || {
            listing.iter().any(|it| it == test)
                || !listing.iter().any(|it| function(it) == name)
                    && is_written(package, &[format!("fn {name}("), format!("fn {name}<")])
        };
        // `Runner::persist` takes any name.
        let is_named = || is_written(package, &[format!("\"{target}::{test}\"")]);
        !(has_target && has_test() || is_named())
    }
}

fn function(test: &str) -> &str {
    test.rsplit("::").next().unwrap_or(test)
}

fn is_written(package: &Package, signs: &[String]) -> bool {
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

#[test]
fn a_file_is_an_orphan_unless_something_may_still_read_it() {
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().unwrap();
    let package = metadata.packages.iter().find(|it| it.name == env!("CARGO_PKG_NAME")).unwrap();
    let listing = ["a::listed".to_owned(), "b::files".to_owned()];
    let is_orphan = |file: &str| {
        Saved::new(package, Path::new(""), file.into()).is_some_and(|it| it.is_orphan(&listing))
    };
    for file in ["cli/a/gone.txt", "cli/a/files.txt", "no_target/a/listed.txt"] {
        assert!(is_orphan(file), "{file}");
    }
    let persisted = "any::name".replace("::", "/") + ".txt";
    for file in ["cli/a/listed.txt", "cli/is_written.txt", "cli/a-1.txt", "fuzz/a.txt", &persisted]
    {
        assert!(!is_orphan(file), "{file}");
    }
}
