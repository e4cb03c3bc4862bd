//! What one line of observations says.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    TestCase(Case),
    /// The report of a pass.
    Info {
        content: String,
    },
    /// That of a failure.
    Alert {
        content: String,
    },
}

#[derive(Deserialize)]
pub struct Case {
    pub status: Status,
    pub status_reason: String,
    pub representation: String,
    pub how_generated: String,
    pub features: BTreeMap<String, Value>,
    pub metadata: Metadata,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    GaveUp,
}

#[derive(Deserialize)]
pub struct Metadata {
    /// How many choices made the case.
    pub size: Option<u64>,
}
