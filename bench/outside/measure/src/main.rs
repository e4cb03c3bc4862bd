//! Measures `cargo forall fuzz` and libFuzzer on the subjects, and prints the results as tables.

#![forbid(unsafe_code)]

mod corpus;
mod libfuzzer;
mod record;
mod search;
mod subject;
mod table;

use std::process::ExitCode;
use std::{env, fs};

use record::Record;
use search::{Fuzzer, Search};
use subject::Subject;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage, in bench/outside:
  measure FUZZER [OPTION]... SUBJECT...   prints a line of results.tsv for each subject
  measure rate [OPTION]... SUBJECT...     compares forall's cases a second with libFuzzer's
  measure table FILE SETUP                compares the lines of SETUP in FILE with libFuzzer's

FUZZER is forall, libfuzzer or value-profile. SUBJECT is a crate's name, tuning or held-out.

options:
  --samples      start from the files in samples/
  --seconds N    CPU seconds for each search (10)
  --seed N       (1)
  --tool PATH    the program cargo-forall (the one on PATH)";

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args().skip(1));
    let result = match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["table", file, setup] => print_table(file, setup),
        ["rate", rest @ ..] => print_rates(rest),
        [fuzzer, rest @ ..] => measure(fuzzer, rest),
        [] => Err(USAGE.into()),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn print_table(file: &str, setup: &str) -> Result {
    let records =
        fs::read_to_string(file)?.lines().map(Record::parse).collect::<Result<Vec<_>>>()?;
    table::print(&records, setup);
    Ok(())
}

fn print_rates(words: &[&str]) -> Result {
    let (mut search, subjects) = parse(Fuzzer::Forall, words)?;
    println!("| Crate | forall | libFuzzer | with value profile |\n|---|---:|---:|---:|");
    for subject in &subjects {
        let mut row = format!("| {} |", subject.name);
        for fuzzer in Fuzzer::ALL {
            search.fuzzer = fuzzer;
            row += &format!(" {:.0} |", search.rate(subject)?);
        }
        println!("{row}");
    }
    Ok(())
}

fn measure(fuzzer: &str, words: &[&str]) -> Result {
    let fuzzer = Fuzzer::ALL.into_iter().find(|known| known.name() == fuzzer).ok_or(USAGE)?;
    let (search, subjects) = parse(fuzzer, words)?;
    for subject in &subjects {
        println!("{}", search.run(subject)?);
    }
    Ok(())
}

/// The settings and the subjects that the command line's `words` give for `fuzzer`.
fn parse(fuzzer: Fuzzer, words: &[&str]) -> Result<(Search, Vec<Subject>)> {
    let mut search =
        Search { fuzzer, tool: "cargo-forall".into(), has_samples: false, seed: 1, seconds: 10.0 };
    let mut subjects = Vec::new();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "--samples" => search.has_samples = true,
            "--seconds" => search.seconds = words.next().ok_or(USAGE)?.parse()?,
            "--seed" => search.seed = words.next().ok_or(USAGE)?.parse()?,
            "--tool" => search.tool = words.next().ok_or(USAGE)?.into(),
            _ => {
                let named =
                    subject::all().filter(|one| [one.name, one.half.name()].contains(&word));
                let named = Vec::from_iter(named);
                if named.is_empty() {
                    return Err(format!("`{word}` is no option or subject\n\n{USAGE}").into());
                }
                subjects.extend(named);
            }
        }
    }
    Ok((search, subjects))
}
