//! The events that the library writes as JSON lines when `FORALL_OBSERVE` is set. The format is
//! that of Hypothesis's observations, and only the fields that `report` uses are read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// One observed event of a property.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    TestCase(ObservedCase),
    /// The property has passed, with this report.
    Info {
        content: String,
    },
    /// The property has failed, with this report.
    Alert {
        content: String,
    },
}

/// One observed test case.
#[derive(Deserialize)]
pub struct ObservedCase {
    pub status: Status,
    /// The reason for which the case was rejected or failed.
    pub status_reason: String,
    /// The case's values, as text.
    pub representation: String,
    pub how_generated: String,
    /// The case's labels, collected values and counts of rules, by name.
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
    /// The number of choices that the case was made from, if that is known.
    pub size: Option<u64>,
}
