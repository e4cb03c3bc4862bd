//! No pass that checked nothing.

use crate::project::Project;

#[test]
fn what_was_never_tested_fails_the_test() {
    let project = Project::new("empty", "empty.rs");
    let run = |test: &str| project.test(&format!("{test} --exact"), &[("FORALL_SEED", "1")]);
    for (test, cause) in [
        ("cover_unreached", "requires 50% of the cases to be \"long\", and 0% were"),
        ("cover_on_a_thread", "no valid case reached it on its own thread"),
        ("dead_block", "never gave a value: the range `5..5` is empty"),
        ("dead_arm", "never gave a value: the range `9..9` is empty"),
        ("dead_helper", "above 5000"),
        ("example_rejected", "example 1 of `example_rejected` was rejected by: assume!(x != 0)"),
        ("hash_order", "Some(7)"),
    ] {
        run(test).fails_with(cause);
    }
    for shard in ["1/2", "2/2"] {
        project.test("empty_shards", &[("FORALL_SHARD", shard)]).fails_with("gave up");
    }
    assert_eq!(run("sometimes_empty").passes_with("1 passed").count("warning"), 0);
    assert_eq!(run("labels_on_a_thread").passes_with("1 passed").count("was ignored"), 1);
}
