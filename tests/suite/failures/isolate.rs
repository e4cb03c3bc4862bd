//! Tests of properties that crash or hang, which are run in a child process.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::project::{Output, Project};

fn is_alive(pid: &str) -> bool {
    let state = Output::of(Command::new("ps").args(["-o", "stat=", "-p", pid]));
    state.succeeded && !state.text.starts_with('Z')
}

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let happens = (0..3000).any(|_| {
        sleep(Duration::from_millis(100));
        is_done()
    });
    assert!(happens, "gave up waiting until {what}");
}

#[test]
fn a_crash_is_a_failure_that_shrinks_and_is_saved() {
    let project = Project::new("crashes", "crashes.rs");
    let run = |test| project.test(test, &[]);
    let output = run("overflows");
    output.fails_with("    n = 100\n").fails_with("died of a stack overflow, after printing:\n");
    run("overflows").fails_with("the case saved at");
    let token = output.after("FORALL_REPLAY=").split(' ').next().unwrap();
    project.test("overflows", &[("FORALL_REPLAY", token)]).fails_with("on the replayed case");

    let output = run("aborts");
    output
        .fails_with("    xs = [7]\n    at = 0\n")
        .fails_with("looking at 7")
        .fails_with("SIGABRT");
    run("exits").fails_with("    n = 30\n").fails_with("exited with status 0");
    run("panics").fails_with("text = \" \"").fails_with("has a space\n  at tests/it.rs");
    run("second_block").fails_with("    n = 301\n");
    run("generator").fails_with("while the arguments were drawn, the process died of a stack");
    run("gives_up").fails_with("the filter \"never\" never accepted a value");
}

#[test]
fn a_crash_in_the_middle_of_a_batch_of_cases_is_not_lost() {
    let project = Project::new("late-crashes", "crashes.rs");
    let output = project.test("late_crash", &[]);
    output.fails_with("SIGABRT").fails_with("Saved to");
    let shown: u64 = output.after("    n = ").parse().unwrap();
    assert_eq!(shown % 701, 700);
    project.test("wears_out", &[]).fails_with("SIGABRT");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn so_it_is_under_nextest() {
    Project::new("crashes-under-nextest", "crashes.rs")
        .nextest("exits", &[])
        .fails_with("    n = 30\n");
}

#[test]
fn passing_cases_share_one_child_and_their_output_is_captured() {
    let project = Project::new("one-child", "crashes.rs");
    assert_eq!(project.test("holds", &[]).passes_with("1 passed").count("printed by a case"), 0);
    let signed = project.read("passed");
    let children: BTreeSet<_> = signed.lines().collect();
    assert_eq!((signed.lines().count(), children.len()), (257, 1));
    assert!(!children.into_iter().any(is_alive));
    project.test("holds --show-output", &[]).passes_with("printed by a case\n");
}

#[test]
fn a_hang_is_a_failure_that_shrinks() {
    let project = Project::new("hangs", "crashes.rs");
    let output = project.test("hangs --exact", &[]);
    output.fails_with("    n = 2\n    _m = 0\n").fails_with("still running after 500ms");
    output.fails_with("Saved to");
    assert!(!project.read("hung").lines().any(is_alive));
}

#[test]
fn a_hanging_child_ends_when_its_parent_is_killed() {
    let project = Project::new("orphans", "crashes.rs");
    let built =
        Output::of(project.command(env!("CARGO")).args(["test", "--test", "it", "--no-run"]));
    let program = built.after("Executable tests/it.rs (").trim_end_matches(')');
    let mut test = project.command(project.root.join(program).to_str().unwrap());
    let mut parent = test.arg("hangs_for_ever").stdout(Stdio::null()).spawn().unwrap();
    let signed = || std::fs::read_to_string(project.root.join("orphan")).unwrap_or_default();
    wait_until("a case runs", || signed().ends_with('\n'));
    assert!(is_alive(signed().trim()));
    parent.kill().unwrap();
    parent.wait().unwrap();
    wait_until("the child has ended", || !is_alive(signed().trim()));
}

#[test]
fn verbose_output_shows_the_input_that_killed_the_process() {
    let project = Project::new("unguarded", "crashes.rs");
    let output = project.test("unguarded", &[("FORALL_VERBOSE", "1")]);
    let last = output.fails_with("SIGABRT").text.lines().rfind(|line| line.starts_with("    n = "));
    assert_eq!(last, Some("    n = 18446744073709551615"));
}
