//! Finds the hooks to take out when woven code is evaluated at compile time, where it cannot call
//! the switch. The errors point at the caller, so the hooks are found by the names in the messages.

use super::weave::Woven;
use crate::discover::{Hook, HookKind};

/// The error code for calling a function that is not `const` in a constant.
pub const NON_CONST_CALL: &str = "E0015";

/// The hooks that removed `const` from the function which an error message names, as in ``cannot
/// call non-const method `Crc::<u32>::update` in constants``.
pub fn called<'a>(files: impl Iterator<Item = &'a Woven<'a>>, message: &str) -> Vec<usize> {
    let path = message.split('`').nth(1).unwrap_or_default();
    let words: Vec<_> = path.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let remove_const = |(id, hook): (usize, &'a Hook)| match &hook.kind {
        HookKind::RemoveConst { owner, name } => Some((id, owner, name)),
        _ => None,
    };
    let mut suspects: Vec<_> = files.flat_map(Woven::hooks).filter_map(remove_const).collect();
    // The name of a function or a type that comes from a macro's argument could be any name.
    let fits = |name: &str| name.starts_with('$') || words.contains(&name);
    suspects.retain(|(_, _, name)| fits(name));
    if suspects.iter().any(|(_, owner, _)| fits(owner)) {
        suspects.retain(|(_, owner, _)| owner.is_empty() || fits(owner));
    }
    suspects.into_iter().map(|(id, ..)| id).collect()
}

/// The hooks that may have kept a doctest from compiling, going by rustdoc's `output` for it.
pub fn in_doctest<'a>(files: &'a [Woven<'a>], output: &str) -> Vec<usize> {
    let calls = output.lines().filter(|line| line.contains(NON_CONST_CALL));
    let mut suspects: Vec<_> = calls.flat_map(|line| called(files.iter(), line)).collect();
    for file in files {
        let is_named = |name: &str| {
            output.contains(&format!("macro `{name}`")) || output.contains(&format!("::{name}`"))
        };
        for (_, extent) in file.source.found.macros.iter().filter(|(name, _)| is_named(name)) {
            let hooks = file.hooks().into_iter();
            suspects.extend(
                hooks.filter(|(_, hook)| extent.contains(&hook.range.start)).map(|(id, _)| id),
            );
        }
    }
    suspects
}

/// All woven hooks that can cause an error in another file: those that remove a `const`, and those
/// inside macro definitions.
pub fn far_reaching(files: &[Woven]) -> Vec<usize> {
    let of_file = |file: &Woven| -> Vec<usize> {
        let is_far = |hook: &Hook| {
            matches!(hook.kind, HookKind::RemoveConst { .. })
                || file
                    .source
                    .found
                    .macros
                    .iter()
                    .any(|(_, extent)| extent.contains(&hook.range.start))
        };
        file.hooks().into_iter().filter(|(_, hook)| is_far(hook)).map(|(id, _)| id).collect()
    };
    files.iter().flat_map(of_file).collect()
}
