//! `--since`: the lines that have changed since the work branched from a git revision.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::workspace::git::{git, unquote};

/// Overrides whatever the user's configuration says of the format, and keeps the index unwritten.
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

pub struct Changes {
    repository: PathBuf,
    tracked: HashSet<PathBuf>,
    /// In order.
    lines: HashMap<PathBuf, Vec<Range<usize>>>,
}

impl Changes {
    pub fn since(revision: &str, root: &Path) -> Result<Self> {
        let top = git(root, &["rev-parse", "--show-toplevel"]);
        let repository = PathBuf::from(top.context("--since needs a git repository")?.trim_end());
        let ranges = ["...HEAD", "..HEAD", "...", ".."];
        let revision = ranges.iter().find_map(|it| revision.strip_suffix(it)).unwrap_or(revision);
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

        let (mut lines, mut file) = (HashMap::<_, Vec<_>>::new(), PathBuf::new());
        for line in git(&repository, &[DIFF, &[commit.trim(), "--"]].concat())?.lines() {
            if let Some(name) = line.strip_prefix("+++ ") {
                file = repository.join(unquote(name.trim_end_matches('\t')));
            } else if let Some(added) = added_lines(line).filter(|it| !it.is_empty()) {
                lines.entry(file.clone()).or_default().push(added);
            }
        }
        Ok(Self { repository, tracked, lines })
    }

    /// All of a new file has changed.
    pub fn touch(&self, file: &Path, lines: RangeInclusive<usize>) -> bool {
        let changed = self.lines.get(file).map_or(&[][..], Vec::as_slice);
        let next = changed.get(changed.partition_point(|it| it.end <= *lines.start()));
        next.is_some_and(|next| next.start <= *lines.end())
            || file.starts_with(&self.repository) && !self.tracked.contains(file)
    }
}

/// Of a header such as `@@ -3,2 +4,5 @@`.
fn added_lines(line: &str) -> Option<Range<usize>> {
    let new = line.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = new.split_once(',').unwrap_or((new, "1"));
    let start = start.parse().ok()?;
    Some(start..start + count.parse::<usize>().ok()?)
}
