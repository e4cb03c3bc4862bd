//! The `scale` table: the time and memory needed to shrink a huge list. Each run has its own
//! process, so that its peak memory can be measured, and so that it can be abandoned if a library
//! stalls.

use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, thread};

use forall_problems::Run;
use forall_problems::scale::{Scale, Shape};
use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::{Result, system};

/// The hidden subcommand that performs one run in a child process. It uses the first selected
/// library and row, and the seed `--seeds` minus 1.
pub const CHILD: &str = "scale-run";

const COLUMNS: [&str; 8] = ["library", "seed", "from", "to", "ending", "evaluations", "ms", "MiB"];

fn problems(options: &Options) -> impl Iterator<Item = Scale> {
    let sizes = |shape| [10_000, 100_000].map(|limit| Scale { shape, limit });
    Shape::ALL.into_iter().flat_map(sizes).filter(|problem| options.wants(&problem.name()))
}

pub fn print(options: &Options) -> Result {
    println!(
        "Lengths before and after shrinking, wall time from the first failure, and peak memory.\n"
    );
    let table = Table::start("Problem", COLUMNS);
    for problem in problems(options) {
        for library in options.names() {
            for seeds in 1..=options.seeds.unwrap_or(3) {
                let output = Command::new(env::current_exe()?)
                    .args([CHILD, "--libraries", library, "--filter", &problem.name()])
                    .args([
                        "--seeds",
                        &seeds.to_string(),
                        "--seconds",
                        &options.seconds.to_string(),
                    ])
                    .env("RUST_BACKTRACE", "0")
                    .output()?;
                let text = String::from_utf8(output.stdout)?;
                let cells = text.lines().find_map(|line| line.strip_prefix(CHILD));
                let cells = cells.unwrap_or("\t\tcrashed\t\t\t").split('\t');
                table.row(
                    &problem.name(),
                    [library, &(seeds - 1).to_string()].into_iter().chain(cells),
                );
            }
        }
    }
    Ok(())
}

/// Performs one run, and prints its cells on a line that starts with [`CHILD`], since a library may
/// print lines of its own.
pub fn child(options: &Options) -> Result {
    let problem = problems(options).next().ok_or("no problem has that name")?;
    let run = Run::long(options.seeds.unwrap_or(1) - 1);
    let drive = options.libraries[0].scale;
    let progress = Arc::default();
    let (sender, finished) = mpsc::channel();
    thread::spawn({
        let progress = Arc::clone(&progress);
        move || {
            drive(problem, run, problem.body(progress));
            sender.send(())
        }
    });
    let ending = match finished.recv_timeout(Duration::from_secs(options.seconds)) {
        Ok(()) => "",
        Err(mpsc::RecvTimeoutError::Timeout) => ", out of time",
        Err(mpsc::RecvTimeoutError::Disconnected) => ", crashed",
    };
    let memory = system::peak_memory(UsageWho::RUSAGE_SELF)?;
    let progress = *progress.lock().expect("the body does not panic");
    match progress {
        None => println!("\n{CHILD}\t\tno long failure{ending}\t\t\t{memory}"),
        Some(end) => println!(
            "\n{CHILD}{}\t{}\t{}{ending}\t{}\t{:.1}\t{memory}",
            end.first_length,
            end.length,
            if end.minimal { "minimum" } else { "larger" },
            end.evaluations,
            end.elapsed().as_secs_f64() * 1000.0,
        ),
    }
    Ok(())
}
