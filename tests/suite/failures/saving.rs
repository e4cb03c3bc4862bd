//! Failures are saved and replayed, as seen through the real `cargo test` and `cargo nextest`.

use std::fs;
use std::process::Stdio;

use crate::project::{Output, PROFILE, Project};
use crate::support::assert_contains;

/// The file of saved cases of the fixture's test `limit`.
const LIMIT: &str = "forall-regressions/it/limit.txt";
/// The environment variable that turns the fixture's bug off.
const FIXED: (&str, &str) = ("BUG", "fixed");
/// Variables that cut a run to one generated case, which almost certainly passes. A failure then
/// comes from a saved case.
const ONE_CASE: [(&str, &str); 2] = [("FORALL_SCALE", "0.004"), ("FORALL_SEED", "1")];

/// Returns the lines of a regressions file that hold saved cases.
fn entries(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("case")).collect()
}

#[test]
fn a_failure_is_saved_replayed_and_kept_after_the_fix() {
    let project = Project::new("saved", "saving.rs");
    project.test("limit --exact", &[("FORALL_PERSIST", "0")]).fails_with("xs = [1000]");
    project.test("expected", &[]).passes_with("2 passed");
    project.test("example", &[]).fails_with("failed on example 1");
    assert!(!project.root.join("forall-regressions").exists());

    let output = project.test("limit --exact", &[]);
    output.fails_with("    xs = [1000]\n    label = \"\"  // any value\n");
    output.fails_with(&format!("Saved to {LIMIT}"));
    let saved = project.read(LIMIT);
    assert_eq!(entries(&saved), ["case 1: [1000] []  # xs = [1000], label = \"\""]);

    project.test("limit --exact", &ONE_CASE).fails_with(&format!("the case saved at {LIMIT}:3"));
    project
        .test("limit --exact --show-output", &[FIXED])
        .passes_with("256 cases, and 1 saved case");
    let output = project.test("limit --exact --show-output", &[FIXED, ("FORALL_PERSIST", "False")]);
    output.passes_with("256 cases\n");
    assert_eq!(project.read(LIMIT), saved);

    project.test("blocks", &[]).fails_with("n = 77");
    assert_eq!(
        entries(&project.read("forall-regressions/it/nested/blocks.txt")),
        ["case 2: 77  # n = 77"]
    );
    assert_eq!(
        project.test("blocks", &[FIXED]).passes_with("1 passed").count("warning: forall"),
        0
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_shares_the_files_and_loses_no_concurrent_write() {
    let project = Project::new("under-nextest", "saving.rs");
    project.nextest("-E test(=limit)", &[]).fails_with(&format!("Saved to {LIMIT}"));
    project.test("limit --exact", &ONE_CASE).fails_with("the case saved at");
    project.nextest("-E test(=limit)", &ONE_CASE).fails_with("the case saved at");
    project.nextest("-E test(=limit)", &[FIXED]).passes_with("1 passed");

    for _ in 0..3 {
        fs::remove_dir_all(project.root.join("forall-regressions")).unwrap();
        project.nextest("race_ --test-threads 4", &[]).passes_with("4 passed");
        assert_eq!(entries(&project.read("forall-regressions/shared.txt")).len(), 16);
        assert_eq!(fs::read_dir(project.root.join("forall-regressions")).unwrap().count(), 1);
    }
}

#[test]
fn processes_with_different_temporary_folders_lose_no_concurrent_write() {
    let project = Project::new("racing", "saving.rs");
    let built =
        Output::of(project.command(env!("CARGO")).args(["test", "--test", "it", "--no-run"]));
    let program = project.root.join(built.after("Executable tests/it.rs (").trim_end_matches(')'));
    for _ in 0..5 {
        let _ = fs::remove_dir_all(project.root.join("forall-regressions"));
        let children = ["race_a", "race_b", "race_c", "race_d"].map(|test| {
            let mut command = project.command(program.to_str().unwrap());
            command.arg(test).env("CARGO_MANIFEST_DIR", &project.root).stdout(Stdio::null());
            command.env("TMPDIR", project.root.join(test)).spawn().unwrap()
        });
        for mut child in children {
            assert!(child.wait().unwrap().success());
        }
        assert_eq!(entries(&project.read("forall-regressions/shared.txt")).len(), 16);
    }
}

#[test]
fn a_failure_survives_the_death_of_the_process_that_shrinks_it() {
    let project = Project::new("killed", "saving.rs");
    project.test("dies_when", &[("BUG", "dies")]).fails_with("SIGABRT");
    let output = project.test("dies_when", &[]);
    output.fails_with("the case saved at").fails_with("xs = [0, 0, 0]");
}

#[test]
fn the_replay_line_runs_in_a_shell() {
    let project = Project::new("replayed", "saving.rs");
    let unsaved = ("FORALL_PERSIST", "0");
    let line = |arguments| project.test(arguments, &[unsaved]).after("Replay with ").to_owned();
    let shell = |line: &str| Output::of(project.command("sh").args(["-c", line]));

    let replay = line("limit --exact");
    let output = shell(&replay);
    output.fails_with("failed on the replayed case").fails_with("xs = [1000]");
    output.fails_with("test limit_holds ... ok");
    let output = shell(&format!("BUG=fixed FORALL_TIME=1h {replay} -- --exact --show-output"));
    output.passes_with("OK, passed the replayed case");
    shell(&line("blocks")).fails_with("n = 77");
    shell(&line("ignored --ignored")).fails_with("n = -5");
    assert!(!project.root.join("forall-regressions").exists());

    let replay = line("changes");
    shell(&format!("BUG=narrower {replay}")).fails_with("FORALL_REPLAY is stale");
    shell(&format!("BUG=more {replay}")).fails_with("FORALL_REPLAY is stale");
    shell(&replay.replace(".500.", ".501.")).fails_with("was not copied whole");
}

#[test]
fn a_stale_entry_is_named_and_kept() {
    let project = Project::new("stale", "saving.rs");
    let path = "forall-regressions/it/changes.txt";
    project.test("changes", &[]).fails_with("n = 500");
    let saved = project.read(path);
    project
        .test("changes", &[("BUG", "narrower")])
        .passes_with(&format!("{path}:3: this saved case is stale"));
    assert_eq!(project.read(path), saved);
}

#[test]
fn damage_is_named_by_line_and_never_overwritten() {
    let project = Project::new("damaged", "saving.rs");
    let merged = "\u{feff}version 1\r\n\r\n<<<<<<< HEAD\r\ncase 1: [5 4000] []\r\n=======\r\n\
                  case 1: [7 [\r\n>>>>>>> theirs\r\n";
    project.write(LIMIT, merged);
    let output = project.test("limit --exact", &[FIXED]);
    output.passes_with("limit.txt:3: this line was skipped, as it marks a merge conflict");
    output.passes_with("limit.txt:6: this line was skipped, as a bracket is never closed");
    project.test("limit --exact", &ONE_CASE).fails_with(&format!("saved at {LIMIT}:4"));
    let added = "case 1: [1000] []  # xs = [1000], label = \"\"\r\n";
    assert_eq!(project.read(LIMIT).replacen(added, "", 1), merged);
    assert_contains(&project.read(LIMIT), added);

    project.write(LIMIT, &format!("version 1\n{}", "case 1: [\n".repeat(100)));
    project.test("limit --exact", &[FIXED]).passes_with("warning: and 90 more");

    let huge = format!("version 1\n{}", "#".repeat(64 << 20));
    for (text, problem) in [
        ("# later\nversion 2\ncase 1: ?", "limit.txt:2: the file has format version 2"),
        ("case 1: [1000] []", "limit.txt:1: the file has no line `version 1`"),
        (&huge, "is larger than 64 MiB"),
    ] {
        project.write(LIMIT, text);
        project.test("limit --exact", &[FIXED]).fails_with(problem);
        project.test("limit --exact", &[]).fails_with(problem).fails_with("xs = [1000]");
        assert!(project.read(LIMIT) == text);
    }
}

#[test]
fn a_failure_that_cannot_be_saved_is_reported_whole() {
    let project = Project::new("unwritable", "saving.rs");
    project.write("forall-regressions", "a file, where the folder should be");
    let output = project.test("limit --exact", &[]);
    output.fails_with("xs = [1000]").fails_with("Replay with FORALL_REPLAY=");
    output.fails_with("warning: the failure was not saved");
    project.test("limit --exact", &[FIXED]).passes_with("1 passed");
}

#[test]
fn failures_are_saved_beside_the_manifest_of_their_crate() {
    let project = Project::new("places", "saving.rs");
    let manifest = project.read("Cargo.toml").replace("[workspace]", "").replace(PROFILE, "");
    let body = "proptest_core::forall!(n: u64 => n < 9);";
    let test = format!("#[test] fn unit() {{ std::env::set_current_dir(\"/\").unwrap(); {body} }}");
    let workspace = format!("[workspace]\nmembers = ['member']\nresolver = '2'\n{PROFILE}");
    project.write("Cargo.toml", &workspace);
    project.write("member/Cargo.toml", &manifest.replace("places", "member"));
    project.write("member/src/lib.rs", &format!("//! ```\n//! {body}\n//! ```\n{test}"));
    project.write("member/src/main.rs", &format!("fn main() {{}}\n{test}"));
    let cargo = || Output::of(project.command(env!("CARGO")).args(["test", "--no-fail-fast"]));
    assert_eq!(
        cargo().fails_with("Saved to forall-regressions/doctests/").count("case saved at"),
        0
    );
    for file in ["member/unit.txt", "member-bin/unit.txt"] {
        assert_contains(&project.read(&format!("member/forall-regressions/{file}")), "case 1: 9");
    }
    project.write("member/src/lib.rs", &format!("\n\n{}", project.read("member/src/lib.rs")));
    cargo().fails_with("the case saved at forall-regressions/doctests/");
    assert!(!project.root.join("forall-regressions").exists());
}
