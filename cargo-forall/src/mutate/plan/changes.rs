//! Asks git which lines have changed since the work branched from a revision, for `--since`.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::workspace::git::{git, unquote};

/// The arguments of `git diff`. They override every setting of the user's that changes its format,
/// and keep git from writing to the index.
const DIFF: &[&str] = &[
    "-c",
    "diff.autoRefreshIndex=false",
    "-c",
    "core.quotePath=false",
    "diff",
    "--unified=0",
    "--inter-hunk-context=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--text",
    "--find-renames",
    "--ignore-cr-at-eol",
    "--submodule=diff",
    "--output-indicator-new=>",
];

/// The lines of the working tree that differ from a past commit.
pub struct Changes {
    repository: PathBuf,
    tracked: HashSet<PathBuf>,
    /// For each changed file, the ranges of the numbers of its new or changed lines, in ascending
    /// order.
    lines: HashMap<PathBuf, Vec<Range<usize>>>,
}

impl Changes {
    /// Compares the working tree of the repository around `root` with the last commit that `HEAD`
    /// shares with `revision`.
    pub fn since(revision: &str, root: &Path) -> Result<Self> {
        let top = git(root, &["rev-parse", "--show-toplevel"]);
        let repository = PathBuf::from(top.context("--since needs a git repository")?.trim_end());
        let ranges = ["...HEAD", "..HEAD", "...", ".."];
        let revision =
            ranges.iter().find_map(|range| revision.strip_suffix(range)).unwrap_or(revision);
        let commit = format!("{revision}^{{commit}}");
        let commit = git(root, &["rev-parse", "--verify", "--end-of-options", &commit])
            .with_context(|| {
                format!(
                    "--since `{revision}` is no revision here. In a shallow clone, fetch it first"
                )
            })?;
        let commit = git(root, &["merge-base", "HEAD", commit.trim()]).ok().with_context(|| {
            format!(
                "--since `{revision}` shares no history with HEAD here. In a shallow clone, fetch more, \
                 as with `git fetch --unshallow`"
            )
        })?;
        let tracked = git(&repository, &["ls-files", "-z", "--recurse-submodules"])?;
        let tracked = tracked.split('\0').map(|name| repository.join(name)).collect();

        let mut lines = HashMap::<_, Vec<_>>::new();
        let mut file = PathBuf::new();
        for line in git(&repository, &[DIFF, &[commit.trim(), "--"]].concat())?.lines() {
            if let Some(name) = line.strip_prefix("+++ ") {
                file = repository.join(unquote(name.trim_end_matches('\t')));
            } else if let Some(added) = added_lines(line).filter(|added| !added.is_empty()) {
                lines.entry(file.clone()).or_default().push(added);
            }
        }
        Ok(Self { repository, tracked, lines })
    }

    /// Whether any of these lines of `file` has changed. Every line of a file that git does not
    /// track has.
    pub fn touch(&self, file: &Path, lines: RangeInclusive<usize>) -> bool {
        let changed = self.lines.get(file).map_or(&[][..], Vec::as_slice);
        let next = changed.get(changed.partition_point(|range| range.end <= *lines.start()));
        next.is_some_and(|next| next.start <= *lines.end())
            || file.starts_with(&self.repository) && !self.tracked.contains(file)
    }
}

/// The numbers of the new lines in a hunk, from its header, such as `@@ -3,2 +4,5 @@`. It is `None`
/// for any other line of a diff.
fn added_lines(line: &str) -> Option<Range<usize>> {
    let new = line.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = new.split_once(',').unwrap_or((new, "1"));
    let start = start.parse().ok()?;
    Some(start..start + count.parse::<usize>().ok()?)
}
