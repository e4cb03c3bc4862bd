//! Writes `survivors.txt`, and applies the list of accepted survivors that `--accepted` names.
//!
//! A line names a mutant by its file, its change and its line of code, and not by a line number,
//! which any edit above it would shift. Suffixes tell identical mutants apart:
//!
//! | Suffix | Meaning |
//! |---|---|
//! | `\| line 2` | on the second of several identical lines of its function |
//! | `\| 2` | the second mutant of its file that would otherwise have this name |
//! | `\| exact` | the other suffixes count from the real start of the function |
//!
//! Users commit these lists, and the lists of version 0.1.0 count identical lines from the nearest
//! line above that contains `fn `, which may be a comment. So each mutant has two [`Names`], and
//! `| exact` is written only where one mutant's name could be taken for another's.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{File, Results, Verdict};
use crate::discover::Skip;
use crate::util::files;

/// The first line of `survivors.txt`.
pub const HEADING: &str =
    "# Copy the survivors that you accept to a file, and name that with --accepted.\n";

/// The names of one mutant. In most code the two are the same.
struct Names {
    /// The mutant's index in its file, or `None` if the run has left it out.
    mutant: Option<usize>,
    /// The name with identical lines counted from the start of the function.
    exact: String,
    /// The name with identical lines counted from the nearest line that contains `fn `.
    textual: String,
}

impl Names {
    /// The name that cannot be taken for a textual one.
    fn marked(&self) -> String {
        format!("{} | exact", self.exact)
    }
}

/// The mutants of a file whose names differ only in their suffixes.
#[derive(Default)]
struct Lookalikes(Vec<Names>);

impl Lookalikes {
    /// Names the mutants of `file` whose [`change`] satisfies `is_wanted`, and groups them. Only
    /// those are named, since each name holds a whole line, which may be a table of megabytes.
    fn all_in(file: &File, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let mut groups = HashMap::<String, Self>::new();
        let mut exact_uses = HashMap::new();
        let mut textual_uses = HashMap::new();
        let left_out = file.left_out.iter().map(|mutant| (None, mutant.clone()));
        let present =
            (0..).zip(&file.mutants).map(|(index, mutant)| (Some(index), mutant.change()));
        // After a merge, a mutant that one shard left out is present too, and that entry wins.
        let mut all = BTreeMap::new();
        for (index, mutant) in left_out.chain(present) {
            all.insert((mutant.start, mutant.id), (index, mutant));
        }
        for (index, mutant) in all.into_values() {
            let change = change(file, &mutant.description);
            if !is_wanted(&change) {
                continue;
            }
            let line = file.text.line(mutant.start.line);
            let column = file.text.offset(mutant.start);
            let before = &file.text[line.start..column];
            let after = &file.text[column..line.end.max(column)];
            let stem = single_spaced(&format!("{change} {before} ^ {after}"));

            let code = file.text[line.clone()].trim();
            let above = || file.text[..line.start].lines().rev().map(str::trim);
            let in_function = above().take(mutant.start.line.saturating_sub(mutant.function_line));
            let exact_copies = in_function.filter(|other| *other == code).count();
            let since_fn =
                above().take_while(|other| !other.contains("fn ") && !code.contains("fn "));
            let textual_copies = since_fn.filter(|other| *other == code).count();

            let exact = with_suffixes(&stem, exact_copies, &mut exact_uses);
            let textual = with_suffixes(&stem, textual_copies, &mut textual_uses);
            // A name with no suffix means the first copy, even if that has no such mutant.
            let textual = if textual == stem && exact_copies > 0 { exact.clone() } else { textual };
            groups.entry(stem).or_default().0.push(Names { mutant: index, exact, textual });
        }
        groups.into_values().collect()
    }

    fn has_exact(&self, name: &str) -> bool {
        self.0.iter().any(|names| names.exact == name)
    }

    fn has_textual(&self, name: &str) -> bool {
        self.0.iter().any(|names| names.textual == name)
    }

