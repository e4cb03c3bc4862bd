//! Saved cases that no longer run, since their block or their test is gone.

use std::cell::RefCell;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Once;
use std::{env, fs};

use super::sources;
use crate::panics;
use crate::report::warn_once;
use crate::saved::Store;

thread_local! {
    static TEST: RefCell<Option<Test>> = const { RefCell::new(None) };
}

/// It lasts as long as the thread of the test, since only its end tells which block was the last.
struct Test {
    /// That of the latest block.
    store: Store,
    adopted: Vec<String>,
}

/// The block of `store` has passed, and has taken over the cases at the places `adopted`.
pub(super) fn after_block(store: Store, adopted: Vec<String>) {
    TEST.with_borrow_mut(|test| match test {
        Some(test) => {
            test.store = store;
            test.adopted.extend(adopted);
        }
        None => *test = Some(Test { store, adopted }),
    });
}

/// A block did not run as usual, so nothing can be said of the later ones.
pub(super) fn excuse() {
    TEST.with_borrow_mut(|test| test.iter_mut().for_each(|test| test.store.block = u64::MAX));
}

impl Drop for Test {
    fn drop(&mut self) {
        let cases = self.store.load().map(|contents| contents.cases).unwrap_or_default();
        for case in cases
            .iter()
            .filter(|it| it.block > self.store.block && !self.adopted.contains(&it.place))
        {
            if !panics::has_panicked() {
                warn_once(&format!(
                    "{}: this saved case is stale: it was `{}` in block {}, and the test now ends after \
                     block {}. Give it the number of its block, or delete the line",
                    case.place, case.comment, case.block, self.store.block
                ));
            }
        }
    }
}

/// Once for each process, names the files in `folder` that belong to no test of this program. One that
/// the `package` still has in its text may only be left out of this build.
pub(super) fn check_files(folder: &Path, package: &Path) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut files = Vec::new();
        collect(folder, "", &mut files);
        files.retain(|name| !name.contains('-'));
        let Some(tests) = (!files.is_empty()).then(list_tests).flatten() else { return };
        files.retain(|name| !tests.lines().any(|line| line.strip_suffix(": test") == Some(name)));
        for name in files {
            let last = name.rsplit("::").next().unwrap_or_default();
            if !sources::mention(package, last) {
                let path = folder.join(name.replace("::", "/") + ".txt");
                warn_once(&format!(
                    "{} is stale: there is no test `{name}`, so its cases never run. Rename it after its test, or delete it",
                    path.strip_prefix(package).unwrap_or(&path).display()
                ));
            }
        }
    });
}

fn collect(folder: &Path, module: &str, names: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = format!("{module}{}", entry.file_name().to_string_lossy());
        match name.strip_suffix(".txt") {
            Some(test) => names.push(test.to_owned()),
            None if entry.file_type().is_ok_and(|it| it.is_dir()) => {
                collect(&entry.path(), &(name + "::"), names)
            }
            None => {}
        }
    }
}

fn list_tests() -> Option<String> {
    let output =
        Command::new(env::current_exe().ok()?).arg("--list").stderr(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}
