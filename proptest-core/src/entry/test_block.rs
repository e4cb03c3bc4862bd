//! Works out which test is running a property, and so where its saved cases and corpus are.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use forall_protocol::libtest;
use forall_protocol::regressions::{DOCTESTS, file_name, stable_hash};

use super::site::{Site, next_number, program_file};
use super::{test_list, under_tool};
use crate::engine::case::outside::running_test;
use crate::engine::execute::isolate::ChildTarget;
use crate::platform;
use crate::regressions::Store;
use crate::regressions::corpus::CorpusFolders;

thread_local! {
    /// The number of outermost blocks that have begun on this thread, by the name of their test.
    static BLOCKS_IN_TEST: RefCell<HashMap<String, u64>> = RefCell::default();
}

/// Identifies an outermost `forall!` block or `#[property]` by its test and its position in that
/// test. Saved cases and tokens use these, so none of them depends on a line number.
pub(super) struct TestBlock {
    /// The name of the test's cargo target, with `-bin` appended for a binary, or `doctests`.
    pub target: String,
    /// The name of the test as `cargo test` lists it, or else the path of the block's function.
    pub name: String,
    /// The name of the block's thread, if the test has spawned that thread and named it. Cases and tokens that are
    /// filed under this name are the block's too.
    thread: Option<String>,
    /// The number of the block, from 1, in the order in which the test runs its outermost blocks.
    pub block: u64,
    /// True if the block runs on a thread that libtest has named after a test.
    pub is_libtest: bool,
    /// The folder of the package's manifest.
    pub root: PathBuf,
}

impl TestBlock {
    /// Identifies the block that begins now at `site`, and counts it among those of its test.
    pub fn next(site: &Site) -> Self {
        let krate = site.path()[0];
        let function = site.function();
        let program = program().unwrap_or_else(|| krate.to_owned());
        let mut test = running_test();
        // A thread that a test has spawned may have a name of its own, and its body is a closure in that test.
        let is_spawned = |thread: &mut String| {
            *thread != function
                && site.is_test
                && site.is_in_closure()
                && platform::HAS_PROCESSES
                && test_list::tests()
                    .is_some_and(|tests| !tests.contains(thread) && tests.contains(&function))
        };
        let thread = test.take_if(is_spawned);
        let is_libtest = test.is_some();
        let (target, name) = match test {
            _ if is_doctest(krate) => {
                (DOCTESTS.to_owned(), format!("block_{:08x}", stable_hash(site.bindings)))
            }
            _ if is_doctest(&program) => (DOCTESTS.to_owned(), function),
            _ if site.is_binary => (format!("{program}-bin"), test.unwrap_or(function)),
            _ => (program.clone(), test.unwrap_or(function)),
        };
        let block = BLOCKS_IN_TEST.with_borrow_mut(|counts| next_number(counts, name.clone()));
        Self { target, name, thread, block, is_libtest, root: package_root(site, krate == program) }
    }

    fn path(&self) -> String {
        format!("{}::{}", self.target, self.name)
    }

    /// The hash by which a replay token names this test.
    pub fn hash(&self) -> u32 {
        stable_hash(&self.path())
    }

    /// The target and name of the test as one file name, with dots between the segments.
    pub fn file_stem(&self) -> String {
        self.path().split("::").map(file_name).collect::<Vec<_>>().join(".")
    }

    /// What a child process needs to know to run this block.
    pub fn child_target(&self) -> ChildTarget {
        ChildTarget { test: self.name.clone(), hash: self.hash(), block: self.block }
    }

    /// The folders of this block's corpus, given the folder of its package and build configuration.
    /// `thread` tells apart several threads of one test that run the same block, and is otherwise 0.
    pub fn corpus_folders(&self, configuration: &Path, thread: u64) -> CorpusFolders {
        let suffix = if thread > 0 { format!("-{thread}") } else { String::new() };
        let name = format!("{}.{}{suffix}", self.file_stem(), self.block);
        CorpusFolders { own: configuration.join(&name), shared: configuration.with_file_name(name) }
    }