    /// Each mutant's index, with the name under which `survivors.txt` lists it.
    fn written(&self) -> impl Iterator<Item = (usize, String)> {
        let differs = |names: &Names| names.exact != names.textual;
        let is_ambiguous =
            self.0.iter().any(|names| differs(names) && self.has_textual(&names.exact));
        self.0.iter().filter_map(move |names| {
            let name =
                if is_ambiguous && differs(names) { names.marked() } else { names.exact.clone() };
            Some((names.mutant?, name))
        })
    }

    /// The mutants that `list` names. A name that fits two mutants is read as a textual one, unless
    /// the list has another name of this group that can only be an exact one.
    fn listed_in(&self, list: &BTreeSet<String>) -> impl Iterator<Item = &Names> {
        let is_exact_list = self
            .0
            .iter()
            .any(|names| list.contains(&names.exact) && !self.has_textual(&names.exact));
        self.0.iter().filter(move |names| {
            let means_another = is_exact_list && self.has_exact(&names.textual);
            list.contains(&names.marked())
                || is_exact_list && list.contains(&names.exact)
                || !means_another && list.contains(&names.textual)
        })
    }
}

/// The start of a mutant's name, up to its line of code.
fn change(file: &File, description: &str) -> String {
    single_spaced(&format!("{}: {description} |", file.name))
}

/// The name of a mutant whose line has `copies_above` identical lines before it. `uses` counts how
/// often each name has been given out.
fn with_suffixes(stem: &str, copies_above: usize, uses: &mut HashMap<String, usize>) -> String {
    let name = match copies_above {
        0 => stem.to_owned(),
        copies => format!("{stem} | line {}", copies + 1),
    };
    let count = uses.entry(name.clone()).or_default();
    *count += 1;
    if *count == 1 { name } else { format!("{name} | {count}") }
}

fn single_spaced(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// The text of `survivors.txt`: a heading, and the name of each survivor on a line of its own.
pub fn survivor_list(results: &Results) -> String {
    let mut text = HEADING.to_owned();
    for file in &results.files {
        let survivors = file.mutants.iter().filter(|mutant| mutant.status().is_survivor());
        let changes =
            HashSet::<_>::from_iter(survivors.map(|mutant| change(file, &mutant.description)));
        let groups = Lookalikes::all_in(file, |change| changes.contains(change));
        let mut names = Vec::from_iter(groups.iter().flat_map(Lookalikes::written));
        names.retain(|(mutant, _)| file.mutants[*mutant].status().is_survivor());
        names.sort();
        text.extend(names.into_iter().map(|(_, name)| name + "\n"));
    }
    text
}

/// The names of the survivors that a team has accepted, and wants left out of the score.
pub struct Accepted(BTreeSet<String>);

impl Accepted {
    /// Reads a list. Blank lines, comments and the amount of white space do not matter.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read(path).context("--accepted names a list of survivors")?;
        let mut names = BTreeSet::new();
        for (number, line) in (1..).zip(text.lines().map(single_spaced)) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            ensure!(
                line.contains(": ") && line.contains(" | ") && line.contains(" ^"),
                "{}:{number} names no mutant. Copy a whole line of survivors.txt, or start a comment with `#`",
                path.display()
            );
            names.insert(line);
        }
        Ok(Self(names))
    }

    fn has_name_starting_with(&self, start: &str) -> bool {
        self.0.range(start.to_owned()..).next().is_some_and(|name| name.starts_with(start))
    }

    /// Marks the listed survivors as skipped, and prints a note for each listed mutant that is
    /// killed.
    pub fn apply(&self, results: &mut Results) {
        for file in &mut results.files {
            let groups = Lookalikes::all_in(file, |change| self.has_name_starting_with(change));
            let mut listed =
                Vec::from_iter(groups.iter().flat_map(|group| group.listed_in(&self.0)));
            listed.sort_by_key(|names| names.mutant);
            for names in listed {
                let Some(index) = names.mutant else { continue };
                let mutant = &mut file.mutants[index];
                if mutant.status().is_survivor() {
                    mutant.verdict = Verdict::Skipped(Skip::Accepted);
                } else if mutant.status().is_kill() {
                    let name =
                        if self.0.contains(&names.textual) { &names.textual } else { &names.exact };
                    eprintln!("note: this accepted survivor is now killed: {name}");
                }
            }
        }
    }
}
