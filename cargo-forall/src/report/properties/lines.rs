//! Reads the files of JSON lines that properties write when `FORALL_OBSERVE` is set, for the
//! commands `report` and `fuzz`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::event::Event;
use super::property::Property;

#[derive(Deserialize)]
struct Line {
    property: String,
    /// The time at which the property's run began, which tells several runs of one property apart.
    run_start: f64,
    #[serde(flatten)]
    event: Event,
}

/// Reads every file in `folder`, and returns a summary of each run of a property, sorted by target
/// and name.
pub fn read(folder: &Path) -> Result<Vec<Property>> {
    let mut properties = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        let target = name.split('.').next().unwrap_or_default();
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        for (number, line) in (1..).zip(BufReader::new(file).split(b'\n')) {
            match serde_json::from_slice(&line?) {
                Ok(Line { property, run_start, event }) => properties
                    .entry((target.to_owned(), property.clone(), run_start.to_bits()))
                    .or_insert_with(|| {
                        let name =
                            property.split_once("::").map_or(&*property, |(_target, name)| name);
                        Property::new(target, name.to_owned())
                    })
                    .add(event),
                // A test that crashes may leave half a line.
                Err(error) => eprintln!("warning: left out {}:{number}: {error}", path.display()),
            }
        }
    }
    Ok(properties.into_values().collect())
}
