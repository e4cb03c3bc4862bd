//! Tests that no file which the baseline run or another mutant has made, changed or deleted affects
//! a verdict.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use crate::support::{Project, Run, tree};

/// Runs `mutate` with one job and with several, and asserts that both give this `score`.
#[track_caller]
fn assert_scores(project: &Project, score: &str) {
    for jobs in [1, 4] {
        let run = project.run(&format!("mutate --fresh --jobs {jobs}")).exits(0).says(score);
        assert!(!run.text.contains("flaky"), "{}", run.text);
    }
}

/// A crate that saves a number to a file and caches another, in the folder that the expression
/// `folder` gives to its tests. All 11 mutants are killed if the files of earlier runs are gone.
fn saving_in(folder: &str) -> Project {
    let project = Project::new(
        "use std::{fs, path::PathBuf};
        pub fn save(path: PathBuf, n: u32) { fs::write(path, n.to_string()).unwrap(); }
        pub fn cached(path: PathBuf, n: u32) -> u32 {
            if let Ok(text) = fs::read_to_string(&path) { return text.parse().unwrap(); }
            save(path, compute(n));
            compute(n)
        }
        fn compute(n: u32) -> u32 { n * 5 + 7 }",
    );
    let tests = format!(
        r#"fn file(name: &str) -> std::path::PathBuf {{ std::path::PathBuf::from({folder}).join(name) }}
        #[test] fn saves() {{ it::save(file("saved.txt"), 3); assert_eq!(std::fs::read(file("saved.txt")).unwrap(), b"3"); }}
        #[test] fn caches() {{ assert_eq!(it::cached(file("cache.txt"), 4), 27); assert!(file("cache.txt").exists()); }}"#
    );
    project.write("tests/it.rs", tests);
    project
}

