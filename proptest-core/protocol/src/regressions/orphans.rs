//! Finds orphans: regression files whose test no longer exists, so that their cases never run.
//!
//! A test program checks the files of its own target when a property runs. `cargo forall report`
//! checks whole packages, and so also covers targets that are gone or have no property left.

use std::fs;
use std::path::{Path, PathBuf};

use super::{DOCTESTS, FOLDER, FUZZED, RegressionFile};
use crate::files;

/// A regression file, and the test that its path names.
pub struct FiledTest {
    /// The regression file.
    pub file: RegressionFile,
    /// The name of the test's cargo target, with underscores for dashes.
    pub target: String,
    /// The name of the test as `cargo test` lists it, such as `tests::round_trip`.
    pub test: String,
}

/// The text of a package's Rust files.
pub struct Sources(Vec<String>);

impl Sources {
    /// Reads every Rust file at any depth under `folders`.
    pub fn read(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let paths = folders.into_iter().flat_map(|folder| files::find_by_extension(&folder, "rs"));
        Self(paths.flat_map(fs::read_to_string).collect())
    }

    fn contain(&self, needle: &str) -> bool {
        self.0.iter().any(|text| text.contains(needle))
    }
}

impl FiledTest {
    /// The regression files of the package at `root`, except those whose path does not tell their test.
    pub fn all_in(root: &Path) -> Vec<Self> {
        RegressionFile::all_in(root).into_iter().filter_map(Self::new).collect()
    }

    fn new(file: RegressionFile) -> Option<Self> {
        let stem =
            file.relative_path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".txt")?;
        let (folder, path) = stem.split_once('/')?;
        // A dash starts the suffix of a binary target, or a hash that `file_name` appended.
        let target = folder.split('-').next()?.to_owned();
        let test = path.replace('/', "::");
        let names_a_test = !test.contains('-') && ![DOCTESTS, FUZZED].contains(&target.as_str());
        names_a_test.then_some(Self { file, target, test })
    }

    /// Whether `test` has the same function name as this file's test, in any module.
    pub fn has_function_of(&self, test: &str) -> bool {
        function_name(test) == function_name(&self.test)
    }

    /// Whether the sources have a function with the test's name, or a string that ends with it.
    pub fn is_mentioned_in(&self, sources: &Sources) -> bool {
        let name = function_name(&self.test);
        [format!("fn {name}("), format!("fn {name}<"), format!("{name}\"")]
            .iter()
            .any(|needle| sources.contain(needle))
    }

    /// Whether no test reads this file. `listed` has the tests of the current build, or is `None` if
    /// the package no longer has the file's target.
    ///
    /// A test that only another feature or platform builds is not listed. So a test that is not
    /// listed, but is mentioned in the sources, is taken to exist, unless a test with the same
    /// function name is listed in another module, which means that it has moved.
    pub fn is_orphan(&self, listed: Option<&[String]>, sources: &Sources) -> bool {
        let test_exists = listed.is_some_and(|listed| {
            let has_moved = || listed.iter().any(|test| self.has_function_of(test));
            listed.contains(&self.test) || !has_moved() && self.is_mentioned_in(sources)
        });
        // `Runner::persist` takes any name, which need not be that of a test.
        !test_exists && !sources.contain(&format!("\"{}::{}\"", self.target, self.test))
    }
}

fn function_name(test: &str) -> &str {
    test.rsplit("::").next().unwrap_or(test)
}

#[test]
fn a_file_is_an_orphan_unless_something_may_still_read_it() {
    let sources =
        Sources(vec![r#"fn moved() {} fn other_feature() {} persist("any::name")"#.into()]);
    let listed = ["a::listed".to_owned(), "b::moved".to_owned()];
    let is_orphan = |name: &str| {
        FiledTest::new(RegressionFile::new(Path::new(""), name)).is_some_and(|filed| {
            filed.is_orphan((filed.target == "cli").then_some(&listed), &sources)
        })
    };
    for name in ["cli::a::gone", "cli::a::moved", "no_target::a::listed"] {
        assert!(is_orphan(name), "{name}");
    }
    for name in ["cli::a::listed", "cli::other_feature", "cli::a b", "fuzz::a", "any::name"] {
        assert!(!is_orphan(name), "{name}");
    }
}
