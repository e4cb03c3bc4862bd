//! Draws the classes of a report as tables with bars.

use super::{Class, Report};

/// The most rows in a table. Classes that `cover!` requires are shown even past this limit.
const MAX_ROWS: usize = 20;
/// The width of a bar for 100%, in characters.
const BAR_WIDTH: usize = 20;

impl Report {
    pub(super) fn class_tables(&self) -> Vec<String> {
        let classes = self.classes.among(self.cases);
        let tables = classes.chunk_by(|a, b| a.table() == b.table());
        tables.map(|classes| table(classes, self.cases)).collect()
    }
}

fn table(classes: &[Class<'_>], cases: u64) -> String {
    let mut text = format!("{}:", classes[0].table().unwrap_or("Classes"));
    let (first, rest) = classes.split_at(classes.len().min(MAX_ROWS));
    let (required, hidden): (Vec<_>, Vec<_>) =
        rest.iter().partition(|class| class.required().is_some());
    for class in first.iter().chain(required) {
        text +=
            &row(&class.rounded_percent(), class.percent(), (class.count(), cases), class.label());
        text += &match (class.required(), class.among_random()) {
            (Some(required), Some(random)) => format!(
                " (needs {required}% of the random cases, and has {}%)",
                random.rounded_percent()
            ),
            (Some(required), None) => format!(" (needs {required}%)"),
            (None, _) => String::new(),
        };
    }
    if !hidden.is_empty() {
        text += &format!("\n    ... and {} more", hidden.len());
    }
    text
}

/// One row of a table, starting with a line break: the percentage as the text `shown`, the count, a
/// bar for `percent`, and the label.
pub(super) fn row(shown: &str, percent: f64, (count, total): (u64, u64), label: &str) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (percent.min(100.0) / 100.0 * (8 * BAR_WIDTH) as f64).ceil() as usize;
    let bar = "█".repeat(eighths / 8) + PARTS[eighths % 8];
    let digits = total.to_string().len();
    format!("\n  {shown:>6}%  {count:>digits$}  {bar:<BAR_WIDTH$}  {label}")
}
