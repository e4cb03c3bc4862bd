//! The tables. A crate on which the tool cannot do its work gets a row that says so.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Result;
use crate::known::{Bug, Subject};
use crate::published::{Copy, OwnTests};

/// The interval at which a search's output is read.
const POLL: Duration = Duration::from_millis(200);
/// The flag that picks the written file among the test targets.
const WRITTEN: &str = "--test forall_properties";

fn print_row(id: &str, cells: Result<String>) {
    println!(
        "| {} | {} |",
        id.replace('@', " "),
        cells.unwrap_or_else(|error| format!("error: {error}"))
    );
}

/// Prints how many functions of each crate the written file calls, and how many failures its trial shows.
pub fn coverage(ids: &[&str], tool: &Path) -> Result {
    println!(
        "| Crate | Public functions | May be called | Called | Tests | Failures | Seconds |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let cells = |id| -> Result<String> {
        let copy = Copy::of(id, OwnTests::Removed, tool)?;
        let start = Instant::now();
        let output = copy.run("write --verbose")?;
        let seconds = start.elapsed().as_secs();
        let list = copy.report(&format!("write/{}.tsv", copy.name))?;
        let all = list.lines().count();
        let [called, excluded] = ["called", "excluded"]
            .map(|status| list.lines().filter(|line| line.starts_with(status)).count());
        let file =
            fs::read_to_string(copy.root.join("tests/forall_properties.rs")).unwrap_or_default();
        let tests = file.matches("#[property").count();
        let failures = output
            .split_once("The trial found ")
            .and_then(|(_, rest)| rest.split(' ').next())
            .unwrap_or("0");
        Ok(format!("{all} | {} | {called} | {tests} | {failures} | {seconds}", all - excluded))
    };
    ids.iter().for_each(|id| print_row(id, cells(id)));
    Ok(())
}

/// Prints which command finds each known bug. A crate is searched for `time`, if that is given, or until
/// all its bugs are found.
pub fn bugs(
    subjects: impl Iterator<Item = &'static Subject>,
    time: Option<&str>,
    tool: &Path,
) -> Result {
    println!("| Crate | Bugs, and what finds each |\n|---|---|");
    let cells = |subject: &Subject| -> Result<String> {
        let copy = Copy::of(subject.id, OwnTests::Removed, tool)?;
        let trial = copy.run(&format!("write --verbose {}", subject.flags))?;
        let left = Vec::from_iter(
            subject.bugs.iter().filter(|bug| !bug.is_in(&trial) && !bug.signs.is_empty()),
        );
        let search = match time {
            Some(time) if !left.is_empty() => {
                search(&copy, &format!("--time {time} {}", subject.flags), &left)?
            }
            _ => String::new(),
        };
        let finder = |bug: &Bug| {
            let finder = [("`write`", &trial), ("`fuzz`", &search)]
                .into_iter()
                .find(|(_, output)| bug.is_in(output));
            format!("{}: {}", bug.name, finder.map_or("not found", |(command, _)| command))
        };
        Ok(Vec::from_iter(subject.bugs.iter().map(finder)).join("; "))
    };
    subjects.for_each(|subject| print_row(subject.id, cells(subject)));
    Ok(())
}

/// Prints how many properties of each crate's written file fail in a search of `time`. Its log has them.
pub fn failures(ids: &[&str], time: &str, tool: &Path) -> Result {
    println!("| Crate | Properties that fail |\n|---|--:|");
    let cells = |id| -> Result<String> {
        let copy = Copy::of(id, OwnTests::Removed, tool)?;
        copy.run("write")?;
        let output = search(&copy, &format!("--time {time}"), &[])?;
        let names = output.split("Property `").skip(1).filter_map(|text| text.split('`').next());
        Ok(BTreeSet::from_iter(names).len().to_string())
    };
    ids.iter().for_each(|id| print_row(id, cells(id)));
    Ok(())
}

/// Fuzzes the written file from an empty corpus until the search ends or has found all `bugs`, and returns
/// what it printed.
fn search(copy: &Copy, flags: &str, bugs: &[&Bug]) -> Result<String> {
    let path = copy.log("fuzz");
    let log = File::create(&path)?;
    let mut command = copy.forall(&format!("fuzz {WRITTEN} --corpus corpus {flags}"));
    let mut search =
        command.env("FORALL_SEED", "1").stdout(log.try_clone()?).stderr(log).spawn()?;
    let printed = || fs::read(&path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    while search.try_wait()?.is_none() {
        thread::sleep(POLL);
        let output = printed()?;
        // The tool ends at the second interruption, and takes its workers with it.
        if !bugs.is_empty() && bugs.iter().all(|bug| bug.is_in(&output)) {
            Command::new("kill").args(["-INT", &search.id().to_string()]).status()?;
        }
    }
    Ok(printed()?)
}

/// Prints the mutants of each crate that the written file kills, and those that its own tests do.
pub fn mutation(ids: &[&str], tool: &Path) -> Result {
    println!("| Crate | Mutants | Written file | Own tests |\n|---|--:|--:|--:|");
    let cells = |id| -> Result<String> {
        let copy = Copy::of(id, OwnTests::Kept, tool)?;
        let (mutants, by_own) = kills(&copy, "")?;
        let copy = Copy::of(id, OwnTests::Removed, tool)?;
        let output = copy.run("write")?;
        // A test that fails on the real code cannot grade a mutant.
        let failing = output
            .lines()
            .filter_map(|line| line.strip_prefix("FAILED "))
            .flat_map(|names| names.split(", "));
        let skipped = String::from_iter(failing.map(|name| format!(" --skip-test {name}")));
        let (of_written, by_written) = kills(&copy, &format!("{WRITTEN}{skipped}"))?;
        Ok(format!(
            "{mutants} | {}% | {}%",
            100 * by_written / of_written.max(1),
            100 * by_own / mutants.max(1)
        ))
    };
    ids.iter().for_each(|id| print_row(id, cells(id)));
    Ok(())
}

/// The number of mutants that `mutate` with these `flags` grades, and the number that it kills.
fn kills(copy: &Copy, flags: &str) -> Result<(usize, usize)> {
    copy.run(&format!("mutate --fresh --no-rebuild {flags}"))?;
    let report: Value = serde_json::from_str(&copy.report("mutation.json")?)?;
    let files = report["files"].as_object().into_iter().flat_map(|files| files.values());
    let mutants = files.filter_map(|file| file["mutants"].as_array()).flatten();
    let statuses = Vec::from_iter(mutants.filter_map(|mutant| mutant["status"].as_str()));
    let count = |wanted: &[&str]| statuses.iter().filter(|status| wanted.contains(status)).count();
    let killed = count(&["Killed", "Timeout"]);
    Ok((killed + count(&["Survived", "NoCoverage"]), killed))
}
