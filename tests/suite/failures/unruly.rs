//! Tests of what `cargo test` shows for property bodies that keep state between cases, or that end
//! the process.

use crate::project::Project;

const BUG: &str = "the real bug\n  at tests/it.rs:";

#[test]
fn when_state_outlives_a_case_the_first_failure_is_shown_and_saved() {
    let project = Project::new("leaks", "unruly.rs");
    let run = |test: &str| project.test(&format!("{test} --exact"), &[]);
    for test in ["poisoned", "poisoned_before_a_draw", "leftover_state", "broken_for_good"] {
        let output = run(test);
        output.fails_with(BUG).fails_with("state outlived the case");
        assert_eq!(
            output.count("PoisonError") + output.count("already open"),
            0,
            "{}",
            output.text
        );
        run(test).fails_with("failed on the case saved at").fails_with(BUG);
    }
    run("poisoned_in_a_child").fails_with("    x = 1000\n").fails_with(BUG);
    run("assumes_under_a_lock").passes_with("1 passed");
    let poisoned = run("helper_assumes_under_a_lock");
    assert_eq!(poisoned.fails_with("poisons the locks that are held").count("Saved to"), 0);
    assert_eq!(run("leaks_for_some").fails_with(BUG).count("already open"), 0);
    run("sets_a_hook").fails_with("    x = 1000\n").fails_with(BUG);
    run("repeats_are_not_dropped").passes_with("1 passed");
    run("filtered_under_a_lock").passes_with("1 passed");
    assert_eq!(run("always_false").fails_with("    _x = 0").count("outlived"), 0);
}

#[test]
fn whatever_kills_the_process_the_first_panic_is_shown() {
    let project = Project::new("deaths", "unruly.rs");
    let run = |test: &str| project.test(&format!("{test} --exact"), &[]);
    for test in ["second_panic", "cannot_unwind", "second_panic --nocapture"] {
        run(test).fails_with("    x = 1000\n\nthe real bug\n").fails_with("Saved to");
    }
    let output = run("dies_while_shrinking");
    output.fails_with(
        "The process ended before the property `dies_while_shrinking` could report this",
    );
    assert_eq!(output.count(BUG), 1, "{}", output.text);
    run("aborts_on_panic").fails_with("the real bug \\n $(exit) 100%\n  at tests/it.rs:");
    run("mock_and_assume").passes_with("1 passed");
    run("mock_and_helper").fails_with("the case was rejected by: assume!(x % 2 == 0)");
    for test in ["second_panic_in_a_child", "cannot_unwind_in_a_child"] {
        run(test).fails_with("    x = 1000\n\nthe real bug\n").fails_with("\n  at tests/it.rs:");
    }
}

#[test]
fn a_strict_destructor_keeps_no_failure_from_shrinking() {
    let project = Project::new("mocks", "unruly.rs");
    for test in ["mock_and_draw", "mock_and_crash"] {
        let output = project.test(test, &[]);
        output.fails_with("    x = 1000\n").fails_with(" = 1000\n\n").fails_with("Saved to");
        assert_eq!(output.count("The process ended"), 0, "{}", output.text);
    }
}

#[test]
fn a_panic_that_something_caught_is_not_erased() {
    let project = Project::new("caught", "unruly.rs");
    let warning = "The first was:\nthe task failed\n  at tests/it.rs:";
    project.test("detached_task", &[]).passes_with(warning);
    project.test("expected_panics --show-output", &[]).passes_with(warning);
    assert_eq!(project.test("expected_panics", &[]).passes_with("1 passed").count("the task"), 0);
}

#[test]
fn a_generator_that_hangs_is_said_to_time_out() {
    let output = Project::new("slow-generators", "unruly.rs").test("_hangs", &[]);
    output.fails_with("while the arguments were drawn").fails_with("while `_second` was drawn");
    assert_eq!(output.count("a strategy timed out"), 2, "{}", output.text);
}