#[test]
#[ignore = "slow"]
fn the_files_of_the_baseline_run_are_gone() {
    for folder in [r#"env!("CARGO_MANIFEST_DIR")"#, r#"env!("CARGO_TARGET_TMPDIR")"#, r#""target""#]
    {
        assert_scores(&saving_in(folder), "(11 of 11)");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_files_that_tests_add_to_the_build_folder_are_gone() {
    assert_scores(&saving_in("std::env::current_exe().unwrap().parent().unwrap()"), "(11 of 11)");
}

#[test]
#[cfg(target_os = "linux")]
fn only_the_test_s_own_files_are_deleted_from_a_shared_temporary_folder() {
    let shared = TempDir::new().unwrap();
    fs::set_permissions(&shared, PermissionsExt::from_mode(0o1777)).unwrap();
    let project = saving_in(&format!("{:?}", shared.path()));
    // The test `caches` passes once its file exists, so nothing shows that the file is its own.
    Run::of(project.tool("mutate").env("TMPDIR", shared.path()))
        .exits(2)
        .says("only after one run outside");
    fs::remove_file(shared.path().join("cache.txt")).unwrap();

    let mut tool = project.tool("mutate saves --function save");
    let mut tool = tool
        .env("TMPDIR", shared.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut others = BTreeSet::new();
    while tool.try_wait().unwrap().is_none() {
        let name = ["data", "test", "out"]
            .get(others.len() % 40)
            .map_or(others.len().to_string(), |name| name.to_string());
        fs::write(shared.path().join(&name), "another program's").unwrap();
        others.insert(PathBuf::from(name));
        sleep(Duration::from_millis(20));
    }
    let output = String::from_utf8(tool.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("(2 of 2)"), "{output}");
    assert_eq!(BTreeSet::from_iter(tree(shared.path()).into_keys()), others);
}

#[test]
fn what_a_build_script_has_generated_comes_back_after_a_test_has_deleted_it() {
    let project = Project::new(
        r#"pub fn purge(path: &str, dry_run: bool) { if !dry_run { std::fs::remove_file(path).unwrap(); } }
        pub fn double(n: u32) -> u32 { n * 2 }
        #[cfg(test)] const TABLE: &str = concat!(env!("OUT_DIR"), "/table");
        #[test] fn dry() { purge(TABLE, true); }
        #[test] fn doubles() { assert_eq!(double(std::fs::read(TABLE).unwrap().len() as u32), 6); }"#,
    );
    project.write("build.rs", r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/table", "abc").unwrap() }"#);
    for jobs in [1, 4] {
        project
            .run(&format!("mutate --fresh -m remove-not,arithmetic -j {jobs}"))
            .exits(0)
            .says("(1 of 2)");
    }
}

#[test]
fn a_mutant_of_a_generator_does_not_find_the_original_s_output() {
    let test = r#"#[test] fn t() { assert_eq!(include!(concat!(env!("OUT_DIR"), "/n.rs")), 42); }"#;
    let project = Project::workspace(&[
        [
            "maker",
            "[lib]\ndoctest = false",
            r#"pub fn emit(path: &str) { std::fs::write(path, "42").unwrap(); }"#,
        ],
        ["app", "[lib]\ndoctest = false\n[build-dependencies]\nmaker.path = '../maker'", test],
    ]);
    project.write(
        "app/build.rs",
        r#"fn main() { maker::emit(&(std::env::var("OUT_DIR").unwrap() + "/n.rs")); }"#,
    );
    project.run("mutate").exits(0).says("(2 of 2)");
}

#[test]
fn a_build_script_that_writes_into_its_package_runs_in_each_new_copy() {
    let project = Project::new(
        "pub fn big(n: u32) -> bool { n >= 10 } #[test] fn t() { assert!(big(include!(\"sample\"))); }",
    );
    project.write("build.rs", r#"fn main() { println!("cargo:rerun-if-changed=n"); std::fs::copy("n", "src/sample").unwrap(); }"#);
    project.write("n", "50");
    project.write("src/sample", "10");
    for _ in 0..3 {
        project.run("mutate --fresh -m boundary").exits(0).says("(0 of 1)");
    }
}

#[test]
fn a_fixture_that_a_mutant_deletes_comes_back() {
    let project = Project::new(
        r#"use std::fs;
        pub fn clean(dir: &str) {
            for e in fs::read_dir(dir).unwrap().flatten() {
                if e.path().to_str().unwrap().ends_with(".tmp") { fs::remove_file(e.path()).unwrap(); }
            }
        }
        pub fn price(n: u32, rate: u32) -> u32 { n * rate + 7 }
        pub fn tax(n: u32, rate: u32) -> u32 { n * rate - 3 }
        #[test] fn cleans() { fs::write("data/x.tmp", "").unwrap(); clean("data"); assert!(!fs::exists("data/x.tmp").unwrap()); }
        #[test] fn prices() {
            let rate = fs::read_to_string("data/rate.txt").unwrap().parse().unwrap();
            assert_eq!((price(4, rate), tax(4, rate)), (27, 17));
        }"#,
    );
    project.write("data/rate.txt", "5");
    assert_scores(&project, "(14 of 14)");
}

#[test]
#[ignore = "slow"]
fn a_fixture_that_a_mutant_changes_kills_that_mutant_and_no_other() {
    let project = Project::new(
        r#"use std::{fs, thread::sleep, time::Duration};
        const IS_DRY: bool = true;
        const UNUSED: bool = true;
        pub fn tidy(path: &str, dry_run: bool) { if !dry_run { fs::write(path, "").unwrap(); } }
        pub fn unchecked(n: u32) -> u32 { n * 5 + 7 }
        #[test] fn dry() { tidy("notes.txt", IS_DRY); sleep(Duration::from_millis(30)); }
        #[test] fn notes_are_whole() {
            let _ = (unchecked(4), UNUSED);
            assert_eq!(fs::read("notes.txt").unwrap(), b"a\n\nb");
            sleep(Duration::from_millis(30));
            assert_eq!(fs::read("notes.txt").unwrap(), b"a\n\nb");
        }"#,
    );
    project.write("notes.txt", "a\n\nb");
    assert_scores(&project, "(1 of 11)");
    project.run("mutate -m remove-not").finds("src/lib.rs", "`!`", "Killed");
}

#[test]
fn the_real_proptest_keeps_its_persistence_if_it_has_seeds_to_replay() {
    let project = Project::new(
        r#"pub fn is_on() -> bool { true }
        #[test] fn replays() {
            if std::env::var_os("PROPTEST_DISABLE_FAILURE_PERSISTENCE").is_none() { assert!(is_on()); }
        }"#,
    );
    project.run("mutate -m replace-return").says("(0 of 1)");
    project.write(
        "proptest-regressions/lib.txt",
        format!("# Seeds\ncc {} # shrinks to n = 1\n", "7".repeat(64)),
    );
    project.run("mutate -m replace-return").says("(1 of 1)");
}
