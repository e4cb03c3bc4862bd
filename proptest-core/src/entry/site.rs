//! Which test a property belongs to, and where its crate is.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::path::PathBuf;

use forall_protocol::regressions::{DOCTESTS, FUZZED, stable_hash};

use super::sources;
use crate::engine::case::stray::running_test;
use crate::engine::execute::isolate::Assignment;
use crate::generate::{Dictionary, Literal};
use crate::regressions::Store;
use crate::report::{Cover, short};

thread_local! {
    /// How many outermost blocks have begun, by the name of their test, and of their function.
    static IN_TESTS: Counts = Counts::default();
    static IN_FUNCTIONS: Counts = Counts::default();
}

type Counts = RefCell<HashMap<String, u64>>;

fn count(counts: &Counts, name: &str) -> u64 {
    *counts.borrow_mut().entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1)
}

pub(super) fn count_functions_afresh() {
    IN_FUNCTIONS.with_borrow_mut(HashMap::clear);
}

/// What a macro knows of where it was written.
pub struct Site {
    /// The path of an item or a closure that is declared in the enclosing function.
    pub item: &'static str,
    /// That of a closure in it, which has the function's generic arguments.
    pub closure: &'static str,
    /// `CARGO_PKG_NAME` and `CARGO_MANIFEST_DIR`.
    pub package: (Option<&'static str>, Option<&'static str>),
    /// Whether the crate is a binary, which may have the name of the library.
    pub is_binary: bool,
    /// Whether the crate is built as a test.
    pub is_test: bool,
    /// Whether the body makes futures, and so may spawn tasks.
    pub is_async: bool,
    /// The text of the bindings, which is all that tells one doctest from another.
    pub bindings: &'static str,
    /// Those of the body.
    pub literals: &'static [Literal],
    /// As `file!()` gives it.
    pub file: &'static str,
    /// Those that are written in the body.
    pub covers: &'static [Cover],
}

impl Site {
    /// What is known with no macro: the name of a type that is declared there, and the file.
    pub(super) fn of(item: &'static str, file: &'static str) -> Self {
        let (is_binary, is_async, bindings, literals, covers) = Default::default();
        let item = if item.contains("::") { item } else { "unknown::function::Item" };
        let closure = "";
        let package = (None, None);
        let is_test = running_test().is_some();
        Self {
            item,
            closure,
            package,
            is_binary,
            is_test,
            is_async,
            bindings,
            literals,
            file,
            covers,
        }
    }

    /// That of the enclosing function, from its crate on.
    pub(super) fn path(&self) -> Vec<&'static str> {
        let mut path: Vec<_> = self.item.split("::").filter(|it| *it != "{{closure}}").collect();
        path.pop_if(|_| !self.item.ends_with("{{closure}}"));
        path
    }

    /// The number of the block that begins now, among those of its function.
    pub(super) fn next_in_function(&self) -> u64 {
        IN_FUNCTIONS.with(|counts| count(counts, &self.path().join("::")))
    }

    /// The blocks of a law are ours, and its failures the user's.
    fn is_law(&self) -> bool {
        self.package.0 == option_env!("CARGO_PKG_NAME")
    }

    /// The constants of the code around it.
    pub(super) fn dictionary(&self, test: &Identity) -> &'static Dictionary {
        sources::dictionary(&test.root, if self.is_law() { "" } else { self.file })
    }

    /// The enclosing function as a call names it, if it is generic.
    pub(super) fn instance(&self) -> Option<String> {
        let name = short(&self.closure.replace("::{{closure}}", ""));
        let (function, arguments) = name.split_once('<').filter(|_| !self.is_law())?;
        Some(if function.is_empty() { name.clone() } else { format!("{function}::<{arguments}") })
    }

    /// A fuzz target and a test have only the function in common, so its path names the file.
    pub(super) fn fuzzed_store(&self, block: u64) -> Store {
        Store::new(
            &root(self, !self.is_law()),
            &format!("{FUZZED}::{}", self.path().join("::")),
            block,
        )
    }
}

