//! What a second run of `cargo forall mutate` costs, and whether it says what a fresh one does.

use std::fs;
use std::path::Path;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::published::{build_tool, json, mutate, unpack};
use crate::{Result, system};

/// The files of each take the places of those before, one at a time.
const RELEASES: [&str; 2] = ["1.0.20", "1.0.26"];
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
    if options.wants("semver") {
        series(tool)?;
    }
    Ok(())
}

fn cost(tool: &Path) -> Result {
    let folder = tempfile::tempdir()?;
    let root = &unpack(folder.path(), "regex-syntax", "0.8.6")?;
    let table = Table::start("regex-syntax 0.8.6", ["CPU seconds", "share", "reused"]);
    let mut first = None;
    let mut row = |name| -> Result {
        let (run, time) =
            system::cpu_time(UsageWho::RUSAGE_CHILDREN, || mutate(tool, root, &["--no-rebuild"]))?;
        run?;
        let share = 100.0 * time.div_duration_f64(*first.get_or_insert(time));
        table.row(
            name,
            [format!("{:.1}", time.as_secs_f64()), format!("{share:.1}%"), reused(root)?],
        );
        Ok(())
    };
    row("first run")?;
    row("no change")?;
    let [file, old, new] = EDIT;
    fs::write(root.join(file), fs::read_to_string(root.join(file))?.replace(old, new))?;
    row("one function changed")
}

fn series(tool: &Path) -> Result {
    let folder = tempfile::tempdir()?;
    let root = &unpack(folder.path(), "semver", RELEASES[0])?;
    let table = Table::start("semver", ["mutants", "reused", "agree"]);
    mutate(tool, root, &[])?;
    for version in &RELEASES[1..] {
        let folder = tempfile::tempdir()?;
        let release = unpack(folder.path(), "semver", version)?;
        let mut files =
            Vec::from_iter(fs::read_dir(release.join("src"))?.flatten().map(|it| it.file_name()));
        files.sort();
        for file in files.iter().map(|it| Path::new("src").join(it)) {
            let text = fs::read(release.join(&file))?;
            if fs::read(root.join(&file))? == text {
                continue;
            }
            fs::write(root.join(&file), text)?;
            let (again, count) = (mutate(tool, root, &[])?, reused(root)?);
            let fresh = if count == "0" {
                None
            } else {
                Some(mutate(tool, root, &["--fresh", "--record=target/fresh"])?)
            };
            let agree = fresh.map_or(String::new(), |fresh| {
                let pairs = again.iter().zip(&fresh);
                pairs
                    .filter(|(a, b)| a.json["id"] == b.json["id"] && a.verdict == b.verdict)
                    .count()
                    .to_string()
            });
            table.row(
                &format!("{version}, {}", file.display()),
                [again.len().to_string(), count, agree],
            );
        }
    }
    Ok(())
}

fn reused(root: &Path) -> Result<String> {
    Ok(json(&root.join("target/forall/mutation.json"))?["config"]["reused"].to_string())
}
