//! Small helpers for the text of a report.

use std::fmt::{self, Formatter};

pub(super) fn write_indented(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    text.lines().try_for_each(|line| writeln!(f, "    {line}"))
}

/// Shortens the name of a type or a function by removing the paths of modules.
pub(crate) fn short(name: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let parts = name.split_inclusive("::").map(|part| match part.strip_suffix("::") {
        Some(path) if path.ends_with(is_word) => path.trim_end_matches(is_word),
        _ => part,
    });
    parts.collect()
}

#[test]
fn only_the_paths_of_modules_go() {
    assert_eq!(short("a::f<alloc::vec::Vec<(u8, &b::C)>, 3>"), "f<Vec<(u8, &C)>, 3>");
    assert_eq!(short("<a::Tree<u8> as b::Check>::run"), "<Tree<u8> as Check>::run");
}
