//! Tests of files that git ignores. Either the user's tests see such a file, or the run names the
//! setting that copies it.

use std::fs::File;

use crate::support::Project;

const SETTING: &str = "copy-ignored";
const MUTANT: &str = "`*` with `/`";

/// A crate whose only test checks a case for each file in `cases/`, and passes if there is none.
fn project() -> Project {
    let project = Project::new(
        r#"pub fn double(n: usize) -> usize { n * 2 }
        #[test] fn all() {
            for file in std::fs::read_dir("cases").into_iter().flatten() {
                let n = file.unwrap().file_name().len();
                assert_eq!(double(n), n + n);
            }
        }"#,
    );
    project.write(".gitignore", "target\nCargo.lock\ncases\n*.bin");
    project.write("cases/first", "");
    project.git(&["init -q"]);
    project
}

fn copy_ignored(project: &Project, patterns: &str) {
    let manifest = project.read("Cargo.toml");
    let without_setting = manifest.split("[package.metadata").next().unwrap();
    let setting = format!("[package.metadata.forall]\n{SETTING} = {patterns}");
    project.write("Cargo.toml", format!("{without_setting}{setting}"));
}

#[test]
fn without_the_setting_no_ignored_file_is_left_out_in_silence() {
    let project = project();
    project.run("mutate -m arithmetic").exits(0).finds("src/lib.rs", MUTANT, "Killed");
    File::create(project.root.join("bulk.bin")).unwrap().set_len(20 << 20).unwrap();
    project.run("mutate -m arithmetic").exits(2).says("bulk.bin").says(SETTING);
}

#[test]
fn with_the_setting_only_the_ignored_files_that_it_names_are_copied() {
    let project = project();
    File::create(project.root.join("bulk.bin")).unwrap().set_len(20 << 20).unwrap();
    project.write("tests/bulk.rs", r#"#[test] fn t() { std::fs::metadata("bulk.bin").unwrap(); }"#);
    copy_ignored(&project, "['cases/f*']");
    project.run("mutate -m arithmetic").exits(2).says("already failing").says(SETTING);
    let run = project.run("mutate -m arithmetic --lib").exits(0);
    run.says("Leaving bulk.bin, cases out").finds("src/lib.rs", MUTANT, "Killed");

    copy_ignored(&project, "['*.bin', 'missing']");
    let run = project.run("mutate -m arithmetic").exits(0);
    run.says("`missing` matches no file").finds("src/lib.rs", MUTANT, "NoCoverage");
}

#[test]
fn the_lock_file_and_tracked_files_are_copied_whatever_gitignore_says() {
    let project = project();
    copy_ignored(&project, "[]");
    project.git(&["add --force cases/first"]);
    project.command(env!("CARGO"), "generate-lockfile").output().unwrap();
    project.write("Cargo.lock", format!("# Pinned\n{}", project.read("Cargo.lock")));
    let test = r#"#[test] fn t() { assert!(include_str!(concat!("..", "/Cargo.lock")).contains("Pinned")); }"#;
    project.write("tests/lock.rs", test);
    project.run("mutate -m arithmetic").exits(0).finds("src/lib.rs", MUTANT, "Killed");
}
