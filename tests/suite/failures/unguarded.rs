//! Crashes, hangs and slow shrinking in properties that have no option against them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::project::{Output, Project};
use crate::support::assert_contains;

fn project(name: &str) -> Project {
    Project::new(name, "unguarded.rs")
}

#[test]
fn a_crash_is_shrunk_shown_and_saved() {
    let project = project("unguarded-crashes");
    for (test, values, cause) in [
        ("overflows", "n = 100", "died of a stack overflow"),
        ("overflows_on_a_thread", "n = 300", "died of a stack overflow"),
        ("segfaults", "n = 400", "SIGSEGV"),
        ("allocates", "n = 500", "memory allocation of"),
        ("aborts_in_a_second_block", "xs = [7]", "SIGABRT"),
        ("exits", "n = 30", "exited with status 0"),
    ] {
        let output = project.test(&format!("{test} --exact"), &[]);
        output.fails_with(&format!("    {values}\n")).fails_with(cause).fails_with("Saved to");
        assert_eq!(output.count("--include-ignored"), 0, "{}", output.text);
        let saved = project.read(&format!("forall-regressions/it/{test}.txt"));
        assert!(saved.contains(values) && saved.ends_with("  # crash\n"), "{saved}");
    }
}

#[test]
fn two_tests_that_crash_at_once_are_both_reported() {
    let output = project("two-crashes").test("aborts_with_ --test-threads=2", &[]);
    output.fails_with("    n = 100\n").fails_with("    n = 200\n");
}

#[test]
fn a_saved_crash_fails_only_its_own_test_until_it_is_fixed() {
    let project = project("saved-crash");
    // A line without a mark, as earlier releases saved it, gets one when it crashes.
    let file = "forall-regressions/it/exits.txt";
    project.write(file, "version 1\ncase 1: 77  # n = 77\n");
    let tests = "exits exits_beside_this --exact";
    project.test(tests, &[]).fails_with("    n = 77\n");
    assert_eq!(project.read(file), "version 1\ncase 1: 77  # n = 77  # crash\n");
    project.test(tests, &[]).fails_with("    n = 77\n").fails_with("1 passed; 1 failed");
    project.test(tests, &[("IS_FIXED", "1")]).passes_with("2 passed");
}

#[test]
fn the_end_of_the_tests_is_no_crash_of_a_property_that_outlives_them() {
    project("outlives").test("outlives_the_tests", &[]).passes_with("1 passed");
}

#[test]
fn a_fixed_crash_passes_in_a_test_that_a_child_cannot_repeat() {
    let project = project("fixed-crash");
    let file = "forall-regressions/it/needs_its_first_block.txt";
    project.write(file, "version 1\ncase 2: 7  # _n = 7  # crash\n");
    project.test("needs_its_first_block", &[("FORALL_CASES", "3")]).passes_with("1 passed");
    assert_eq!(project.read(file), "version 1\ncase 2: 7  # _n = 7\n");
}

#[test]
fn an_exit_in_a_runner_fails_the_tests() {
    project("runner-exits").test("runner_exits", &[]).fails_with("Repeat the run with seed 0x5.");
}

#[test]
fn a_crash_that_does_not_repeat_blames_no_innocent_case() {
    let project = project("corruption");
    let output = project.test("corrupts_a_child", &[]);
    output.fails_with("    n = 4294967295\n").fails_with("memory corruption");
    let output = project.test("corrupts_after_a_draw", &[]);
    output.fails_with(" = 4294967295\n").fails_with("memory corruption");
    let output = project.test("crashes_once", &[]);
    output.fails_with("memory corruption");
    assert_eq!(output.count("FORALL_REPLAY"), 0, "{}", output.text);
    assert!(
        !project.root.join("forall-regressions/it/crashes_once_and_draws_nothing.txt").exists()
    );
}

#[test]
fn the_users_own_signal_handler_keeps_working() {
    project("own-handler").test("own_handler", &[]).passes_with("1 passed");
}

#[test]
#[ignore = "waits for ten seconds"]
fn an_endless_case_is_named_while_it_runs_and_once_saved_fails_by_itself() {
    let project = project("endless");
    let built =
        Output::of(project.command(env!("CARGO")).args(["test", "--test", "it", "--no-run"]));
    let program = project.root.join(built.after("Executable tests/it.rs (").trim_end_matches(')'));
    let mut test = project.command(program.to_str().unwrap());
    let mut test =
        test.arg("endless").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(test.stderr.take().unwrap()).lines().map(Result::unwrap);
    let note = String::from_iter(lines.take_while(|line| !line.contains("FORALL_SEED=0x1")));
    test.kill().unwrap();
    test.wait().unwrap();
    assert_contains(&note, "`endless` is still running after 10s");
    assert_contains(&note, "    n = 12345");

    project.write("tests/it.rs", &project.read("tests/it.rs").replace("#[example(n = 12345)]", ""));
    project.write(
        "forall-regressions/it/endless.txt",
        "version 1\ncase 1: 12345  # n = 12345  # hang 1s\n",
    );
    project.test("endless", &[]).fails_with("still running after 5s").fails_with("1 failed");
}

#[test]
#[ignore = "slow"]
fn shrinking_ends_in_time_and_is_not_repeated_unasked() {
    let project = project("slow-shrinking");
    let output = project.test("shrinks_slowly", &[]);
    output
        .fails_with("has failed (too many are large), and is shrinking for up to 3s")
        .fails_with("FORALL_MAX_SHRINK_TIME");
    let file = "forall-regressions/it/shrinks_slowly.txt";
    let saved = project.read(file);
    let output = project.test("shrinks_slowly", &[]);
    output.fails_with("on the case saved at").fails_with("Counterexample:");
    assert_eq!(output.count("is shrinking") + output.count("Shrinking was"), 0, "{}", output.text);
    assert_eq!(project.read(file), saved);
    project
        .test("shrinks_slowly", &[("FORALL_MAX_SHRINK_TIME", "200ms")])
        .fails_with("Shrinking was cut short");
}
