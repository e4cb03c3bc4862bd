//! Where in the source a property is written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::path::PathBuf;

use forall_protocol::libtest;

use crate::engine::case::outside::running_test;
use crate::generate::Literal;
use crate::platform;
use crate::report::{Cover, short};

thread_local! {
    /// The number of outermost blocks that have begun on this thread, by the path of their function.
    static BLOCKS_IN_FUNCTION: RefCell<HashMap<String, u64>> = RefCell::default();
}

/// The [`Site::item`] of a layer's test whose function is not known.
pub(super) const UNKNOWN_ITEM: &str = "unknown::function::Item";

/// Counts one more block under `key`, and returns its number, from 1.
pub(super) fn next_number(counts: &mut HashMap<String, u64>, key: String) -> u64 {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}

/// The file of the running program, or `None` if the platform does not tell it.
pub(super) fn program_file() -> Option<PathBuf> {
    platform::HAS_PROCESSES.then(env::current_exe)?.ok()
}

/// Whether cargo has built the running program as a test.
fn is_test_program() -> bool {
    let program = program_file().unwrap_or_default();
    program.file_stem().and_then(|stem| libtest::without_hash(stem.to_str()?)).is_some()
}

/// Makes the blocks of every function count from 1 again. libFuzzer calls one function many times.
pub(super) fn reset_block_numbers() {
    BLOCKS_IN_FUNCTION.with_borrow_mut(HashMap::clear);
}

/// What a macro knows about the place where it was written.
pub struct Site {
    /// The type name of an item or closure that is declared in the enclosing function. The
    /// function's path is read from it.
    pub item: &'static str,
    /// The type name of a closure in the enclosing function, which includes that function's generic
    /// arguments.
    pub closure: &'static str,
    /// The values of `CARGO_PKG_NAME` and `CARGO_MANIFEST_DIR` when the crate was compiled.
    pub package: (Option<&'static str>, Option<&'static str>),
    /// True if the crate is a binary target, which may have the same name as its package's library.
    pub is_binary: bool,
    /// Whether the crate is built as a test.
    pub is_test: bool,
    /// Whether the body makes futures, and so may spawn tasks.
    pub is_async: bool,
    /// The source text of the block's bindings. Its hash names the saved cases of a doctest, which
    /// has no stable name of its own.
    pub bindings: &'static str,
    /// The literals in the body, which are tried among the random values.
    pub literals: &'static [Literal],
    /// The source file, as `file!()` gives it.
    pub file: &'static str,
    /// The `cover!`s that are written in the body.
    pub covers: &'static [Cover],
}

impl Site {
    /// The site of a test on a compatibility layer, of which only the type name of its closure and its
    /// file are known.
    pub(super) fn of(item: &'static str, file: &'static str) -> Self {
        Self {
            item: if item.contains("::") { item } else { UNKNOWN_ITEM },
            closure: "",
            package: (None, None),
            is_binary: false,
            is_test: running_test().is_some() || is_test_program(),
            is_async: false,
            bindings: "",
            literals: &[],
            file,
            covers: &[],
        }
    }

    /// The segments of the enclosing function's path, starting with its crate.
    pub(super) fn path(&self) -> Vec<&'static str> {
        let mut path: Vec<_> =
            self.item.split("::").filter(|&part| part != "{{closure}}").collect();
        if !self.item.ends_with("{{closure}}") {
            path.pop();
        }
        path
    }

    /// Whether the block is written inside a closure, rather than directly in its function.
    pub(super) fn is_in_closure(&self) -> bool {
        self.item.rsplit("::").nth(1) == Some("{{closure}}")
    }

    /// The path of the enclosing function within its crate, which is how libtest would name it.
    pub(super) fn function(&self) -> String {
        self.path()[1..].join("::")
    }

    /// Counts the block that begins now, and returns its number, from 1, among those of its function.
    pub(super) fn next_in_function(&self) -> u64 {
        BLOCKS_IN_FUNCTION.with_borrow_mut(|counts| next_number(counts, self.path().join("::")))
    }

    /// Whether the block is in one of this crate's [laws](crate::laws). Its failures then belong to the
    /// user's test, although its source does not.
    pub(super) fn is_law(&self) -> bool {
        self.package.0 == option_env!("CARGO_PKG_NAME")
    }

    /// The enclosing function with its generic arguments, such as `check::<u8>`, or `None` if it is
    /// not generic.
    pub(super) fn instance(&self) -> Option<String> {
        let name = short(&self.closure.replace("::{{closure}}", ""));
        let (function, arguments) = name.split_once('<').filter(|_| !self.is_law())?;
        Some(if function.is_empty() { name.clone() } else { format!("{function}::<{arguments}") })
    }
}
