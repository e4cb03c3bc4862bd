//! `report.html`: what the properties ran on, and how the last guided search went.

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
