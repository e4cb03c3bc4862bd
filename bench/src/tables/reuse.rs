//! The `reuse` tables: the cost of a second run of `cargo forall mutate`, and whether its reused
//! verdicts agree with those of a fresh run.

use std::fs;
use std::path::Path;
use std::process::Command;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::published::{build_tool, cargo, json, mutate, unpack};
use crate::{Result, system};

/// Crates, each with two releases. The changes from the first release to the second are applied one
/// at a time.
const SERIES: [[&str; 3]; 2] = [["semver", "1.0.20", "1.0.26"], ["strsim", "0.10.0", "0.11.1"]];
/// The maximum number of changes that are measured for one crate.
const MAX_STEPS: usize = 10;
/// The one-function change whose cost is measured in regex-syntax: the file, the old text and the
/// new.
const EDIT: [&str; 3] = [
    "src/ast/parse.rs",
    "fn parse_octal(&self) -> ast::Literal {",
    "fn parse_octal(&self) -> ast::Literal { debug_assert!(!self.is_eof());",
];

pub fn print(options: &Options) -> Result {
    let tool = &build_tool()?;
    if options.wants("regex-syntax") {
        cost(tool)?;
    }
    let table = Table::start("Series", ["steps", "with reuse", "verdicts", "reused", "agree"]);
    for releases @ [name, from, to] in
        SERIES.into_iter().filter(|releases| options.wants(releases[0]))
    {
        table.row(
            &format!("{name} {from} to {to}"),
            series(tool, releases)?.map(|count| count.to_string()),
        );
    }
    Ok(())
}

/// Prints the cost of a first run, of a run with no change, and of a run after [`EDIT`].
fn cost(tool: &Path) -> Result {
    let folder = tempfile::tempdir()?;
    let root = &unpack(folder.path(), "regex-syntax", "0.8.6")?;
    let table = Table::start("regex-syntax 0.8.6", ["CPU seconds", "share", "reused"]);
    let mut first = None;
    let mut row = |name| -> Result {
        let (run, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || mutate(tool, root, &[]))?;
        run?;
        let share = 100.0 * time.div_duration_f64(*first.get_or_insert(time));
        table.row(
            name,
            [
                format!("{:.1}", time.as_secs_f64()),
                format!("{share:.1}%"),
                reused(root)?.to_string(),
            ],
        );
        Ok(())
    };
    row("first run")?;
    row("no change")?;
    let [file, old, new] = EDIT;
    fs::write(root.join(file), fs::read_to_string(root.join(file))?.replace(old, new))?;
    row("one function changed")
}

/// Applies the changes between two releases step by step, and returns the table's row. Verdicts are
/// counted, and compared with a fresh run, only for steps that reuse at least one.
fn series(tool: &Path, [name, from, to]: [&str; 3]) -> Result<[usize; 5]> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let root = &unpack(folders[0].path(), name, from)?;
    let goal = unpack(folders[1].path(), name, to)?;
    let mut files =
        Vec::from_iter(fs::read_dir(root.join("src"))?.flatten().map(|entry| entry.file_name()));
    files.sort();
    let mut steps = 0;
    let mut with_reuse = 0;
    let mut verdicts = 0;
    let mut all_reused = 0;
    let mut agree = 0;
    mutate(tool, root, &[])?;
    for file in files.iter().map(|name| Path::new("src").join(name)) {
        while steps < MAX_STEPS && make_first_change(&root.join(&file), &goal.join(&file))? {
            // A change that does not pass the tests by itself becomes part of the next step.
            if cargo(root, "test").is_err() {
                continue;
            }
            let again = mutate(tool, root, &[])?;
            let count = reused(root)?;
            steps += 1;
            if count > 0 {
                let fresh = mutate(tool, root, &["--fresh", "--record=target/fresh"])?;
                let pairs = again.iter().zip(&fresh);
                agree += pairs
                    .filter(|(a, b)| a.json["id"] == b.json["id"] && a.verdict == b.verdict)
                    .count();
                with_reuse += 1;
                verdicts += fresh.len();
                all_reused += count;
            }
        }
    }
    Ok([steps, with_reuse, verdicts, all_reused, agree])
}

/// Applies to `file` the first hunk of its difference from `goal`. Returns false if the two are the
/// same.
fn make_first_change(file: &Path, goal: &Path) -> Result<bool> {
    let diff =
        String::from_utf8(Command::new("diff").arg("-U1").args([file, goal]).output()?.stdout)?;
    let Some(heading) = diff.lines().find(|line| line.starts_with("@@")) else { return Ok(false) };
    let end = |side| -> Result<usize> {
        let span = &heading.split(' ').nth(side).ok_or("a hunk has two sides")?[1..];
        let (first, count) = span.split_once(',').unwrap_or((span, "1"));
        Ok(first.parse::<usize>()? + count.parse::<usize>()? - 1)
    };
    let old = fs::read_to_string(file)?;
    let new = fs::read_to_string(goal)?;
    let lines =
        new.split_inclusive('\n').take(end(2)?).chain(old.split_inclusive('\n').skip(end(1)?));
    fs::write(file, String::from_iter(lines))?;
    Ok(true)
}

/// Returns the number of verdicts that the latest run in `root` reused.
fn reused(root: &Path) -> Result<usize> {
    let count = json(&root.join("target/forall/mutation.json"))?["config"]["reused"].as_u64();
    Ok(count.ok_or("the report does not say what it reused")? as usize)
}
