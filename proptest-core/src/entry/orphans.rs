//! Finds the regression files whose test is gone. If it has only moved to another module, it runs their cases.
//! Otherwise there is a warning.
//!
//! This check runs after each property under `cargo test`. A test program in which no property is
//! left cannot run it; `cargo forall report` covers that case.

use std::sync::OnceLock;

use forall_protocol::regressions::orphans::{FiledTest, Sources};
use forall_protocol::regressions::{FOLDER, file_name};

use super::test_block::TestBlock;
use super::test_list::tests;
use crate::regressions::Store;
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

/// The regression files of this test program that belong to none of its tests.
///
/// Listing the tests takes a second process. So a file is checked only if the sources do not mention
/// its test, or if it may be the file of the `running` test from before that moved to another module.
fn orphans(running: &TestBlock) -> impl Iterator<Item = &'static FiledTest> {
    static FILES: OnceLock<Files> = OnceLock::new();
    let files = FILES.get_or_init(|| Files::read(running));
    let is_orphan = move |(filed, is_mentioned): &&(FiledTest, bool)| {
        let may_have_moved = filed.test != running.name && filed.has_function_of(&running.name);
        (!is_mentioned || may_have_moved)
            && tests().is_some_and(|tests| filed.is_orphan(Some(tests), &files.sources))
    };
    files.filed.iter().filter(is_orphan).map(|(filed, _)| filed)
}

/// The stores that the `running` block had before its test moved to another module.
pub(super) fn former_stores(running: &TestBlock) -> Vec<Store> {
    let own = orphans(running).filter(|filed| filed.has_function_of(&running.name));
    own.map(|filed| Store { file: filed.file.clone(), block: running.block }).collect()
}

/// Warns about each regression file of this test program whose cases no test runs.
pub(super) fn check_files(running: &TestBlock) {
    for filed in orphans(running) {
        if !tests().unwrap_or_default().iter().any(|test| filed.has_function_of(test)) {
            warn_once(&format!(
                "{} is stale: there is no test `{}`, so its cases never run. Rename it after its \
                 test, or delete it",
                filed.file.relative_path, filed.test
            ));
        }
    }
}
