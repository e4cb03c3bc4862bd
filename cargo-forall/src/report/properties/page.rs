//! Renders `report.html`, which shows the cases that the properties ran on and the results of the
//! last fuzzing run. Both `report` and `fuzz` write it.

use std::path::Path;

use anyhow::Result;
use askama::Template;

use super::property::{Outcome, Property};
use crate::report::fuzzing::FuzzResults;
use crate::util::{files, progress};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    properties: &'a [Property],
    search: Option<&'a FuzzResults>,
}

/// Writes the page into `folder`. `search` holds the results of `fuzz`, if it has been run.
pub fn write(
    folder: &Path,
    title: &str,
    properties: &[Property],
    search: Option<&FuzzResults>,
) -> Result<()> {
    let path = folder.join("report.html");
    files::create_folder(folder)?;
    files::update(&path, &Page { title, properties, search }.render()?)?;
    progress::wrote(&path);
    Ok(())
}
