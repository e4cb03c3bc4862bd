//! Tests that mutants which never end or take all memory are stopped, and that a run leaves no
//! process or file behind.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::{Project, soon, tree};

/// Adds a test that writes a file in its package, starts a process, appends its own ID and that of
/// the process to `ids`, and runs the statements in `then`.
fn leaving_a_process(project: &Project, ids: &Path, then: &str) {
    let test = format!(
        r#"use std::io::Write;
        #[test] fn leaves() {{
            std::fs::write("litter", "").unwrap();
            let child = std::process::Command::new("sleep").arg("600").spawn().unwrap();
            let mut file = std::fs::File::options().create(true).append(true).open({ids:?}).unwrap();
            file.write_all(format!("{{}} {{}}\n", std::process::id(), child.id()).as_bytes()).unwrap();
            {then}
        }}"#
    );
    project.write("tests/it.rs", test);
}

/// Asserts that every process whose ID is in the file `ids` ends soon. A zombie counts as ended.
#[track_caller]
fn assert_all_gone(ids: &Path) {
    let ids = fs::read_to_string(ids).unwrap();
    assert!(!ids.is_empty());
    for id in ids.split_whitespace() {
        let process = Pid::from_raw(id.parse().unwrap()).unwrap();
        let has_ended = || {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "))
        };
        assert!(soon(|| test_kill_process(process).is_err() || has_ended()), "{id} is still there");
    }
}

#[test]
#[ignore = "slow"]
fn endless_loops_waits_recursion_and_runaway_memory_are_kills() {
    let project = Project::new(
        "pub fn spins(mut n: u32) { while n != 0 { n /= 2 } }
        pub fn waits(n: u64) { std::thread::sleep(std::time::Duration::from_secs(n - 600)) }
        pub fn grows(n: usize) { let size = n >> 15; drop(vec![1u8; size]) }
        pub fn recurses(n: u64) { if n > 0 { recurses(n - 1) } }
        #[test] fn a() { spins(0) }
        #[test] fn b() { waits(600) }
        #[test] fn c() { grows(1 << 15) }
        #[test] fn d() { recurses(1) }",
    );
    let run = project.run("mutate --memory 512 --skip-mutator off-by-one").exits(0);
    let run = run
        .finds(
            "src/lib.rs",
            "`==` in `spins`",
            "Timeout, timed out in a, which took too many steps",
        )
        .finds("src/lib.rs", "`+` in `waits`", "Timeout, timed out in b")
        .finds("src/lib.rs", "`+` in `recurses`", "Killed, killed by d");
    if cfg!(target_os = "linux") {
        run.finds("src/lib.rs", "`<<` in `grows`", "Killed, killed by c, which ran out of memory");
    }
}

#[test]
#[ignore = "slow"]
fn a_slow_test_is_named() {
    let project = Project::new(
        "pub fn unused() -> bool { true }
        #[test] fn slow() { std::thread::sleep(std::time::Duration::from_millis(3500)) }",
    );
    project.run("mutate").exits(0).says("Slow src/lib.rs: slow (--skip-test leaves it out)");
}

#[test]
fn a_run_leaves_no_process_and_writes_nothing_outside_target() {
    let project = Project::new("pub fn next(n: u8) -> u8 { n + 1 }");
    let ids = project.folder.path().join("ids");
    leaving_a_process(&project, &ids, "assert_eq!(it::next(1), 2);");
    let before = tree(&project.root);
    project.run("mutate --writable ..").exits(0).says("(4 of 4)");
    assert_eq!(tree(&project.root), before);
    assert_all_gone(&ids);
}

/// Sends `signal` to a run whose test never ends, asserts that everything is cleaned up, and
/// returns the run's exit code.
fn stopped_by(signal: Signal) -> Option<i32> {
    let project = Project::new("pub fn next(n: u8) -> u8 { n + 1 }");
    let ids = project.folder.path().join("ids");
    leaving_a_process(&project, &ids, "loop { std::thread::park() }");
    let before = tree(&project.root);
    let temporary = project.folder.path().join("tmp");
    fs::create_dir(&temporary).unwrap();
    let mut tool = project.tool("mutate --writable ..");
    let mut tool = tool.env("TMPDIR", &temporary).stderr(Stdio::null()).spawn().unwrap();
    while !fs::read(&ids).is_ok_and(|ids| ids.ends_with(b"\n")) {
        assert_eq!(tool.try_wait().unwrap(), None);
        sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&tool), signal).unwrap();
    let code = tool.wait().unwrap().code();
    assert_eq!(tree(&project.root), before);
    assert!(soon(|| fs::read_dir(&temporary).unwrap().count() == 0));
    assert_all_gone(&ids);
    code
}

#[test]
fn so_does_one_that_is_interrupted_or_killed() {
    assert_eq!(stopped_by(Signal::INT), Some(2));
    assert_eq!(stopped_by(Signal::KILL), None);
}
