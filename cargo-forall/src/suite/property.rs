//! Reads what a test printed: the report of one of our properties, or a panic.

use crate::results::Counterexample;
use crate::text::excerpt;

/// How many characters of a message are kept.
const LONGEST_MESSAGE: usize = 300;

/// Of a test that passed.
pub fn is_property(output: &str) -> bool {
    output.lines().any(|line| line.starts_with("OK, passed ") || line.starts_with("OK, failed as "))
}

pub fn counterexample(output: &str) -> Option<Counterexample> {
    let mut lines = output.lines();
    let found = lines.find_map(|line| line.strip_prefix("Property `")?.split_once("` failed "))?.1;
    lines.find(|line| !line.is_empty()).filter(|line| line.starts_with("Counterexample"))?;
    let bindings: Vec<_> = lines.map_while(|line| line.strip_prefix("    ")).collect();
    Some(Counterexample {
        found: found.trim_end_matches('.').to_owned(),
        bindings: bindings.join("\n"),
        is_shrunk: true,
    })
}

/// The start of the last panic's message, on one line.
pub fn panic_message(output: &str) -> String {
    let after = output.rsplit_once(" panicked at ").and_then(|(_, rest)| rest.split_once('\n'));
    let lines = after.unwrap_or_default().1.lines();
    let message = lines.take_while(|line| !line.is_empty() && !line.starts_with("note: run with"));
    excerpt(&message.collect::<Vec<_>>().join(" "), LONGEST_MESSAGE)
}
