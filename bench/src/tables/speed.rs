//! The `speed` table: the CPU time per generated element, measured over whole passing runs.

use std::time::{Duration, Instant};

use forall_problems::Run;
use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use super::median;
use crate::options::Options;
use crate::{Result, shapes, system};

/// The column that the others are measured against.
const BASELINE: &str = "quickcheck";
/// One sample is as many whole runs as start within this time.
const SAMPLE: Duration = Duration::from_millis(25);

pub fn print(options: &Options) -> Result {
    let repeats = options.seeds.unwrap_or(9);
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let columns: Vec<_> = options.libraries.iter().flat_map(|library| library.speed).collect();
    let baseline = columns.iter().position(|(name, _)| *name == BASELINE).unwrap_or(0);
    println!(
        "CPU nanoseconds for each element (ratio to {}): {profile} profile, median of {repeats}.\n",
        columns[baseline].0,
    );
    let table = Table::start("Shape", columns.iter().map(|(name, _)| name));
    let mut ratios = vec![Vec::new(); columns.len()];
    for (shape, name) in shapes::NAMES.iter().enumerate().filter(|(_, name)| options.wants(name)) {
        // Libraries take turns, so that a change in the machine's load falls on all alike.
        let mut samples = vec![Vec::new(); columns.len()];
        for repeat in 0..repeats {
            for ((_, shapes), samples) in columns.iter().zip(&mut samples) {
                samples.push(system::muted(|| sample(shapes[shape], repeat))??);
            }
        }
        let times: Vec<_> = samples.into_iter().map(median).collect();
        let cells = times.iter().zip(&mut ratios).map(|(time, ratios)| {
            let ratio = time / times[baseline];
            ratios.push(ratio);
            format!("{time:.1} ({ratio:.2})")
        });
        table.row(name, cells);
    }
    table.row(
        "**Geometric mean**",
        ratios.iter().map(|ratios| format!("{:.2}", geometric_mean(ratios))),
    );
    Ok(())
}

/// Takes one sample, and returns the nanoseconds per element. Each `repeat` uses different seeds.
fn sample(shape: fn(Run), repeat: u64) -> Result<f64> {
    let ((), time) = system::cpu_time(UsageWho::RUSAGE_SELF, || {
        let start = Instant::now();
        for seed in (repeat << 20..).take_while(|_| start.elapsed() < SAMPLE) {
            shape(Run::new(seed, Run::SHORT));
        }
    })?;
    Ok(time.as_nanos() as f64 / shapes::take_count() as f64)
}

fn geometric_mean(values: &[f64]) -> f64 {
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}
