//! The classes of a report, as tables with bars.

use super::{Class, Report};

/// How many rows a table has, besides those of required classes.
const MOST_ROWS: usize = 20;
/// The length of a bar of 100%.
const BAR: usize = 20;

impl Report {
    pub(super) fn class_tables(&self) -> Vec<String> {
        let classes = self.classes.among(self.cases);
        let tables = classes.chunk_by(|a, b| a.table() == b.table());
        tables.map(|classes| table(classes, self.cases)).collect()
    }
}

fn table(classes: &[Class<'_>], cases: u64) -> String {
    let mut text = format!("{}:", classes[0].table().unwrap_or("Classes"));
    let (first, rest) = classes.split_at(classes.len().min(MOST_ROWS));
    let (required, hidden): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.required().is_some());
    for class in first.iter().chain(required) {
        text +=
            &row(&class.rounded_percent(), class.percent(), (class.count(), cases), class.label());
        text.extend(class.required().map(|required| format!(" (needs {required}%)")));
    }
    if !hidden.is_empty() {
        text += &format!("\n    ... and {} more", hidden.len());
    }
    text
}

/// A new line, with `percent` as it is `shown` and as a bar.
pub(super) fn row(shown: &str, percent: f64, (count, total): (u64, u64), label: &str) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (percent.min(100.0) / 100.0 * (8 * BAR) as f64).ceil() as usize;
    let bound = "█".repeat(eighths / 8) + PARTS[eighths % 8];
    let digits = total.to_string().len();
    format!("\n  {shown:>6}%  {count:>digits$}  {bound:<BAR$}  {label}")
}
