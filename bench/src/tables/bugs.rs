//! The `bugs` table: how many seeds find each known bug in a published crate.

use crate::Result;
use crate::options::Options;

pub fn print(options: &Options) -> Result {
    let seeds = options.seeds.unwrap_or(30);
    println!("Seeds of {seeds} that find the bug within 256 cases / within 10,000.\n");
    super::compare(
        options,
        "Bug",
        |library| (library.bugs)(),
        |row| row.name,
        |row| row.score(seeds),
    )
}
