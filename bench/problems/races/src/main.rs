//! Prints the benchmark table for races, or with `sound` checks their correct versions. shuttle's own
//! searches write a great deal to standard error.
//!
//! Usage: `forall-races [sound] [FILTER] [SEEDS]`

use forall_problems::table::Table;
use forall_races::{Body, Find, Race, Version, peers, races};
use proptest_core::Runner;
use shuttle::scheduler::{PctScheduler, RandomScheduler};

/// The most cases that forall runs by default for a property with threads. shuttle gets as many
/// executions.
const BUDGET: usize = 2048;

fn main() {
    let mut all = races();
    let mut seeds = 100;
    let mut is_sound = false;
    for argument in std::env::args().skip(1) {
        match argument.parse() {
            Ok(count) => seeds = count,
            Err(_) if argument == "sound" => is_sound = true,
            Err(_) => all.retain(|race| race.name.contains(&argument)),
        }
    }
    if is_sound { all.iter().for_each(pass) } else { compare(&all, seeds) }
}

fn pass(race: &Race) {
    let report = race.run(&Runner::new().seed(1).cases(10_000), Version::Sound);
    println!("{}: {report}", race.name);
    report.assert_passed();
}

fn compare(all: &[Race], seeds: u64) {
    let wide = |name| format!("{name:>18}");
    let columns = [
        "fewest".to_owned(),
        wide("forall"),
        wide("random"),
        wide("PCT, depth 2"),
        wide("PCT, depth 4"),
    ];
    let table = Table::start("Race", columns);
    for race in all {
        let ours = Vec::from_iter((0..seeds).map(|seed| race.find(&Runner::new().seed(seed))));
        let fewest = ours.iter().flatten().filter(|find| find.preemptions <= race.fewest).count();
        let mut row = vec![fewest.to_string(), cell(&ours)];
        if let Body::Threads(body) = race.body {
            let peer =
                |find: &dyn Fn(u64) -> Option<Find>| cell(&Vec::from_iter((0..seeds).map(find)));
            row.push(peer(&|seed| peers::find(RandomScheduler::new_from_seed(seed, BUDGET), body)));
            row.extend([2, 4].map(|depth| {
                peer(&|seed| peers::find(PctScheduler::new_from_seed(seed, depth, BUDGET), body))
            }));
        }
        row.resize(5, String::new());
        table.row(&format!("`{}`", race.name), row);
    }
}

/// Formats one cell of the table: the number of seeds that found the race, and their median
/// executions and switches.
fn cell(searches: &[Option<Find>]) -> String {
    let median = |figure: fn(&Find) -> u64| {
        let mut all = Vec::from_iter(searches.iter().flatten().map(figure));
        all.sort_unstable();
        all.get(all.len() / 2).map_or("-".to_owned(), u64::to_string)
    };
    let found = searches.iter().flatten().count();
    format!(
        "{found} / {} / {}",
        median(|find| find.executions),
        median(|find| find.switches as u64)
    )
}
