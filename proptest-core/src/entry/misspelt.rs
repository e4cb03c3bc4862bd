//! Warns about environment variables that look like misspellings of `FORALL_*` ones.

use forall_protocol::variables::PUBLIC_NAMES;

use crate::platform;

const PREFIX: &str = "FORALL_";

/// A warning line for each misspelt variable that is set, or an empty string if there is none.
pub(super) fn warnings() -> String {
    let names = platform::variables()
        .filter(|(_, value)| !value.is_empty())
        .filter_map(|(name, _)| name.into_string().ok());
    let warning = |name: String| {
        let meant = meant_by(&name)?;
        Some(format!(
            "warning: {name} is not a variable of forall, and is ignored. The nearest is {meant}\n"
        ))
    };
    names.filter_map(warning).collect()
}

/// The variable that `name` was probably meant to be. Returns `None` if `name` is correct, or
/// unrelated.
fn meant_by(name: &str) -> Option<&'static str> {
    let capitals = name.to_ascii_uppercase();
    let is_read = PUBLIC_NAMES.contains(&if cfg!(windows) { &capitals } else { name });
    if is_read || !capitals.starts_with('F') {
        return None;
    }
    // A name that is cut short or runs on counts as closest, however many letters differ.
    let is_part = |known: &str| {
        known.starts_with(&capitals)
            || capitals.starts_with(known)
            || known.ends_with(capitals.trim_start_matches("FORALL"))
    };
    let nearest = PUBLIC_NAMES
        .into_iter()
        .min_by_key(|known| (!is_part(known), distance(&capitals, known)))?;
    (capitals.starts_with(PREFIX) || distance(&capitals, nearest) <= 2).then_some(nearest)
}

/// The Levenshtein distance: how many bytes must be added, removed or replaced to turn `from` into
/// `to`.
fn distance(from: &str, to: &str) -> usize {
    let mut row = Vec::from_iter(0..=to.len());
    for old in from.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, new) in to.bytes().enumerate() {
            let best = (diagonal + usize::from(old != new)).min(row[at].min(row[at + 1]) + 1);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[to.len()]
}

#[test]
fn the_nearest_name_is_the_one_that_was_meant() {
    for (name, meant) in [
        ("FORALL_CASE", "FORALL_CASES"),
        ("forall_seed", "FORALL_SEED"),
        ("FORAL_SEED", "FORALL_SEED"),
        ("FORALL_SHRAD", "FORALL_SHARD"),
        ("FORALL_TIMEOUT", "FORALL_TIME"),
        ("FORALL_FAILURES", "FORALL_MAX_FAILURES"),
        ("FORALL_MAX_SHRINK_ITER", "FORALL_MAX_SHRINK_ITERS"),
    ] {
        assert_eq!(meant_by(name), Some(meant).filter(|_| !cfg!(windows) || name != "forall_seed"));
    }
    assert_eq!(["FORALL_SEED", "FORCE_COLOR", "PATH"].map(meant_by), [None; 3]);
}
