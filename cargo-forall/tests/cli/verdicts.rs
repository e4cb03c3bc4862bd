//! Tests and mutants that invite a wrong verdict.

use crate::support::Project;

const LIBRARY: &str = "src/lib.rs";
const UNCHECKED: &str = "pub fn unchecked(a: u32) -> u32 { a + 1 + 2 + 3 + 4 + 5 + 6 }";

#[test]
fn a_test_that_waits_for_its_turn_kills_nothing() {
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn holds_a_lock() {{
            let file = std::fs::File::create("fixture.lock").unwrap();
            file.lock().unwrap();
            unchecked(1000);
            std::thread::sleep(std::time::Duration::from_millis(150));
        }}"#
    ));
    project.run("mutate --jobs 24").exits(0).says("(0 of 14)");
}

#[test]
fn a_test_that_cannot_run_beside_itself_kills_nothing() {
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn owns_a_folder() {{
            std::fs::create_dir("mine").unwrap();
            unchecked(1000);
            std::thread::sleep(std::time::Duration::from_millis(20));
            std::fs::remove_dir("mine").unwrap();
        }}"#
    ));
    project.run("mutate --jobs 8").exits(0).says("(0 of 14)");
}

#[test]
fn a_flaky_test_is_named_and_kills_nothing() {
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn fails_three_times_in_five() {{
            unchecked(1000);
            let runs = std::fs::read("runs").unwrap_or_default();
            std::fs::write("runs", [&runs[..], b"."].concat()).unwrap();
            assert!(runs.len() % 5 < 2);
        }}"#
    ));
    let run = project.run("mutate --jobs 1").exits(0).says("(0 of 14)");
    run.says("src/lib.rs: fails_three_times_in_five is flaky");
}

#[test]
fn a_mutant_that_is_only_slower_survives() {
    let project = Project::new(
        "use std::collections::HashMap;
        pub fn ways(n: u32, seen: &mut HashMap<u32, u64>) -> u64 {
            if n < 2 { return 1; }
            if let Some(&known) = seen.get(&n) { return known; }
            let total = ways(n - 1, seen) + ways(n - 2, seen);
            seen.insert(n, total);
            total
        }
        #[test] fn stairs() { assert_eq!(ways(29, &mut HashMap::new()), 832_040); }",
    );
    project.run("mutate -m remove-call").exits(0).finds(LIBRARY, "seen.insert", "Survived");
}

#[test]
fn zero_has_a_sign() {
    let project = Project::new(
        r#"pub fn total(v: &[f64]) -> f64 { v.iter().fold(0.0, |sum, x| sum + x) }
        #[test] fn prints_zero() { assert_eq!(total(&[]).to_string(), "0"); }"#,
    );
    project.run("mutate -m negate-return").exits(0).says("(1 of 1)");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_is_run_with_no_variables_has_the_mutant_on() {
    let project = Project::new("pub fn price(n: u32) -> u32 { n * 3 }");
    project.write("src/main.rs", r#"fn main() { print!("{}", it::price(4)); }"#);
    project.write(
        "tests/it.rs",
        r#"#[test] fn prints() {
            let output = std::process::Command::new(env!("CARGO_BIN_EXE_it")).env_clear().output();
            assert_eq!(output.unwrap().stdout, b"12");
        }"#,
    );
    project.run("mutate").exits(0).says("(7 of 7)");
}

#[test]
fn advice_claims_only_what_was_measured() {
    let project = Project::new(
        "pub fn is_leap(year: u32) -> bool { year % 4 == 0 }
        pub fn sort(v: &mut [u8]) { v.sort(); }
        #[test] fn narrow() { assert!(is_leap(2024)); sort(&mut [1, 2]); }",
    );
    let run = project.run("mutate").exits(0);
    let unmeasured = "Survived, not noticed: it ran, and no test failed. Either no input";
    let run =
        run.finds(LIBRARY, "`true` in `is_leap`", unmeasured).finds(LIBRARY, "v.sort", unmeasured);
    assert!(!run.text.contains("generator") && !run.text.contains("property"), "{}", run.text);
}

#[test]
fn columns_of_the_report_count_as_javascript_does() {
    let project = Project::new(
        "pub fn f(n: u8) -> (&'static str, u8) { (\"🦀🦀\", n + 1) }\n#[test] fn t() { f(1); }",
    );
    let run = project.run("mutate -m arithmetic").exits(0).says("src/lib.rs:1:50: ");
    assert_eq!(run.mutants(LIBRARY)[0]["location"]["start"]["column"], 52);
}
