//! Tests of the advice that a failing test prints, to help the user with the next step.

use crate::project::{Output, Project};

/// The marker before the shrunk case's output, followed by that output.
const MARK: &str = "== The output of the shrunk case begins here ==\nsaw 1000\n\n";

#[test]
fn the_output_of_the_shrunk_case_stands_apart() {
    let project = Project::new("output", "several.rs");
    project.test("prints --exact", &[]).fails_with(MARK);
    let output = project.test("prints_in_a_child", &[]);
    let cases: usize =
        output.fails_with(MARK).after("failed after ").split(' ').next().unwrap().parse().unwrap();
    assert_eq!(output.count("saw "), cases + 1);

    project.test("generic", &[]).fails_with("`is_short::<Option<String>, 2>` in `generic` failed");

    let output = project.test("by_", &[("FORALL_CASE", "5")]);
    let warning =
        "FORALL_CASE is not a variable of forall, and is ignored. The nearest is FORALL_CASES";
    assert_eq!(output.count(warning), 1, "{}", output.text);
}

#[test]
fn the_replay_line_works_with_the_same_features() {
    let project = Project::new("features", "several.rs");
    let features = "[features]\ndefault = [\"usual\"]\nusual = []\nextra = []\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + features));
    let shell = |line: &str| {
        Output::of(project.command("sh").args(["-c", line]).env("FORALL_PERSIST", "0"))
    };
    assert!(shell("cargo test generic").after("Replay with ").ends_with("generic -p features"));
    let output = shell("cargo test --no-default-features -F extra needs_features");
    output.fails_with("\n  and the same features");
    shell(&format!("{} --no-default-features -F extra", output.after("Replay with ")))
        .fails_with("failed on the replayed case");
}
