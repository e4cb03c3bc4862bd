//! Reads rustdoc's report of a run in which the keeper failed every doctest that it was given.

use std::collections::BTreeMap;

use super::runner_shim::MARKER;

/// What became of a doctest.
#[derive(Debug, PartialEq)]
pub enum Fate {
    /// The keeper has it under this key.
    Kept(String),
    /// It passed by failing, so its key was not shown.
    ShouldPanic,
    /// It does not compile. This is what rustdoc says.
    Broken(String),
    /// It compiles, though it should not.
    Accepted,
}

/// The doctests by name, in the order of their ends. Ignored ones and those that are only
/// compiled are left out.
pub fn fates(lines: &[String]) -> Vec<(String, Fate)> {
    let mut outputs = BTreeMap::<_, Vec<&str>>::new();
    let mut current = None;
    for line in lines {
        if let Some(name) =
            line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----"))
        {
            current = Some(name);
        } else if line == "failures:" {
            current = None;
        } else if let Some(name) = current {
            outputs.entry(name).or_default().push(line);
        }
    }
    let fate = |line: &String| {
        let (label, result) = line.strip_prefix("test ")?.rsplit_once(" ... ")?;
        let (name, mode) = label.split_at(label.rfind(')')? + 1);
        let output = outputs.get(name).map_or(&[][..], Vec::as_slice);
        let key = output.iter().find_map(|line| Some(line.split_once(MARKER)?.1));
        let fate = match (result, key) {
            ("FAILED", _) if mode.contains("compile fail") => Fate::Accepted,
            ("FAILED", Some(key)) => Fate::Kept(key.trim().to_owned()),
            ("FAILED", None) => Fate::Broken(output.join("\n")),
            ("ok", _) if !mode.contains("compile") => Fate::ShouldPanic,
            _ => return None,
        };
        Some((name.to_owned(), fate))
    };
    lines.iter().filter_map(fate).collect()
}
