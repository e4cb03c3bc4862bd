//! What a test has to say: the results of our properties, and the message of a panic.

use std::fs;
use std::path::Path;

use crate::report::results::Counterexample;
use crate::util::text::excerpt;

/// Names the file to which the library adds a line for each property. `harness/graded.rs` there has
/// the format.
pub const VARIABLE: &str = "__FORALL_RESULTS";

/// How many characters of a message are kept.
const LONGEST_MESSAGE: usize = 300;

#[derive(Default)]
pub struct Properties {
    pub has_run: bool,
    pub counterexample: Option<Counterexample>,
}

impl Properties {
    /// Leaves no file for the next run. Lines of other versions are passed over.
    pub fn take(file: &Path) -> Self {
        let Ok(text) = fs::read_to_string(file) else { return Self::default() };
        let _ = fs::remove_file(file);
        let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("1\t")).collect();
        let counterexample = lines.iter().rev().find_map(|line| {
            let (found, bindings) = line.strip_prefix("falsified\t")?.split_once('\t')?;
            let found = found.to_owned();
            let bindings = bindings.replace('\t', "\n");
            Some(Counterexample { found, bindings, is_shrunk: true })
        });
        Self { has_run: !lines.is_empty(), counterexample }
    }
}

/// The start of the last panic's message, on one line.
pub fn panic_message(output: &str) -> String {
    let after = output.rsplit_once(" panicked at ").and_then(|(_, rest)| rest.split_once('\n'));
    let lines = after.unwrap_or_default().1.lines();
    let message = lines.take_while(|line| !line.is_empty() && !line.starts_with("note: run with"));
    excerpt(&message.collect::<Vec<_>>().join(" "), LONGEST_MESSAGE)
}