    /// Where this block's failures are saved.
    pub fn store(&self) -> Store {
        Store::new(&self.root, &self.path(), self.block)
    }

    /// The store under the name of the block's thread, if that is not the name of its test.
    pub fn store_of_thread(&self) -> Option<Store> {
        Some(Store::new(
            &self.root,
            &format!("{}::{}", self.target, self.thread.as_ref()?),
            self.block,
        ))
    }

    /// Whether a replay token with this hash names the block's test.
    pub fn has_hash(&self, hash: u32) -> bool {
        hash == self.hash()
            || self
                .thread
                .as_ref()
                .is_some_and(|thread| hash == stable_hash(&format!("{}::{thread}", self.target)))
    }

    /// The `cargo test` command that runs this test, or `None` if the test's name is not known, or it takes another
    /// command, as under Miri.
    pub fn command(&self) -> Option<String> {
        let program = program_file()?;
        let filter = match self.target.as_str() {
            DOCTESTS => "--doc",
            _ => self.is_libtest.then_some(&self.name)?,
        };
        let package = env::var("CARGO_PKG_NAME").ok();
        let package = package.map(|name| format!(" -p {name}")).unwrap_or_default();
        let release = if is_release_build(&program) { " --release" } else { "" };
        // The tool has picked this test by its exact name, whereas a user's own filter may be meant to match more.
        let is_exact = self.is_libtest && under_tool::is_supervised();
        let arguments = match (is_exact, libtest::runs_ignored_tests(env::args_os())) {
            (true, true) => " -- --exact --include-ignored",
            (true, false) => " -- --exact",
            (false, true) => " -- --include-ignored",
            (false, false) => "",
        };
        Some(format!("cargo test {filter}{package}{release}{arguments}"))
    }
}

/// Whether cargo built the test `program` in its release profile. Cargo puts it in `release/deps`, or since
/// version 1.100 in `release/build/PACKAGE/HASH/out`.
fn is_release_build(program: &Path) -> bool {
    let folder = |levels| program.ancestors().nth(levels).unwrap_or(Path::new(""));
    folder(1).ends_with("release/deps")
        || folder(1).ends_with("out") && folder(4).ends_with("release/build")
}

#[test]
fn a_release_build_is_known_in_both_of_cargos_layouts() {
    let is_release = |path| is_release_build(Path::new(path));
    assert!(
        is_release("target/release/deps/it-01")
            && is_release("target/release/build/app/01/out/it-01")
    );
    assert!(
        !is_release("release/build/target/debug/deps/it-01")
            && !is_release("release/target/debug/build/app/01/out/it-01")
    );
}

/// The name of the running program as a crate name, without the hash that cargo appends.
fn program() -> Option<String> {
    let path = program_file()?;
    let stem = path.file_stem()?.to_str()?;
    Some(libtest::without_hash(stem).unwrap_or(stem).replace('-', "_"))
}

/// Whether `krate` is a name that rustdoc gives to a single doctest, or to a bundle of merged ones.
fn is_doctest(krate: &str) -> bool {
    krate == "rust_out" || krate.starts_with("doctest_bundle_")
}

/// The folder of the manifest of the package whose test is running. `is_own_crate` says whether
/// `site` is in the test's own crate.
///
/// Cargo and nextest set `CARGO_MANIFEST_DIR` at run time, which is right for a build that was
/// moved and for a helper from another crate. But a program also inherits that variable from any
/// test that starts it. So for the test's own crate it is used only if the package's name matches
/// too.
pub(super) fn package_root(site: &Site, is_own_crate: bool) -> PathBuf {
    let (package, folder) = site.package;
    let is_ours = !is_own_crate || env::var("CARGO_PKG_NAME").ok().as_deref() == package;
    let now = env::var_os("CARGO_MANIFEST_DIR").filter(|_| is_ours);
    now.or(folder.map(Into::into)).unwrap_or_default().into()
}
