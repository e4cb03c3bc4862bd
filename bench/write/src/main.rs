//! Measures `cargo forall write` on published crates, and prints Markdown tables.

mod known;
mod published;
mod subjects;
mod tables;

use std::env;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: forall-bench-write TABLE [CRATE]...

tables:
  tuning, held-out   the share of each crate's functions that the written file calls, and its failures
  failures           the properties of the held-out crates that fail in 15 seconds of `fuzz`
  outside, latest    the known bugs that `write` and a minute of `fuzz` find
  trials             the known bugs of `outside` that `write` alone finds
  mutation           the mutants that the written file kills, beside those that the crate's own tests do

What the tool printed is kept in target/published, with the written files.";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result {
    let table = env::args().nth(1).ok_or(USAGE)?;
    let names = Vec::from_iter(env::args().skip(2));
    let is_wanted =
        |id: &str| names.is_empty() || names.iter().any(|name| id.starts_with(&format!("{name}@")));
    let crates =
        |ids: &[&'static str]| Vec::from_iter(ids.iter().copied().filter(|id| is_wanted(id)));
    let with_bugs =
        |all: &'static [known::Subject]| all.iter().filter(|subject| is_wanted(subject.id));
    let tool = &published::tool()?;
    match table.as_str() {
        "tuning" => tables::coverage(&crates(&subjects::TUNING), tool),
        "held-out" => tables::coverage(&crates(&subjects::HELD_OUT), tool),
        "failures" => tables::failures(&crates(&subjects::HELD_OUT), "15s", tool),
        "outside" => tables::bugs(with_bugs(&known::OUTSIDE), Some("1m"), tool),
        "latest" => tables::bugs(with_bugs(&known::LATEST), Some("1m"), tool),
        "trials" => tables::bugs(with_bugs(&known::OUTSIDE), None, tool),
        "mutation" => {
            tables::mutation(&crates(&[subjects::TUNING, subjects::HELD_OUT].concat()), tool)
        }
        _ => Err(USAGE.into()),
    }
}
