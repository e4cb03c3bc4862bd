//! Saved cases that no longer run, since their block or their test is gone. The files of a
//! program in which no property is left are found only by `cargo forall report`.

use std::cell::RefCell;
use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::process::Command;
use std::sync::Once;

use super::sources;
use crate::panics;
use crate::regressions::{Case, Store};
use crate::report::warn_once;

thread_local! {
    static TEST: RefCell<Option<Test>> = const { RefCell::new(None) };
}

/// It lasts as long as the thread of the test, since only its end tells which block was the last.
struct Test {
    /// That of the latest block, if that ran as usual. Otherwise nothing can be said of later ones.
    store: Option<Store>,
    adopted: Vec<String>,
}

/// A block has ended, and has taken over the cases at the places `adopted`.
pub(super) fn after_block(store: Option<Store>, adopted: Vec<String>) {
    TEST.with_borrow_mut(|test| match test {
        Some(test) => {
            test.store = store;
            test.adopted.extend(adopted);
        }
        None => *test = Some(Test { store, adopted }),
    });
}

impl Drop for Test {
    fn drop(&mut self) {
        let Some(store) = &self.store else { return };
        for Case { place, block, comment, .. } in store.load().unwrap_or_default().cases {
            if block > store.block && !self.adopted.contains(&place) && !panics::has_panicked() {
                warn_once(&format!(
                    "{place}: this saved case is stale: it was `{comment}` in block {block}, and the \
                     test now ends after block {}. Give it the number of its block, or delete the line",
                    store.block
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
        let named = sources::files(folder, "txt").into_iter().map(|file| {
            let stem = file.strip_prefix(folder).unwrap_or(&file).with_extension("");
            (stem.to_string_lossy().replace(MAIN_SEPARATOR_STR, "::"), file)
        });
        // A name with a dash was made fit for a file, and cannot be read back.
        let readable = named.filter(|(name, _)| !name.contains('-')).collect();
        let suspects = sources::unmentioned(package, readable);
        let Some(tests) = (!suspects.is_empty()).then(list_tests).flatten() else { return };
        for (name, file) in suspects.iter().filter(|(name, _)| !tests.contains(name)) {
            warn_once(&format!(
                "{} is stale: there is no test `{name}`, so its cases never run. Rename it after \
                 its test, or delete it",
                file.strip_prefix(package).unwrap_or(file).display()
            ));
        }
    });
}

/// A harness other than libtest may ignore the flag, run its tests, and so come here again.
fn list_tests() -> Option<Vec<String>> {
    const FLAG: &str = "--list";
    if env::args_os().any(|it| it == FLAG) {
        return None;
    }
    let output = Command::new(env::current_exe().ok()?).arg(FLAG).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let tests = text.lines().filter_map(|line| Some(line.strip_suffix(": test")?.to_owned()));
    Some(Vec::from_iter(tests)).filter(|tests| !tests.is_empty())
}
