//! Writes `summary.md`, and for `--github` shows the survivors in GitHub Actions.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::words;
use crate::report::results::{Results, Tally};
use crate::util::terminal;

/// At most this many survivors are listed or annotated. GitHub limits both the annotations of a
/// step and the size of its summary.
const MAX_LISTED: usize = 100;

/// The text of `summary.md`: the score, the counts by status, and a table of survivors.
pub fn markdown(results: &Results) -> String {
    let Tally { score, statuses, .. } = Tally::of(&results.files);
    let mut text = format!(
        "## Mutants of {}: {score} killed ({} of {})\n\n",
        escaped(&results.title),
        score.part,
        score.whole
    );
    text.extend(words::partial_note(results).map(|note| format!("**{note}**\n\n")));
    if !results.failures.is_empty() {
        text += "**The hunt has found that the real code fails.** The log has the case.\n\n";
    }
    text.extend(words::hunt_summary(results).map(|note| format!("{note}\n\n")));
    text += "| Status | Mutants |\n|---|---:|\n";
    text.extend(
        statuses
            .iter()
            .filter(|(_, number)| *number > 0)
            .map(|(status, number)| format!("| {status} | {number} |\n")),
    );
    let mut survivors = results.survivors().peekable();
    if survivors.peek().is_some() {
        text += "\n| Survivor | Change | Why it lived |\n|---|---|---|\n";
    }
    for (file, mutant) in survivors.by_ref().take(MAX_LISTED) {
        let cells = [
            format!("{}:{}", file.name, mutant.start),
            mutant.description.clone(),
            words::reason(results, mutant),
        ];
        text += &format!("| {} |\n", cells.map(|cell| escaped(&cell)).join(" | "));
    }
    let more = survivors.count();
    if more > 0 {
        text += &format!("\nThe page has {more} more.\n");
    }
    text
}

/// Escapes text so that Markdown shows it as it is, even in a table. What is between two backticks
/// is shown as code.
fn escaped(text: &str) -> String {
    let plain = |part: &str| -> String {
        let sign = |character: char| match character {
            ' ' | ',' | '/' | '\'' => character.to_string(),
            _ if character.is_control() => " ".to_owned(),
            _ if character.is_ascii_punctuation() => format!("&#{};", character as u8),
            _ => character.to_string(),
        };
        part.chars().map(sign).collect()
    };
    let parts = text.split('`').enumerate();
    parts
        .map(
            |(nth, part)| {
                if nth % 2 == 1 { format!("<code>{}</code>", plain(part)) } else { plain(part) }
            },
        )
        .collect()
}

/// Prints an annotation for each survivor, and appends the Markdown summary to that of the job.
/// `root` is the workspace's folder, which is needed because annotations name files from the top of
/// the checkout.
pub fn annotate(results: &Results, root: Option<&Path>) -> Result<()> {
    let top = env::var_os("GITHUB_WORKSPACE").and_then(|top| Path::new(&top).canonicalize().ok());
    let folder =
        root.zip(top).and_then(|(root, top)| root.strip_prefix(top).ok()).unwrap_or(Path::new(""));
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let survivors = results.survivors().take(MAX_LISTED);
    let lines = survivors.map(|(file, mutant)| {
        let file = property(&folder.join(&file.name).to_string_lossy());
        let title = property(&mutant.description);
        let line = mutant.start.line;
        let column = mutant.start.column;
        let message = data(&words::reason(results, mutant));
        format!("::warning file={file},line={line},col={column},title={title}::{message}\n")
    });
    terminal::print(&lines.collect::<String>())?;
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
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
