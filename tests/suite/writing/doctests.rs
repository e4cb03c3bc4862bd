//! What doctests have stored keeps its meaning.
//!
//! A doctest has no stable name, so a hash of the text of its bindings names its file of saved cases
//! and is part of its replay tokens. A change in how the macros print a binding would lose both.

use crate::project::{Output, Project};

/// One paragraph for each property of `doctest_blocks.rs`: the name of its file, a replay token, a
/// saved line, and then the values that both stand for.
const PINNED: &str = include_str!("../../fixtures/doctest_blocks.txt");

#[test]
fn saved_cases_and_tokens_give_the_same_values() {
    let project = Project::new("doctest_blocks", "doctest_blocks.rs");
    project.write("examples/rust_out.rs", &project.read("tests/it.rs"));
    let run = |index: usize, variables: &[(&str, &str)]| {
        let mut cargo = project.command(env!("CARGO"));
        cargo.args(["run", "--quiet", "--example", "rust_out", &index.to_string()]);
        Output::of(cargo.env("FORALL_MAX_SHRINK_ITERS", "0").envs(variables.iter().copied()))
    };
    let paragraphs: Vec<_> = PINNED.trim_end().split("\n\n").collect();
    assert_eq!(paragraphs.len(), 22);
    for (index, paragraph) in paragraphs.into_iter().enumerate() {
        let lines: Vec<_> = paragraph.splitn(4, '\n').collect();
        let [file, token, saved, values] = lines[..] else { panic!("malformed: {paragraph}") };
        let values = format!("{values}\n");

        run(index, &[("FORALL_REPLAY", token), ("FORALL_PERSIST", "0")])
            .fails_with("failed on the replayed case")
            .fails_with(&values);

        let path = format!("forall-regressions/doctests/{file}");
        project.write(&path, &format!("version 1\n{saved}\n"));
        run(index, &[])
            .fails_with(&format!("the case saved at {path}"))
            .fails_with(&values)
            .fails_with(token);
    }
}
