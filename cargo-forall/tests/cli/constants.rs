//! Tests of mutants in code that the compiler evaluates. They are switched where that is possible,
//! and otherwise rebuilt.

use crate::support::Project;

const LIBRARY: &str = "src/lib.rs";

#[test]
fn only_what_the_compiler_evaluates_is_rebuilt() {
    let project = Project::new(
        "pub const fn late(n: u32) -> u32 { n + 2 }
        const fn early(n: u32) -> u32 { n * 2 }
        pub static SIZE: u32 = early(4) - 2;
        pub const SPARE: u32 = 9 % 2;
        pub const CHECKED: u32 = 6 / 2;
        const _: () = assert!(CHECKED == 3);
        #[test] fn both() { assert_eq!((late(5), SIZE), (7, 6)); }",
    );
    let run = project.run("mutate -m arithmetic").exits(0).says("Rebuilding for 4 mutants");
    run.finds(LIBRARY, "in `late`", "Killed, killed by both")
        .finds(LIBRARY, "in `early`", "Killed, killed by both")
        .finds(LIBRARY, "in `SIZE`", "Killed, killed by both")
        .finds(LIBRARY, "in `SPARE`", "Survived, not noticed: the tests pass with this edit")
        .finds(LIBRARY, "in `CHECKED`", "Killed, killed by the build");
    let run = project.run("mutate -m arithmetic --no-rebuild").exits(0);
    run.says("(1 of 1)\nNot graded        4 mutants: it needs a build of its own");
}

#[test]
fn a_build_that_fails_without_a_mutant_too_kills_nothing() {
    let project = Project::new("pub const N: u32 = 3; #[test] fn t() {}");
    let greedy = "fn main() { let held = vec![1u8; 1 << 20]; std::thread::sleep(std::time::Duration::from_millis(200)); drop(held) }";
    project.write("build.rs", greedy);
    if cfg!(target_os = "linux") {
        project
            .run("mutate --memory 8")
            .exits(2)
            .says("a build with no mutant needs more --memory");
    }
}

#[test]
fn no_minimum_is_met_by_grading_nothing() {
    let project = Project::new("pub const N: u32 = 3; #[test] fn t() { assert_eq!(N, 3) }");
    project.run("mutate --no-rebuild --min-score 0").exits(1).says("none of it was graded");
}

#[test]
fn a_library_that_a_procedural_macro_calls_is_graded_by_what_the_macro_makes() {
    let expansion = "use proc_macro::TokenStream;
        #[proc_macro] pub fn nine(_: TokenStream) -> TokenStream { logic::odd(4).to_string().parse().unwrap() }";
    let project = Project::workspace(&[
        ["logic", "", "pub fn odd(n: u32) -> u32 { n * 2 + 1 }"],
        ["mac", "[lib]\nproc-macro = true\n[dependencies]\nlogic.path = '../logic'", expansion],
    ]);
    project.write("mac/tests/it.rs", "#[test] fn nine() { assert_eq!(mac::nine!(), 9); }");
    project.run("mutate -m arithmetic --tests").exits(0).says("(2 of 2)");
}

#[test]
fn a_mutant_changes_a_build_script_as_it_does_the_library() {
    let project = Project::new(
        r#"mod hash; #[test] fn agree() { assert_eq!(hash::hash(3).to_string(), env!("HASH")) }"#,
    );
    project.write("src/hash.rs", "pub fn hash(n: u32) -> u32 { n * 31 }");
    let script = r#"#[path = "src/hash.rs"] mod hash;
        fn main() { println!("cargo:rustc-env=HASH={}", hash::hash(3)) }"#;
    project.write("build.rs", script);
    project.run("mutate -m arithmetic").exits(0).says("(0 of 1)");
}

#[test]
fn a_doctest_that_must_not_compile_kills_a_mutant_of_a_const_fn() {
    let project = Project::workspace(&[[
        "it",
        "",
        "/// ```compile_fail\n/// const X: () = it::check(0);\n/// ```
        pub const fn check(n: u8) { assert!(n > 0) }
        #[test] fn accepts() { check(1) }",
    ]]);
    project.run("mutate -m boundary").exits(0).says("(1 of 1)");
}
