//! Markdown tables, printed a line at a time so that a long measurement shows its progress.

/// A table whose heading has been printed. Columns are padded to read well in a terminal.
pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    /// Starts a table by printing its heading: `label` above the names of the rows, and then
    /// `columns`.
    pub fn start(label: &str, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        let columns: Vec<_> = columns.into_iter().map(|c| c.to_string()).collect();
        let widths = columns.iter().map(|column| column.len().max(7)).collect();
        let table = Self { widths };
        table.row(label, &columns);
        table.row("---", columns.iter().map(|_| "---:"));
        table
    }

    /// Prints one row.
    pub fn row(&self, name: &str, cells: impl IntoIterator<Item = impl ToString>) {
        print!("| {name:<36} |");
        for (cell, &width) in cells.into_iter().zip(&self.widths) {
            print!(" {:>width$} |", cell.to_string());
        }
        println!();
    }
}
