//! Asks the running test program for the names of its tests, which takes a second process.

use std::env;
use std::process::Command;
use std::sync::OnceLock;

use forall_protocol::libtest;

/// The names of this program's tests, or `None` if it gives no list. The program is asked only once.
pub(super) fn tests() -> Option<&'static [String]> {
    static TESTS: OnceLock<Option<Vec<String>>> = OnceLock::new();
    TESTS.get_or_init(list_tests).as_deref()
}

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
