//! Warns about saved cases that never run, because their `forall!` block or their test is gone.
//!
//! These checks run after each property under `cargo test`. A test program in which no property is
//! left cannot run them; `cargo forall report` covers that case.

use std::cell::RefCell;
use std::env;
use std::process::Command;
use std::sync::OnceLock;

use forall_protocol::libtest;
use forall_protocol::regressions::orphans::{FiledTest, Sources};
use forall_protocol::regressions::{FOLDER, SavedCase, file_name};

use super::site::Identity;
use crate::panics;
use crate::regressions::Store;
use crate::report::warn_once;

/// The folders of a package in which its tests are looked for.
const SOURCE_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

thread_local! {
    static BLOCK_CHECK: RefCell<BlockCheck> = RefCell::default();
}

/// Warns about saved cases whose block number is higher than that of the test's last block. It does
/// so when it is dropped with the test's thread, since only then is the last block known.
#[derive(Default)]
struct BlockCheck {
    /// The store of the latest block, if that block ran in full and passed. Otherwise the test may
    /// have ended early, and nothing is known about later blocks.
    latest: Option<Store>,
    /// The locations of saved cases that a block ran although they bear another block's number.
    adopted: Vec<String>,
}

/// Notes that a block has ended. `store` is its store if it ran in full and passed, and `adopted` has
/// the locations of the cases that it ran although they were saved for another block.
pub(super) fn after_block(store: Option<Store>, adopted: Vec<String>) {
    BLOCK_CHECK.with_borrow_mut(|check| {
        check.latest = store;
        check.adopted.extend(adopted);
    });
}

impl Drop for BlockCheck {
    fn drop(&mut self) {
        let Some(store) = &self.latest else { return };
        for SavedCase { location, block, comment, .. } in
            store.file.load().unwrap_or_default().cases
        {
            if block > store.block && !self.adopted.contains(&location) && !panics::has_panicked() {
                warn_once(&format!(
                    "{location}: this saved case is stale: it was `{comment}` in block {block}, and the \
                     test now ends after block {}. Give it the number of its block, or delete the line",
                    store.block
                ));
            }
        }
    }
}

/// The regression files of this test program, and the sources of its package.
struct Files {
    /// Each file, and whether the sources mention its test.
    filed: Vec<(FiledTest, bool)>,
    sources: Sources,
}

impl Files {
    fn read(running: &Identity) -> Self {
        let folder = format!("{FOLDER}/{}/", file_name(&running.target));
        let mut filed = FiledTest::all_in(&running.root);
        filed.retain(|filed| filed.file.relative_path.starts_with(&folder));
        let folders = if filed.is_empty() { &[][..] } else { &SOURCE_FOLDERS };
        let sources = Sources::read(folders.iter().map(|folder| running.root.join(folder)));
        let with_mention = |filed: FiledTest| {
            let is_mentioned = filed.is_mentioned_in(&sources);
            (filed, is_mentioned)
        };
        Self { filed: filed.into_iter().map(with_mention).collect(), sources }
    }
}

/// Warns about each regression file of this test program that belongs to none of its tests.
///
/// Listing the tests takes a second process. So a file is checked only if the sources do not mention
/// its test, or if it may be the file of the `running` test from before that moved to another module.
pub(super) fn check_files(running: &Identity) {
    static FILES: OnceLock<Files> = OnceLock::new();
    static TESTS: OnceLock<Option<Vec<String>>> = OnceLock::new();
    let files = FILES.get_or_init(|| Files::read(running));
    for (filed, is_mentioned) in &files.filed {
        let may_have_moved = filed.test != running.name && filed.has_function_of(&running.name);
        if (!is_mentioned || may_have_moved)
            && let Some(tests) = TESTS.get_or_init(list_tests)
            && filed.is_orphan(Some(tests), &files.sources)
        {
            warn_once(&format!(
                "{} is stale: there is no test `{}`, so its cases never run. Rename it after its \
                 test, or delete it",
                filed.file.relative_path, filed.test
            ));
        }
    }
}

/// Asks this program for the names of its tests. Returns `None` if it gives no list.
fn list_tests() -> Option<Vec<String>> {
    // A harness other than libtest may ignore the flag and run its tests, which would recurse.
    if env::args_os().any(|argument| argument == libtest::LIST) {
        return None;
    }
    let output = Command::new(env::current_exe().ok()?).arg(libtest::LIST).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let tests = Vec::from_iter(libtest::listed_tests(&text).map(str::to_owned));
    (!tests.is_empty()).then_some(tests)
}
