//! Writes a line of JSON for each case under `FORALL_OBSERVE`, in the format of Hypothesis that
//! Tyche reads. `cargo forall report` reads these files too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Map, Value, json};

use super::test_block::TestBlock;
use crate::engine::case::Status;
use crate::engine::case::annotations::Annotations;
use crate::engine::execute::Execution;
use crate::report::{Binding, FailureKind, Mark, Origin, Report, SearchMethod};

/// Appends the cases of one run to its test's file of observations.
pub(super) struct Observer {
    file: File,
    path: PathBuf,
    property: String,
    run_start: f64,
    /// The first error in writing. It is reported when the run ends, so that it hides no failure.
    error: Option<io::Error>,
}

impl Observer {
    pub fn open(folder: &Path, test: &TestBlock) -> Result<Self, String> {
        let path = folder.join(test.file_stem() + ".jsonl");
        let file = fs::create_dir_all(folder)
            .and_then(|()| File::options().read(true).append(true).create(true).open(&path))
            .map_err(|error| problem(&path, &error))?;
        // Viewers group by this name alone, and two targets may have tests of the same name.
        let property = match test.block {
            1 => format!("{}::{}", test.target, test.name),
            block => format!("{}::{} (block {block})", test.target, test.name),
        };
        let run_start = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Ok(Self { file, path, property, run_start, error: None })
    }

    pub fn case(&mut self, execution: &Execution, origin: &Origin) {
        let (status, reason) = match &execution.status {
            // The share of rejected cases is to describe the strategies.
            Status::Rejected(_) if *origin == Origin::Generated(SearchMethod::Edited) => return,
            Status::Passed => ("passed", ""),
            Status::Failed(fault) => ("failed", fault.panic.message.as_str()),
            Status::Rejected(reject) => ("gave_up", reject.reason()),
            Status::Skipped => return,
        };
        let how = match origin {
            Origin::Generated(SearchMethod::Random) => "generated at random",
            Origin::Generated(SearchMethod::Enumerated) => "enumerated",
            Origin::Generated(SearchMethod::Targeted) => "targeted",
            Origin::Generated(SearchMethod::Fuzzed | SearchMethod::Guided) => "fuzzed",
            Origin::Generated(SearchMethod::WhileShrinking) => "met while shrinking",
            Origin::Generated(SearchMethod::Edited) => "edited",
            Origin::Example(_) | Origin::DrawnExample(_) => "explicit example",
            Origin::Sample(_) | Origin::WrittenSample(_) => "sample",
            Origin::Saved(..) | Origin::Token => "replayed",
        };
        let bindings = &execution.description.bindings;
        let draws = &execution.description.draw_seconds;
        let whole = execution.description.total_seconds;
        let mut line = self.case_line(status, reason, how, bindings);
        line["features"] = features(execution).into();
        line["metadata"] =
            json!({ "size": execution.values.len(), "notes": execution.description.notes });
        line["timing"]["execute:test"] = (whole - draws.iter().sum::<f64>()).max(0.0).into();
        for (name, &seconds) in distinct_names(bindings).iter().zip(draws) {
            line["timing"][format!("generate:{name}")] = seconds.into();
        }
        self.write(line);
    }

    /// Writes the shrunk cases and the report. The report is marked as an alert unless the test
    /// `passes`. Returns the first error of any write.
    pub fn finish(mut self, report: &Report, passes: bool) -> Result<(), String> {
        for failure in
            report.failures().iter().filter(|failure| failure.kind() == FailureKind::Falsified)
        {
            let how = "minimal failing example";
            self.write(self.case_line("failed", failure.message(), how, failure.shrunk()));
        }
        let kind = if passes { "info" } else { "alert" };
        self.write(json!({ "type": kind, "title": "Report", "content": report.to_string() }));
        self.error.map_or(Ok(()), |error| Err(problem(&self.path, &error)))
    }

    fn case_line(&self, status: &str, reason: &str, how: &str, bindings: &[Binding]) -> Value {
        let values = bindings.iter().map(|binding| binding.value().into());
        let lines: Vec<_> = bindings.iter().map(ToString::to_string).collect();
        json!({
            "type": "test_case",
            "status": status,
            "status_reason": reason,
            "representation": lines.join("\n"),
            "arguments": Map::from_iter(distinct_names(bindings).into_iter().zip(values)),
            "how_generated": how,
            "features": {},
            "coverage": null,
            "timing": {},
            "metadata": {},
        })
    }

    /// Appends one line. It holds a lock, since several shards or blocks of one test may write at
    /// once.
    fn write(&mut self, mut line: Value) {
        line["property"] = self.property.as_str().into();
        line["run_start"] = self.run_start.into();
        let text = format!("{line}\n");
        let mut file = &self.file;
        let written = file.lock().and_then(|()| file.write_all(text.as_bytes())).and(file.unlock());
        self.error = self.error.take().or(written.err());
    }
}

/// The labels, scores and rule counts of a case, as the format's features. A label has an empty
/// value, and a collected number stays a number, so that a viewer can plot it.
fn features(execution: &Execution) -> Map<String, Value> {
    let feature = |Mark { table, label, .. }: &Mark| match table {
        None => (label.clone(), "".into()),
        Some(table) => {
            (table.clone(), label.parse().map_or_else(|_| label.as_str().into(), Value::Number))
        }
    };
    let Annotations { classes, rules, .. } = &execution.annotations;
    let scores = execution
        .feedback
        .scores
        .iter()
        .map(|(target, score)| (format!("target:{target}"), (*score).into()));
    let rules = rules.iter().flat_map(|rules| &rules.counts);
    let rules = rules.map(|rule| (format!("rule:{}", rule.name), rule.ran.into()));
    classes.iter().filter(|mark| mark.holds).map(feature).chain(scores).chain(rules).collect()
}

/// The names of `bindings`. A name that occurs again, as in a loop, gets a number appended.
fn distinct_names(bindings: &[Binding]) -> Vec<String> {
    let mut counts = std::collections::HashMap::new();
    let name = |name| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
        1 => String::from(name),
        count => format!("{name} ({count})"),
    };
    bindings.iter().map(Binding::name).map(name).collect()
}

fn problem(path: &Path, error: &io::Error) -> String {
    format!(
        "FORALL_OBSERVE takes a folder to write in, and {} cannot be written: {error}",
        path.display()
    )
}
