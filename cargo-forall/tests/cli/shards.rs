//! Tests that `merge` joins only shards that were run in the same way.

use std::fs;

use crate::support::{Project, Run};

const STRONG: &str =
    "#[test] fn t() { assert_eq!(it::f(4), 27); let _ = std::env::var(\"FULL_TESTS\"); }";

/// A crate of which the first of two shards has been run, into the folder `first`.
fn with_first_shard() -> Project {
    let project = Project::new("pub fn f(n: u32) -> u32 { n * 5 + 7 }");
    project.write("Cargo.toml", project.read("Cargo.toml") + "[features]\nfast = []");
    project.write("tests/t.rs", STRONG);
    project.write("tests/cases.txt", "1");
    Run::of(&mut project.tool("mutate --shard 1/2 --output first")).exits(0);
    project
}

/// Runs the second shard with these `flags` and `variables`, and merges it with the first.
fn merge_with_second(project: &Project, flags: &str, variables: &[(&str, &str)]) -> Run {
    let mut second = project.tool(&format!("mutate --shard 2/2 --output second {flags}"));
    Run::of(second.envs(variables.iter().copied())).exits(0);
    project.run("merge first/shard-1-of-2.json second/shard-2-of-2.json")
}

#[test]
#[ignore = "slow"]
fn shards_that_were_run_differently_are_refused() {
    let project = with_first_shard();
    for flags in ["--features fast", "--release", "--skip-test none"] {
        merge_with_second(&project, flags, &[]).exits(2).says("they differ in their options");
    }
    for (name, value) in [("FORALL_CASES", "1"), ("FULL_TESTS", "1"), ("FULL_TESTS", "/a/path")] {
        merge_with_second(&project, "", &[(name, value)])
            .exits(2)
            .says(&format!("the variable {name}"));
    }
    for (file, text) in
        [("tests/t.rs", STRONG.replace("27", "it::f(4)")), ("tests/cases.txt", "2".to_owned())]
    {
        let old = project.read(file);
        project.write(file, text);
        merge_with_second(&project, "", &[])
            .exits(2)
            .says(&format!("they differ in the file {file}"));
        project.write(file, old);
    }
}

#[test]
fn shards_may_run_in_other_folders_with_other_logs_and_jobs() {
    let mut project = with_first_shard();
    let moved = project.folder.path().join("elsewhere");
    fs::rename(&project.root, &moved).unwrap();
    project.root = moved;
    project.write("first.log", "...");
    merge_with_second(&project, "--jobs 3", &[("RUNNER_NAME", "b")]).exits(0).says("(6 of 6)");
}

#[test]
fn the_merged_score_is_held_to_the_minimum_in_the_settings_that_the_shards_read() {
    let library = "pub fn f(n: u32) -> u32 { n * 5 + 7 } #[test] fn t() { f(4); }";
    let settings = "[package.metadata.forall.mutate]\nmin_score = 50";
    let project = Project::workspace(&[["a", settings, library], ["b", "", ""]]);
    for nth in 1..=2 {
        let words = format!("mutate -p a --shard {nth}/2 --min-score 0 --output shards");
        Run::of(&mut project.tool(&words)).exits(0);
    }
    let merge = "merge shards/shard-1-of-2.json shards/shard-2-of-2.json";
    project.run(merge).exits(1).says("is under the minimum of 50%");
    project.run(&format!("{merge} --min-score 0")).exits(0);
}
