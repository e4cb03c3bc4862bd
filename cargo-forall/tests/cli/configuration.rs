//! Tests that `mutate` can run whatever `cargo test` can, with the same configuration and the same
//! code in the build.

use crate::support::Project;

const ADD: &str = "pub fn add(a: u32, b: u32) -> u32 { a + b }";

/// A crate whose only test checks `add`, and then runs the statements in `more`.
fn also(more: &str) -> Project {
    Project::new(&format!("{ADD} #[test] fn adds() {{ assert_eq!(add(2, 3), 5); {more} }}"))
}

#[test]
fn tests_get_the_runner_and_the_flags_of_an_included_file() {
    let project = also(r#"assert!(cfg!(fast) && std::env::var("FIXTURE").is_ok());"#);
    let runner = "[target.'cfg(unix)']\nrunner = ['env', 'FIXTURE=ready']";
    project.write(".cargo/config.toml", format!("include = ['flags.toml']\n{runner}"));
    project.write(".cargo/flags.toml", "build.rustflags = ['--cfg', 'fast']");
    project.run("mutate").exits(0).says("(3 of 3)");
}

#[test]
fn a_patch_in_the_configuration_leads_to_the_mutated_copy() {
    let project = Project::workspace(&[
        ["roman", "", ADD],
        [
            "app",
            "[dependencies]\nroman = '0.1'",
            "#[test] fn adds() { assert_eq!(roman::add(2, 3), 5) }",
        ],
    ]);
    project.write(".cargo/config.toml", "patch.crates-io.roman.path = 'roman'");
    project.run("mutate").exits(0).says("(3 of 3)");
}

#[test]
fn a_user_of_the_package_does_not_turn_its_features_on() {
    let base = r#"#[cfg(feature = "std")] pub fn half(n: u32) -> u32 { n / 2 }
        #[cfg(not(feature = "std"))] pub fn half(n: u32) -> u32 { n >> 1 }
        #[test] fn halves() { assert_eq!(half(10), 5); }"#;
    let project = Project::workspace(&[
        ["base", "[features]\ndefault = ['std']\nstd = []", base],
        ["app", "[dependencies]\nbase.path = '../base'", "pub use base::half;"],
    ]);
    let run = project.run("mutate -p base --no-default-features").exits(0);
    run.finds("base/src/lib.rs", "`>>`", "Killed")
        .finds("base/src/lib.rs", "`/`", "Ignored, not compiled")
        .says("the tests of `app` do not run");
}

#[test]
fn a_test_can_ask_git_about_its_files() {
    let project = also(
        r#"let git = std::process::Command::new("git").args(["ls-files", "Cargo.toml"]).output();
        assert_eq!(git.unwrap().stdout, b"Cargo.toml\n");"#,
    );
    project.git(&["init", "add ."]);
    project.run("mutate").exits(0).says("(3 of 3)");
}

#[test]
fn a_test_can_start_hundreds_of_threads() {
    let project = also(
        "let gate = std::sync::Barrier::new(300);
        std::thread::scope(|scope| (0..300).for_each(|_| drop(scope.spawn(|| gate.wait()))));",
    );
    project.run("mutate").exits(0).says("(3 of 3)");
}

#[test]
fn a_suite_that_only_we_cannot_run_is_our_fault() {
    let project = also(r#"assert!(!include_str!("lib.rs").contains(concat!("forall", "_")));"#);
    project.write("tests/it.rs", "#[test] fn endless() { loop { std::thread::park() } }");
    project
        .run("mutate --skip-test endless")
        .exits(2)
        .says("cargo forall cannot run 1 test that `cargo test` can");
}
