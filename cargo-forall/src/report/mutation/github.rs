//! A summary in Markdown, and what GitHub Actions shows of a run.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::words;
use crate::report::results::{Results, Tally};
use crate::util::terminal;

/// How many survivors are listed, and annotated. GitHub shows 10 annotations of a step, and 1 MiB of its summary.
const LISTED: usize = 100;

pub fn markdown(results: &Results) -> String {
    let Tally { score, statuses, .. } = Tally::of(&results.files);
    let mut text = format!(
        "## Mutants of {}: {score} killed ({} of {})\n\n",
        escaped(&results.title),
        score.part,
        score.whole
    );
    text.extend(words::partiality(results).map(|it| format!("**{it}**\n\n")));
    if !results.failures.is_empty() {
        text += "**The hunt has found that the real code fails.** The log has the case.\n\n";
    }
    text.extend(words::bag(results).map(|it| format!("{it}\n\n")));
    text += "| Status | Mutants |\n|---|---:|\n";
    text.extend(
        statuses
            .iter()
            .filter(|it| it.1 > 0)
            .map(|(status, number)| format!("| {status} | {number} |\n")),
    );
    let mut survivors = results.mutants().filter(|it| it.1.status().is_survivor()).peekable();
    if survivors.peek().is_some() {
        text += "\n| Survivor | Change | Why it lived |\n|---|---|---|\n";
    }
    for (file, mutant) in survivors.by_ref().take(LISTED) {
        let cells = [
            format!("{}:{}", file.name, mutant.start),
            mutant.description.clone(),
            words::reason(results, mutant),
        ];
        text += &format!("| {} |\n", cells.map(|it| escaped(&it)).join(" | "));
    }
    text.extend(
        Some(survivors.count())
            .filter(|&it| it > 0)
            .map(|it| format!("\nThe page has {it} more.\n")),
    );
    text
}

/// Users' text stays text. What is between two backticks is shown as code.
fn escaped(text: &str) -> String {
    let plain = |part: &str| -> String {
        let sign = |it: char| match it {
            ' ' | ',' | '/' | '\'' => it.to_string(),
            _ if it.is_control() => " ".to_owned(),
            _ if it.is_ascii_punctuation() => format!("&#{};", it as u8),
            _ => it.to_string(),
        };
        part.chars().map(sign).collect()
    };
    let parts = text.split('`').enumerate();
    parts
        .map(
            |(nth, it)| {
                if nth % 2 == 1 { format!("<code>{}</code>", plain(it)) } else { plain(it) }
            },
        )
        .collect()
}

/// The names of files start at `root`, and those of annotations at the top of the checkout.
pub fn tell(results: &Results, root: Option<&Path>) -> Result<()> {
    let top = env::var_os("GITHUB_WORKSPACE").and_then(|it| Path::new(&it).canonicalize().ok());
    let folder =
        root.zip(top).and_then(|(root, top)| root.strip_prefix(top).ok()).unwrap_or(Path::new(""));
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let survivors = results.mutants().filter(|it| it.1.status().is_survivor()).take(LISTED);
    let lines = survivors.map(|(file, it)| {
        let file = property(&folder.join(&file.name).to_string_lossy());
        let title = property(&it.description);
        let line = it.start.line;
        let column = it.start.column;
        let message = data(&words::reason(results, it));
        format!("::warning file={file},line={line},col={column},title={title}::{message}\n")
    });
    terminal::print(&lines.collect::<String>())?;
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|it| !it.is_empty()) else {
        return Ok(());
    };
    let append = || {
        File::options()
            .append(true)
            .create(true)
            .open(&path)?
            .write_all(markdown(results).as_bytes())
    };
    append().with_context(|| {
        format!("cannot add to {}, which GITHUB_STEP_SUMMARY names", path.display())
    })
}
