//! The benchmark's tables, one in each module, and the helpers that they share.

pub mod bugs;
pub mod build;
pub mod commands;
pub mod crates;
pub mod edits;
pub mod features;
pub mod guided;
pub mod hunting;
pub mod mutation;
pub mod one_line;
pub mod reuse;
pub mod scale;
pub mod shrinking;
pub mod speed;
pub mod weaving;

use std::fmt::Display;

use forall_problems::table::Table;

use crate::library::Library;
use crate::options::Options;
use crate::{Result, system};

/// Prints a table with a column for each library and a row for each of its `problems`, then
/// the totals of the columns.
fn compare<P, C: Copy + Display + std::iter::Sum>(
    options: &Options,
    label: &str,
    problems: impl Fn(&Library) -> Vec<P>,
    name: impl Fn(&P) -> &'static str,
    measure: impl Fn(&P) -> C,
) -> Result {
    let columns: Vec<_> = options.libraries.iter().map(|library| problems(library)).collect();
    let table = Table::start(label, options.names());
    let mut rows = Vec::new();
    for (index, problem) in columns[0].iter().map(&name).enumerate() {
        assert!(columns.iter().all(|column| name(&column[index]) == problem));
        if options.wants(problem) {
            let cells: Vec<_> =
                system::muted(|| columns.iter().map(|column| measure(&column[index])).collect())?;
            table.row(problem, &cells);
            rows.push(cells);
        }
    }
    let total = |column| rows.iter().map(|cells: &Vec<C>| cells[column]).sum::<C>();
    table.row("**Total**", (0..columns.len()).map(total));
    Ok(())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
