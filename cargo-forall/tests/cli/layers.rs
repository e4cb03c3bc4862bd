//! Tests of the tool on suites that were written for another library, and use a compatibility layer
//! through `[patch]`.

use crate::support::Project;

#[test]
#[ignore = "builds the library twice"]
fn a_patched_suite_is_observed_and_its_kills_have_counterexamples() {
    let project = Project::new(
        "pub fn cap(n: u32) -> u32 { n.min(100) }
        #[cfg(test)]
        quickcheck::quickcheck! {
            fn never_grows(n: u32) -> bool { cap(n) <= n }
        }",
    );
    let facade = concat!(env!("CARGO_MANIFEST_DIR"), "/../compat/facades/quickcheck");
    let patch = format!(
        "[dev-dependencies]\nquickcheck = '1'\n[patch.crates-io]\nquickcheck.path = {facade:?}"
    );
    project.write("Cargo.toml", project.read("Cargo.toml") + &patch);

    project.run("report").exits(0).says("passed          100        0  it: never_grows");
    let run = project.run("mutate").exits(0);
    let verdict = run.verdict("src/lib.rs", "replace `min` with `max`");
    assert!(verdict.starts_with("Killed") && verdict.ends_with(" = 0"), "{verdict}");
}
