//! Learns the names of doctests from rustdoc's output, for [`super::programs`].
//!
//! Rustdoc does not tell its runner which doctest it is running. So the runner shim prints a key
//! and fails, and rustdoc then shows that key under the doctest's name.

use std::collections::BTreeMap;

use super::runner_shim::MARKER;

/// What rustdoc reported for one doctest, in a run under the runner shim.
#[derive(Debug, PartialEq)]
pub enum DoctestStatus {
    /// The shim captured the doctest under this key.
    Captured(String),
    /// The doctest is marked `should_panic`. The shim's failure made it pass, so rustdoc did not
    /// show its key.
    ShouldPanic,
    /// The doctest does not compile, and this is rustdoc's output for it.
    Broken(String),
    /// The doctest is marked `compile_fail`, but compiles.
    CompilesWrongly,
}

/// The name and the status of each doctest in rustdoc's output, in the order in which they
/// finished. Doctests that are ignored or only compiled are left out, unless they failed.
pub fn statuses(lines: &[String]) -> Vec<(String, DoctestStatus)> {
    let mut outputs = BTreeMap::<_, Vec<&str>>::new();
    let mut current = None;
    for line in lines {
        if let Some(name) =
            line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----"))
        {
            current = Some(name);
        } else if line == "failures:" {
            current = None;
        } else if let Some(name) = current {
            outputs.entry(name).or_default().push(line);
        }
    }
    let status = |line: &String| {
        let (label, result) = line.strip_prefix("test ")?.rsplit_once(" ... ")?;
        let (name, mode) = label.split_at(label.rfind(')')? + 1);
        let output = outputs.get(name).map_or(&[][..], Vec::as_slice);
        let key = output.iter().find_map(|line| Some(line.split_once(MARKER)?.1));
        let status = match (result, key) {
            ("FAILED", _) if mode.contains("compile fail") => DoctestStatus::CompilesWrongly,
            ("FAILED", Some(key)) => DoctestStatus::Captured(key.trim().to_owned()),
            ("FAILED", None) => DoctestStatus::Broken(output.join("\n")),
            ("ok", _) if !mode.contains("compile") => DoctestStatus::ShouldPanic,
            _ => return None,
        };
        Some((name.to_owned(), status))
    };
    lines.iter().filter_map(status).collect()
}
