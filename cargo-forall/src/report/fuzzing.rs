//! How a guided search went. It is kept beside the page, so that a later `report` shows it too.

use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::results::Ratio;
use crate::util::files;

const FILE: &str = "search.json";

#[derive(Serialize, Deserialize)]
pub struct FuzzResults {
    /// When it ended.
    pub date: String,
    pub properties: Vec<FuzzedProperty>,
    pub files: Vec<FileCoverage>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FuzzedProperty {
    /// That of its test, and of the block if that is not the first.
    pub name: String,
    /// The root of its test's crate.
    pub file: String,
    pub state: State,
    pub cases: u64,
    pub valid: u64,
    /// How many are in its corpus.
    pub kept: u64,
    pub time: Duration,
    /// How much of that time had passed when a case last did something new.
    pub last_find: Duration,
    /// Each time at which its cases had taken more edges, and how many.
    pub growth: Vec<(Duration, u64)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum State {
    #[default]
    Passing,
    /// These have the text that says why.
    Failed(String),
    Unsearched(String),
}

/// How much of one file of the subject the cases reached.
#[derive(Serialize, Deserialize)]
pub struct FileCoverage {
    pub name: String,
    /// How many lines begin a statement or an arm.
    pub lines: usize,
    /// Those that no case reached, with their numbers.
    pub missed: Vec<(usize, String)>,
}

impl FuzzResults {
    /// There is none if no search has run, or if another release wrote it in another form.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        files::update(&folder.join(FILE), &serde_json::to_string(self)?)
    }

    pub fn lines(&self) -> Ratio {
        let ratios = || self.files.iter().map(FileCoverage::ratio);
        Ratio { part: ratios().map(|it| it.part).sum(), whole: ratios().map(|it| it.whole).sum() }
    }
}

impl FileCoverage {
    pub fn ratio(&self) -> Ratio {
        Ratio { part: self.lines - self.missed.len(), whole: self.lines }
    }
}

impl FuzzedProperty {
    pub fn edges(&self) -> u64 {
        self.growth.last().map_or(0, |point| point.1)
    }

    /// Cases a second.
    pub fn speed(&self) -> u64 {
        if self.time.is_zero() { 0 } else { (self.cases as f64 / self.time.as_secs_f64()) as u64 }
    }

    /// The outline of its growth, in a square of 100 with the origin at the lower left.
    pub fn outline(&self) -> String {
        let step = |&(time, edges): &(Duration, u64)| {
            let across = 100.0 * time.div_duration_f64(self.time.max(Duration::from_nanos(1)));
            format!("H{across:.1}V{:.1}", 100.0 - 100.0 * edges as f64 / self.edges() as f64)
        };
        format!("M0 100{}H100V100", String::from_iter(self.growth.iter().map(step)))
    }
}

impl State {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Passing => None,
            Self::Failed(text) | Self::Unsearched(text) => Some(text),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passing => "passed",
            Self::Failed(_) => "failed",
            Self::Unsearched(_) => "unsearched",
        })
    }
}
