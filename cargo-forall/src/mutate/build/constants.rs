//! What the compiler has to evaluate cannot call the switch. Its messages name such code.

use super::weave::Woven;
use crate::discover::{Hook, HookKind};

/// The error for a call of a function that is not `const`.
pub const CALL: &str = "E0015";

/// The functions that must get their `const` back, going by a message such as
/// ``cannot call non-const method `Crc::<u32>::update` in constants``.
pub fn called<'a>(files: impl Iterator<Item = &'a Woven<'a>>, message: &str) -> Vec<usize> {
    let path = message.split('`').nth(1).unwrap_or_default();
    let words: Vec<_> = path.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let demotion = |(id, hook): (usize, &'a Hook)| match &hook.kind {
        HookKind::Demotion { owner, name } => Some((id, owner, name)),
        _ => None,
    };
    let mut suspects: Vec<_> = files.flat_map(Woven::hooks).filter_map(demotion).collect();
    // A macro may make the name of either.
    let fits = |name: &str| name.starts_with('$') || words.contains(&name);
    suspects.retain(|(_, _, name)| fits(name));
    if suspects.iter().any(|(_, owner, _)| fits(owner)) {
        suspects.retain(|(_, owner, _)| owner.is_empty() || fits(owner));
    }
    suspects.into_iter().map(|(id, ..)| id).collect()
}

/// The hooks that may have broken a doctest, of which rustdoc gives only this text.
pub fn in_doctest<'a>(files: &'a [Woven<'a>], output: &str) -> Vec<usize> {
    let calls = output.lines().filter(|line| line.contains(CALL));
    let mut suspects: Vec<_> = calls.flat_map(|line| called(files.iter(), line)).collect();
    for file in files {
        let is_named = |name: &str| {
            output.contains(&format!("macro `{name}`")) || output.contains(&format!("::{name}`"))
        };
        for (_, extent) in file.source.found.macros.iter().filter(|(name, _)| is_named(name)) {
            let hooks = file.hooks().into_iter();
            suspects
                .extend(hooks.filter(|(_, it)| extent.contains(&it.range.start)).map(|it| it.0));
        }
    }
    suspects
}

/// All hooks whose errors can show in other files.
pub fn far_reaching(files: &[Woven]) -> Vec<usize> {
    let of_file = |file: &Woven| -> Vec<usize> {
        let is_far = |hook: &Hook| {
            matches!(hook.kind, HookKind::Demotion { .. })
                || file.source.found.macros.iter().any(|(_, it)| it.contains(&hook.range.start))
        };
        file.hooks().into_iter().filter(|(_, hook)| is_far(hook)).map(|(id, _)| id).collect()
    };
    files.iter().flat_map(of_file).collect()
}
