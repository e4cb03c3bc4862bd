//! The classes of a report, as tables with bars.

use super::{Class, Report};

/// How many rows a table has, besides those of required classes.
const MOST_ROWS: usize = 20;
/// The length of a bar of 100%.
const BAR: usize = 20;

impl Report {
    pub(super) fn class_tables(&self) -> impl Iterator<Item = String> {
        let classes: Vec<_> = self.classes().collect();
        let tables = classes.chunk_by(|a, b| a.table() == b.table());
        tables
            .map(|classes| table(classes, self.cases.to_string().len()))
            .collect::<Vec<_>>()
            .into_iter()
    }
}

/// `digits` is the width of a count.
fn table(classes: &[Class<'_>], digits: usize) -> String {
    let mut text = format!("{}:", classes[0].table().unwrap_or("Classes"));
    let (first, rest) = classes.split_at(classes.len().min(MOST_ROWS));
    let (required, hidden): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.required().is_some());
    for class in first.iter().chain(required) {
        let (percent, count, bar) = (class.rounded_percent(), class.count(), bar(class));
        text += &format!("\n  {percent:>6}%  {count:>digits$}  {bar:<BAR$}  {}", class.label());
        text.extend(class.required().map(|required| format!(" (needs {required}%)")));
    }
    if !hidden.is_empty() {
        text += &format!("\n    ... and {} more", hidden.len());
    }
    text
}

fn bar(class: &Class<'_>) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (class.percent().min(100.0) / 100.0 * (8 * BAR) as f64).ceil() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}
