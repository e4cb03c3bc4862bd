//! Tests of time budgets, shards, progress output and memory use.

use std::time::{Duration, Instant};

use proptest_core::prelude::*;

use crate::project::{Output, Project};
use crate::support::runner;

#[test]
fn a_run_by_time_lasts_that_long_and_keeps_varying_the_size() {
    let start = Instant::now();
    let mut sizes = Vec::new();
    let timed = runner().cases(5).time(Duration::from_millis(200));
    timed.check(sized(Just), |size| sizes.push(size)).assert_passed();
    assert!(start.elapsed() >= Duration::from_millis(200));
    assert_eq!(sizes[..7], [0, 25, 50, 75, 100, 0, 25]);
    assert_eq!(runner().time(Duration::ZERO).check(any::<u64>(), |_| ()).cases(), 1);
}

#[test]
fn time_beats_a_number_of_cases() {
    let project = Project::new("timed", "budgets.rs");
    project.test("timed_by_its_option", &[("FORALL_CASES", "1")]).passes_with("1 passed");
    let run = |time| project.test("timed_from_outside --show-output", &[("FORALL_TIME", time)]);
    assert_eq!(run(" 0.2 s").passes_with("OK, passed").count("passed 3 cases"), 0);
    run("30").fails_with("FORALL_TIME is set to `30`, but takes a time above 0 with its unit");
}

#[test]
fn shards_split_the_cases_of_one_seed() {
    let project = Project::new("shards", "budgets.rs");
    let run = |shard| {
        project.test("prints --nocapture", &[("FORALL_SEED", "5"), ("FORALL_SHARD", shard)])
    };
    let cases = |shards: &[&'static str]| {
        let text: String = shards.iter().map(|shard| run(shard).text).collect();
        let mut cases: Vec<_> = text.lines().filter(|line| line.starts_with("case: ")).collect();
        cases.sort_unstable();
        cases.join("\n")
    };
    assert_eq!(cases(&[""]).lines().count(), 100);
    assert_eq!(cases(&["1/3", " 2 / 3 ", "3/3"]), cases(&[""]));
    run("500/500").passes_with("OK, passed 1 case");
    for wrong in ["0/3", "4/3", "1", "1/0"] {
        run(wrong).fails_with("but takes k/n with k from 1 to n");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn a_long_run_shows_progress_on_a_terminal_only() {
    let project = Project::new("progress", "budgets.rs");
    assert_eq!(project.test("long", &[]).passes_with("1 passed").count("long: "), 0);
    let on_terminal = ["-qec", "cargo test --test it long", "/dev/null"];
    Output::of(project.command("script").args(on_terminal)).passes_with("\rlong: ");
}

#[test]
fn memory_stays_flat() {
    let project = Project::new("memory", "budgets.rs");
    let output = project.test("memory --show-output", &[("FORALL_CASES", "1_000_000")]);
    output.passes_with("OK, passed 1000000 cases");
    project.test("many_reasons", &[]).passes_with("1 passed");
}