/// One outermost block of a test, in terms that stay the same when lines move.
pub(super) struct Identity {
    pub target: String,
    /// As `cargo test` knows it, or else the path of the function.
    pub name: String,
    /// Counts the test's outermost blocks from 1, as they run.
    pub block: u64,
    pub is_libtest: bool,
    pub root: PathBuf,
}

impl Identity {
    /// The identity of the block that begins now.
    pub fn next(site: &Site) -> Self {
        let path = site.path();
        let krate = path[0];
        let function = path[1..].join("::");
        let program = program().unwrap_or_else(|| krate.to_owned());
        let test = running_test();
        let is_libtest = test.is_some();
        let (target, name) = match test {
            _ if is_doctest(krate) => {
                (DOCTESTS.to_owned(), format!("block_{:08x}", stable_hash(site.bindings)))
            }
            _ if is_doctest(&program) => (DOCTESTS.to_owned(), function),
            _ if site.is_binary => (format!("{program}-bin"), test.unwrap_or(function)),
            _ => (program.clone(), test.unwrap_or(function)),
        };
        let block = IN_TESTS.with(|counts| count(counts, &name));
        Self { target, name, block, is_libtest, root: root(site, krate == program) }
    }

    fn path(&self) -> String {
        format!("{}::{}", self.target, self.name)
    }

    pub fn hash(&self) -> u32 {
        stable_hash(&self.path())
    }

    #[cfg(any(feature = "observe", forall_fuzz = "1"))]
    pub fn file_stem(&self) -> String {
        self.path()
            .split("::")
            .map(forall_protocol::regressions::file_name)
            .collect::<Vec<_>>()
            .join(".")
    }

    pub fn assignment(&self) -> Assignment {
        Assignment { test: self.name.clone(), hash: self.hash(), block: self.block }
    }

    pub fn store(&self) -> Store {
        Store::new(&self.root, &self.path(), self.block)
    }

    /// The command that runs this test, if we know it.
    pub fn command(&self) -> Option<String> {
        let filter = match self.target.as_str() {
            DOCTESTS => "--doc",
            _ => self.is_libtest.then_some(&self.name)?,
        };
        let package = env::var("CARGO_PKG_NAME").ok();
        let package = package.map(|name| format!(" -p {name}")).unwrap_or_default();
        let is_release =
            env::current_exe().is_ok_and(|it| it.with_file_name("").ends_with("release/deps"));
        let release = if is_release { " --release" } else { "" };
        let is_ignored = env::args_os().any(|it| it == "--ignored" || it == "--include-ignored");
        let ignored = if is_ignored { " -- --include-ignored" } else { "" };
        Some(format!("cargo test {filter}{package}{release}{ignored}"))
    }
}

/// The name of the running program as a crate, without the hash that cargo adds.
fn program() -> Option<String> {
    let path = env::current_exe().ok()?;
    let stem = path.file_stem()?.to_str()?;
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|it| it.is_ascii_hexdigit());
    let name = stem.rsplit_once('-').filter(|(_, hash)| is_hash(hash)).map_or(stem, |it| it.0);
    Some(name.replace('-', "_"))
}

/// The names that rustdoc gives to a doctest on its own, and to merged ones.
fn is_doctest(krate: &str) -> bool {
    krate == "rust_out" || krate.starts_with("doctest_bundle_")
}

/// The folder of the manifest. Cargo and nextest say where it is now, which is right for a build
/// that was moved, and for a helper from another crate. But a program also inherits that from
/// whichever one started it.
fn root(site: &Site, is_own_crate: bool) -> PathBuf {
    let (package, folder) = site.package;
    let is_ours = !is_own_crate || env::var("CARGO_PKG_NAME").ok().as_deref() == package;
    let now = env::var_os("CARGO_MANIFEST_DIR").filter(|_| is_ours);
    now.or(folder.map(Into::into)).unwrap_or_default().into()
}
