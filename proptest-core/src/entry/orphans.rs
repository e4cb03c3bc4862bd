//! Warns about saved cases that never run, because their test is gone.
//!
//! This check runs after each property under `cargo test`. A test program in which no property is
//! left cannot run it; `cargo forall report` covers that case.

use std::env;
use std::process::Command;
use std::sync::OnceLock;

use forall_protocol::libtest;
use forall_protocol::regressions::orphans::{FiledTest, Sources};
use forall_protocol::regressions::{FOLDER, file_name};

use super::test_block::TestBlock;
use crate::report::warn_once;

/// The folders of a package in which its tests are looked for.
const SOURCE_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

/// The regression files of this test program, and the sources of its package.
struct Files {
    /// Each file, and whether the sources mention its test.
    filed: Vec<(FiledTest, bool)>,
    sources: Sources,
}

impl Files {
    fn read(running: &TestBlock) -> Self {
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
pub(super) fn check_files(running: &TestBlock) {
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
