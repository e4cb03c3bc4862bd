//! Tests of what `cargo test` shows, and of the `FORALL_*` environment variables.

use crate::project::Project;

#[test]
fn variables_set_what_the_code_leaves_open() {
    let project = Project::new("variables", "basics.rs");
    let run = |test: &str, variables: &[_]| {
        project.test(&format!("{test} --exact --show-output"), variables)
    };
    run("holds", &[]).passes_with("OK, passed 256 cases");
    run("holds", &[("FORALL_CASES", "")]).passes_with("OK, passed 256 cases");
    run("holds", &[("FORALL_CASES", " 1_000 ")]).passes_with("OK, passed 1000 cases");
    run("holds", &[("FORALL_CASES", "10"), ("FORALL_SCALE", "2.5")])
        .passes_with("OK, passed 25 cases");
    run("holds_30_times", &[("FORALL_CASES", "10"), ("FORALL_SCALE", "2")])
        .passes_with("OK, passed 60 cases");
    run("block", &[("FORALL_CASES", "7")]).passes_with("OK, passed 7 cases");
    run("runner_ignores_variables", &[("FORALL_CASES", "nonsense")]).passes_with("1 passed");

    for (name, value) in [
        ("FORALL_CASES", "0"),
        ("FORALL_SCALE", "-1"),
        ("FORALL_SEED", "abc"),
        ("FORALL_VERBOSE", "2"),
    ] {
        run("holds", &[(name, value)])
            .fails_with(&format!("{name} is set to `{value}`, but takes"));
    }

    let cases = |seed| {
        let output = run("holds_30_times", &[("FORALL_SEED", seed), ("FORALL_VERBOSE", "TRUE")]);
        let values = output.text.lines().filter(|line| line.starts_with("    n = "));
        values.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(cases("42").len(), 30);
    assert_eq!(cases("42"), cases("0x2A"));
    assert_ne!(cases("42"), cases("43"));
}

#[test]
fn each_failure_prints_one_message() {
    let project = Project::new("messages", "basics.rs");
    let output = project.test("fails_ --test-threads=4 --nocapture", &[]);
    output
        .fails_with("Property `fails_reverse_concat` failed after")
        .fails_with("    xs = [0]\n    ys = [1]\n");
    output.fails_with("an ordinary panic");
    assert_eq!(output.count("panicked at"), 3, "{}", output.text);

    let output = project.test("own_hook --nocapture", &[]);
    output.fails_with("n = 10\n");
    assert_eq!(output.count("own hook called"), 1, "{}", output.text);

    let output = project.test("fails_reverse_concat", &[("RUST_BACKTRACE", "1")]);
    output.fails_with("it::fails_reverse_concat");
    assert_eq!(output.count("stack backtrace:"), 1, "{}", output.text);
    assert_eq!(output.count("short_backtrace"), 0, "{}", output.text);
    assert_eq!(output.count("quiet::") + output.count("search::"), 0, "{}", output.text);

    let verbose = [("FORALL_VERBOSE", "1"), ("FORALL_PERSIST", "0")];
    project.test("fails_reverse_concat", &verbose).fails_with("shrink step 1 (spans::reset)");
    let unshrunk = [("FORALL_MAX_SHRINK_ITERS", "0"), ("FORALL_PERSIST", "0")];
    project.test("fails_reverse_concat", &unshrunk).fails_with("Counterexample:\n");
    project.test("gives_up", &[]).fails_with("`#[should_panic]` expects a counterexample");
    project.test("ignored", &[]).passes_with("1 ignored");
}
