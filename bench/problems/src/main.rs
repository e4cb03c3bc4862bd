//! Prints forall's own figures on the problems, so that it can be tuned without building any other
//! library.

use std::process::ExitCode;

use forall_problems::discovery::{self, Finds, planted, real};
use forall_problems::scale::{Scale, Shape};
use forall_problems::shrinking::{self, Score, everyday, ours};
use forall_problems::table::Table;

const USAGE: &str = "\
usage: forall-problems [FILTER]... [SEEDS]

Runs the problems whose group or name contains any FILTER, or all of them.
Groups: shrink/compared, shrink/variants, shrink/everyday, bugs/real, bugs/planted, scale.
SEEDS defaults to 100 for shrinking, 30 for bugs and 3 for scale.
In release, set CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true, or `from_i128` has no bug.";

#[derive(Default)]
struct Options {
    filters: Vec<String>,
    seeds: Option<u64>,
}

impl Options {
    fn wants(&self, group: &str, name: &str) -> bool {
        let path = format!("{group}/{name}");
        self.filters.is_empty() || self.filters.iter().any(|filter| path.contains(filter))
    }
}

fn main() -> ExitCode {
    let mut options = Options::default();
    for argument in std::env::args().skip(1) {
        match argument.parse() {
            Ok(seeds) => options.seeds = Some(seeds),
            Err(_) if argument.starts_with('-') => {
                eprintln!("{USAGE}");
                return ExitCode::FAILURE;
            }
            Err(_) => options.filters.push(argument),
        }
    }
    shrink(&options, "shrink/compared", ours::compared());
    shrink(&options, "shrink/variants", ours::variants());
    shrink(&options, "shrink/everyday", everyday::rows());
    discover(&options, "bugs/real", real::rows());
    discover(&options, "bugs/planted", planted::rows());
    scale(&options);
    ExitCode::SUCCESS
}

fn shrink(options: &Options, group: &str, mut rows: Vec<shrinking::Row>) {
    rows.retain(|row| options.wants(group, row.name));
    if rows.is_empty() {
        return;
    }
    let seeds = options.seeds.unwrap_or(100);
    let table = Table::start(group, ["minimal", "exact", "found", "evaluations"]);
    let print = |name, scores: &[Score]| {
        let total = |figure: fn(&Score) -> usize| scores.iter().map(figure).sum::<usize>();
        let evaluations: f64 = scores.iter().map(Score::evaluations).sum();
        let counts = [Score::minimal, Score::exact, Score::found].map(total);
        table.row(name, counts.into_iter().chain([evaluations.round() as usize]));
    };
    let mut scores = Vec::new();
    for row in &rows {
        scores.push(row.score(seeds));
        print(row.name, &scores[scores.len() - 1..]);
    }
    print(&format!("Total of {}", seeds * rows.len() as u64), &scores);
    for (row, score) in rows.iter().zip(&scores) {
        let misses = score.misses();
        if !misses.is_empty() {
            println!("\n{}: wanted {}", row.name, row.minimum);
            for miss in misses.iter().take(3) {
                println!("    {miss}");
            }
        }
    }
    println!();
}

fn discover(options: &Options, group: &str, mut rows: Vec<discovery::Row>) {
    rows.retain(|row| options.wants(group, row.name));
    if rows.is_empty() {
        return;
    }
    let seeds = options.seeds.unwrap_or(30);
    let table = Table::start(group, ["256/10,000 cases"]);
    let mut scores = Vec::new();
    for row in &rows {
        let finds = row.score(seeds);
        table.row(row.name, [finds]);
        scores.push(finds);
    }
    let total: Finds = scores.into_iter().sum();
    table.row(&format!("Total of {}", seeds * rows.len() as u64), [total]);
    println!();
}

fn scale(options: &Options) {
    let sizes = |shape| [10_000, 100_000].map(|limit| Scale { shape, limit });
    let mut problems = Shape::ALL.map(sizes).concat();
    problems.retain(|problem| options.wants("scale", &problem.name()));
    if problems.is_empty() {
        return;
    }
    let table =
        Table::start("scale", ["seed", "from", "to", "minimal", "evaluations", "elements", "ms"]);
    for problem in problems {
        for seed in 0..options.seeds.unwrap_or(3) {
            let Some(end) = problem.measure(seed) else {
                table.row(&problem.name(), [seed.to_string(), "no failure".to_owned()]);
                continue;
            };
            let cells: [&dyn std::fmt::Display; 7] = [
                &seed,
                &end.first_length,
                &end.length,
                &end.minimal,
                &end.evaluations,
                &end.elements,
                &end.elapsed().as_millis(),
            ];
            table.row(&problem.name(), cells);
        }
    }
}
