//! Saved cases that no longer run, since their block or their test is gone. The files of a
//! program in which no property is left are found only by `cargo forall report`.

use std::cell::RefCell;
use std::env;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};
use std::process::Command;
use std::sync::Once;

use super::sources;
use crate::panics;
use crate::report::warn_once;
use crate::saved::{Case, Store};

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
pub(super) fn after_block(store: Option<Store>, mut adopted: Vec<String>) {
    TEST.with_borrow_mut(|test| match test {
        Some(test) => {
            test.store = store;
            test.adopted.append(&mut adopted);
        }
        None => *test = Some(Test { store, adopted }),
    });
}

impl Drop for Test {
    fn drop(&mut self) {
        let Some(store) = &self.store else { return };
        for Case { place, block, comment, .. } in &store.load().unwrap_or_default().cases {
            if *block > store.block && !self.adopted.contains(place) && !panics::has_panicked() {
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
        let mut suspects = Vec::new();
        for file in &sources::files(folder, "txt") {
            let stem = file.strip_prefix(folder).unwrap_or(file).with_extension("");
            let name = stem.to_string_lossy().replace(MAIN_SEPARATOR, "::");
            // A name with a dash was made fit for a file, and cannot be read back.
            if !name.contains('-') {
                suspects.push(name);
            }
        }
        sources::drop_mentioned(package, &mut suspects);
        let Some(tests) = (!suspects.is_empty()).then(list_tests).flatten() else { return };
        suspects.retain(|name| !tests.contains(&*format!("\n{name}: test\n")));
        for name in &suspects {
            let file = folder.join(name.replace("::", MAIN_SEPARATOR_STR) + ".txt");
            warn_once(&format!(
                "{} is stale: there is no test `{name}`, so its cases never run. Rename it after \
                 its test, or delete it",
                file.strip_prefix(package).unwrap_or(&file).display()
            ));
        }
    });
}

/// What libtest lists, after a line break. A harness other than libtest may ignore the flag, run its tests, and so come here again.
fn list_tests() -> Option<String> {
    const FLAG: &str = "--list";
    if env::args_os().any(|it| it == FLAG) {
        return None;
    }
    let output = Command::new(env::current_exe().ok()?).arg(FLAG).output().ok()?;
    let text = format!("\n{}", String::from_utf8_lossy(&output.stdout));
    text.contains(": test\n").then_some(text)
}
