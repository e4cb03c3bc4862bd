//! The list of survivors that a team has accepted. A line names a mutant by its file, its change and its
//! line of code, and not by any number that an edit elsewhere would shift.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{File, Results, Verdict};
use crate::discover::Skip;
use crate::util::files;

const HEADING: &str =
    "# Copy the survivors that you accept to a file, and name that with --accepted.\n";

/// The name of each mutant of a file.
fn names(file: &File) -> Vec<String> {
    let mut counts = HashMap::new();
    let names = file.mutants.iter().map(|mutant| {
        let code = file.text.line(mutant.start.line);
        let column = file.text.offset(mutant.start);
        let text = format!(
            "{}: {} | {} ^ {}",
            file.name,
            mutant.description,
            &file.text[code.start..column],
            &file.text[column..code.end.max(column)]
        );
        // A shard may lack the mutants of the like lines before it.
        let own = file.text[code.clone()].trim();
        let before = file.text[..code.start].lines().rev();
        let in_function = before.take_while(|it| !it.contains("fn ") && !own.contains("fn "));
        let text = match in_function.filter(|it| it.trim() == own).count() {
            0 => plain(&text),
            twins => format!("{} | line {}", plain(&text), twins + 1),
        };
        match *counts.entry(text.clone()).and_modify(|it| *it += 1).or_insert(1) {
            1 => text,
            nth => format!("{text} | {nth}"),
        }
    });
    names.collect()
}

fn plain(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// A line for each survivor.
pub fn candidates(results: &Results) -> String {
    let named = results.files.iter().flat_map(|file| names(file).into_iter().zip(&file.mutants));
    named
        .filter(|(_, it)| it.status().is_survivor())
        .fold(HEADING.to_owned(), |text, (name, _)| text + &name + "\n")
}

pub struct Accepted(HashSet<String>);

impl Accepted {
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read(path).context("--accepted names a list of survivors")?;
        let lines = (1..)
            .zip(text.lines().map(plain))
            .filter(|(_, it)| !it.is_empty() && !it.starts_with('#'));
        let check = |(number, line): (usize, String)| {
            ensure!(
                line.contains(": ") && line.contains(" | ") && line.contains(" ^"),
                "{}:{number} names no mutant. Copy a whole line of survivors.txt, or start a comment with `#`",
                path.display()
            );
            Ok(line)
        };
        lines.map(check).collect::<Result<_>>().map(Self)
    }

    pub fn apply(&self, results: &mut Results) {
        for file in &mut results.files {
            for (name, mutant) in
                names(file).iter().zip(&mut file.mutants).filter(|it| self.0.contains(it.0))
            {
                if mutant.status().is_survivor() {
                    mutant.verdict = Verdict::Skipped(Skip::Accepted);
                } else if mutant.status().is_kill() {
                    eprintln!("note: this accepted survivor is now killed: {name}");
                }
            }
        }
    }
}
