//! Measures forall beside other property-testing libraries, and prints Markdown tables.

#![forbid(unsafe_code)]

mod library;
mod options;
mod published;
mod shapes;
mod system;
mod tables;

use std::process::ExitCode;

use options::{Options, USAGE};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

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
    let mut arguments = std::env::args().skip(1);
    let command = arguments.next().unwrap_or_default();
    let table = match command.as_str() {
        "shrinking" => tables::shrinking::print,
        "scale" => tables::scale::print,
        "features" => tables::features::print,
        "commands" => tables::commands::print,
        "large" => tables::features::beside_proptest,
        "bugs" => tables::bugs::print,
        "speed" => tables::speed::print,
        "build" => tables::build::print,
        "guided" => tables::guided::deep,
        "guided-real" => tables::guided::real,
        "guided-cost" => tables::guided::cost,
        "hunting" => tables::hunting::print,
        "reuse" => tables::reuse::print,
        "crates" => tables::crates::print,
        "edits" => tables::edits::print,
        "weaving" => tables::weaving::print,
        "mutation" => tables::mutation::print,
        "one-line" => tables::one_line::print,
        tables::one_line::CHILD => tables::one_line::child,
        tables::scale::CHILD => tables::scale::child,
        _ => return Err(format!("name a table\n\n{USAGE}").into()),
    };
    table(&Options::parse(arguments)?)
}
