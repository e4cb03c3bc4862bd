//! Turns the results of `mutate` or `merge` into reports: a summary on the terminal, and files in
//! HTML, JSON and Markdown.

pub mod github;
mod matrix;
mod page;
mod stryker;
mod summary;
mod words;

use std::path::Path;

use anyhow::Result;

use super::results::{Results, accepted, shard_file_name};
use crate::util::{files, progress, terminal};

/// The names of the report files, in the order in which [`publish`] renders them.
const NAMES: [&str; 4] = ["mutation.json", "index.html", "summary.md", "survivors.txt"];

/// Writes the reports into `folder`, and prints the summary.
pub fn publish(results: &Results, folder: &Path) -> Result<()> {
    let texts = [
        stryker::report(results).to_string(),
        page::render(results)?,
        github::markdown(results),
        accepted::survivor_list(results),
    ];
    let mut reports = Vec::from_iter(NAMES.map(String::from).into_iter().zip(texts));
    if let Some(shard) = results.shard {
        reports.push((shard_file_name(shard), serde_json::to_string(results)?));
    }
    files::create_folder(folder)?;
    reports.iter().try_for_each(|(name, text)| files::update(&folder.join(name), text))?;
    terminal::print(&summary::Summary(results).to_string())?;
    for (name, _) in &reports {
        progress::wrote(&folder.join(name));
    }
    Ok(())
}

/// Whether a file has the name of a report, so that an earlier run may have written it.
pub fn is_report(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    NAMES.contains(&&*name) || name.starts_with("shard-")
}
