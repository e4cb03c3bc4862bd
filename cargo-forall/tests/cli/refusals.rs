//! Tests that a run which cannot be made says why, and exits with 2.

use crate::support::Project;

const CODE: &str = "pub fn next(n: u8) -> u8 { n + 1 }\n";

#[test]
fn a_test_that_already_fails_is_named_and_can_be_skipped() {
    let tests =
        "#[test] fn bad() { panic!(\"oh no\") } #[test] fn good() { assert!(next(1) == 2) }";
    let project = Project::new(&format!("{CODE}{tests}"));
    let run = project.run("mutate").exits(2);
    let run = run.says("1 test is already failing").says("src/lib.rs: bad").says("oh no");
    assert!(!run.text.contains("successes"), "{}", run.text);
    project.run("mutate --skip-test bad").exits(0).says("(4 of 4)");
}

#[test]
fn code_that_does_not_build_gets_the_compilers_words_about_the_original() {
    let project = Project::new("pub fn next(n: u8) -> u8 { n + missing }");
    project.run("mutate").exits(2).says("does not build").says("{ n + missing }");
    project.write("src/lib.rs", "pub fn next(n: u8) -> u8 { n + }");
    project.run("mutate").exits(2).says("cannot parse src/lib.rs:1:").says("does not build");
}

#[test]
fn a_crate_with_no_tests_is_told_so() {
    let project = Project::new(CODE);
    project.run("mutate").exits(2).says("there are no tests");
    project.run("report").exits(2).says("no package here depends on proptest-core");
}

#[test]
fn wrong_options_are_refused_before_any_build() {
    let project = Project::new(CODE);
    for (words, complaint) in [
        ("--package other", "the workspace has no package `other`. It has it"),
        ("--file other.rs", "--file `other.rs` matches no file"),
        ("--shard 0/2", "k from 1 to n"),
        ("--min-score 101", "a number from 0 to 100"),
        ("--mutator bondary", "boundary"),
        ("--manifest-path nowhere/Cargo.toml", "cannot find nowhere/Cargo.toml"),
    ] {
        project.run(&format!("mutate {words}")).exits(2).says(complaint);
    }
    assert!(!project.root.join("target").exists());
}
