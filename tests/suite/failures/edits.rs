//! Saved cases keep their meaning when their tests are edited.

use crate::project::Project;

#[test]
fn each_edit_ends_on_the_old_value_or_a_warning() {
    let project = Project::new("edit", "unedited.rs").with_defaults();
    project.test("", &[("FORALL_SEED", "1")]).fails_with("0 passed; 22 failed");
    project.write("tests/it.rs", include_str!("../../fixtures/edited.rs"));
    let plain = project.test("", &[]);
    plain.passes_with("it/renamed.txt is stale: there is no test `renamed`");
    let narrowed =
        "it/narrowed.txt:3: this saved case is stale: it was `a = 1000`, and now gives `a = ";
    assert_eq!(plain.passes_with(narrowed).count("is stale"), 2, "{}", plain.text);
    project
        .test("", &[("CI", "true")])
        .fails_with(narrowed)
        .fails_with("because `CI` is set")
        .fails_with("21 passed; 1 failed");

    // A repaired line is rewritten. Its comment keeps a value that the test no longer draws.
    for (test, line) in [
        ("field_added", "(0 1000 0)  # r = Rect { depth: 0, width: 1000, height: 0 }"),
        ("field_removed", "1000  # r = Rect { width: 0, height: 1000 }"),
        ("arg_added_first", "0 1000  # z = 0, a = 1000"),
        // New numbers never replace choices that still fit, whose values may depend on a clock.
        ("mapped", "500  # a = 1000"),
    ] {
        let saved = project.read(&format!("forall-regressions/it/{test}.txt"));
        assert!(saved.ends_with(&format!("version 1\ncase 1: {line}\n")), "{saved}");
    }

    for (test, old) in [
        ("arg_added_first", "a = 1000"),
        ("arg_added_last", "a = 1000"),
        ("arg_removed", "b = 1000"),
        ("field_added", "width: 1000, height: 0 }"),
        ("field_removed", "r = Rect { height: 1000 }"),
        ("mapped", "a = 1000"),
        ("module::moved", "a = 1000"),
        ("variant_inserted", "op = Remove(1000)"),
        ("variant_appended", "e = Neg(Num(0))"),
        ("fields_swapped", "r = Rect { height: 0, width: 1000 }"),
        ("args_swapped", "a = 1000"),
        ("widened", "a = 1000"),
        ("retyped", "a = 1000"),
        ("selected", "l = \"tr\""),
        ("arm_inserted", "a = 7"),
        ("pattern", "s = \"PUT /a\""),
        ("block_inserted", "a = 1000"),
        ("block_removed", "b = 1000"),
        ("draw_inserted", " = 1000"),
        ("rules_reordered", "open()"),
    ] {
        let verbose = [("FORALL_VERBOSE", "1"), ("FORALL_CASES", "1")];
        let output = project.test(&format!("{test} --exact --nocapture"), &verbose);
        let (_, last) = output.text.rsplit_once(": replaying").expect(test);
        let last: Vec<_> = last.lines().skip(1).take_while(|line| line.starts_with(' ')).collect();
        assert!(last.iter().any(|line| line.ends_with(old)), "{}", output.text);
    }
}

#[test]
fn a_repaired_line_never_takes_the_place_of_another() {
    let project = Project::new("shifted", "edited.rs").with_defaults();
    let file = "forall-regressions/it/variant_inserted.txt";
    project
        .write(file, "version 1\ncase 1: @0(5)  # op = Get(5)\ncase 1: @1(5)  # op = Remove(5)\n");
    for _ in 0..2 {
        project.test("variant_inserted", &[("CI", "true")]).passes_with("1 passed");
    }
    assert_eq!(
        project.read(file),
        "version 1\ncase 1: @1(5)  # op = Get(5)\ncase 1: @2(5)  # op = Remove(5)\n"
    );
}

#[test]
fn a_case_of_a_block_that_no_longer_runs_is_stale() {
    let project = Project::new("blocks", "machines.rs");
    project.write("forall-regressions/it/passes.txt", "version 1\ncase 2: 5  # gone = 5\n");
    project.test("passes", &[("FORALL_SEED", "1"), ("FORALL_CASES", "5")]).passes_with(
        "it/passes.txt:2: this saved case is stale: it was `gone = 5` in block 2, and the test now \
         ends after block 1",
    );
    project.test("passes", &[("FORALL_CASES", "5"), ("CI", "1")]).fails_with("ends after block 1");
}

#[test]
fn a_value_that_shows_otherwise_on_each_run_is_not_stale() {
    let project = Project::new("unsteady", "unsteady.rs");
    project.write("forall-regressions/it/counts.txt", "version 1\ncase 1: 5  # id = (5, 90)\n");
    assert_eq!(project.test("counts", &[("FORALL_SEED", "1")]).count("stale"), 0);
}

#[test]
fn a_harness_that_cannot_list_its_tests_is_asked_only_once() {
    let project = Project::new("own_harness", "own_harness.rs");
    let target = "\n[[test]]\nname = \"it\"\nharness = false\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + target));
    project.write("forall-regressions/it/gone.txt", "version 1\ncase 1: 5\n");
    assert_eq!(project.test("", &[]).passes_with("done").count("stale"), 0);
}
