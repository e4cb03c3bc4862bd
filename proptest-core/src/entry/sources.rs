//! The source files of the crate under test, as they are when the test runs.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use super::constants::Constants;
use crate::generate::Dictionary;

/// How much of a crate is read for its constants, so that a huge one costs a test little.
const MOST_BYTES: usize = 1 << 20;
/// `cargo forall` sets it to the folder in which it has repeated the absolute paths of the sources.
const COPY: &str = "__FORALL_COPY";

/// The constants in `src` and in the property's own `file`, which is as `file!()` gives it.
pub(super) fn dictionary(package: &Path, file: &str) -> &'static Dictionary {
    type ByPath<V> = Vec<(PathBuf, V)>;
    static READ: Mutex<(ByPath<Constants>, ByPath<&Dictionary>)> =
        Mutex::new((Vec::new(), Vec::new()));
    let (packages, files) = &mut *READ.lock().unwrap_or_else(PoisonError::into_inner);
    let key = package.join(file);
    if let Some((_, known)) = files.iter().find(|known| known.0 == key) {
        return known;
    }
    let package = original(package);
    let at = packages.iter().position(|known| known.0 == package).unwrap_or_else(|| {
        packages.push((package.clone(), constants_in(&package.join("src"))));
        packages.len() - 1
    });
    let mut constants = packages[at].1.clone();
    // The path is from the root of the workspace.
    constants.read(
        &package
            .ancestors()
            .find_map(|root| fs::read_to_string(root.join(file)).ok())
            .unwrap_or_default(),
    );
    let dictionary = Box::leak(Box::new(constants.dictionary));
    files.push((key, dictionary));
    dictionary
}

/// Mutants are woven into a copy, and must not change what a seed gives.
fn original(package: &Path) -> PathBuf {
    let within = env::var_os(COPY).and_then(|copy| package.strip_prefix(copy).ok());
    within.map_or(package.to_owned(), |path| Path::new("/").join(path))
}

fn constants_in(folder: &Path) -> Constants {
    let mut constants = Constants::default();
    let mut left = MOST_BYTES;
    for file in files(folder, "rs") {
        if fs::metadata(&file).is_ok_and(|it| it.len() <= left as u64) {
            let text = fs::read_to_string(file).unwrap_or_default();
            left = left.saturating_sub(text.len());
            constants.read(&text);
        }
    }
    constants
}

/// Those of `tests` for whose name the package has no function, and no string that ends with it.
pub(super) fn unmentioned<T>(package: &Path, mut tests: Vec<(String, T)>) -> Vec<(String, T)> {
    for folder in ["src", "tests", "examples", "benches"] {
        for file in files(&package.join(folder), "rs") {
            if tests.is_empty() {
                return tests;
            }
            let text = fs::read_to_string(file).unwrap_or_default();
            tests.retain(|(test, _)| {
                let name = test.rsplit("::").next().unwrap_or_default();
                let signs = [format!("fn {name}("), format!("fn {name}<"), format!("{name}\"")];
                !signs.iter().any(|it| text.contains(it))
            });
        }
    }
    tests
}

/// In an order that is the same on every machine. No link to a folder is followed.
pub(super) fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                folders.push(entry.path());
            } else if entry.path().extension().is_some_and(|it| it == extension) {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    files
}
