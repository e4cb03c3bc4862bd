//! Reads the output of libtest, the test harness that `cargo test` uses by default.

/// The argument that makes a test program list its tests instead of running them.
pub const LIST: &str = "--list";

/// The names of the tests in the output of a test program that was run with [`LIST`]. Benchmarks
/// are included, since `cargo test` runs each of them once as a test.
pub fn listed_tests(output: &str) -> impl Iterator<Item = &str> {
    output
        .lines()
        .filter_map(|line| line.strip_suffix(": test").or(line.strip_suffix(": benchmark")))
}

#[test]
fn only_the_lines_of_tests_are_read() {
    let output = "a::b: test\r\nc: benchmark\nd: test\n\n2 tests, 1 benchmark\n";
    assert_eq!(Vec::from_iter(listed_tests(output)), ["a::b", "c", "d"]);
}

/// Whether these `arguments` of a test program make libtest run ignored tests.
pub fn runs_ignored_tests(arguments: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>) -> bool {
    arguments.into_iter().any(|argument| {
        argument.as_ref() == "--ignored" || argument.as_ref() == "--include-ignored"
    })
}

/// The name of a test program without the hash that cargo appends to it. Returns `None` if `file_stem` has no
/// such hash, which means that cargo did not build the program as a test.
pub fn without_hash(file_stem: &str) -> Option<&str> {
    let (name, hash) = file_stem.rsplit_once('-')?;
    (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(name)
}
