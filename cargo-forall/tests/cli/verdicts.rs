//! Tests of situations that invite a wrong verdict, such as flaky tests and slow mutants.

use tempfile::TempDir;

use crate::support::Project;

const LIBRARY: &str = "src/lib.rs";
const UNCHECKED: &str = "pub fn unchecked(a: u32) -> u32 { a + 1 + 2 + 3 + 4 + 5 + 6 }";

#[test]
fn a_test_that_waits_for_its_turn_kills_only_what_it_checks() {
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn holds_a_lock() {{
            let file = std::fs::File::create("fixture.lock").unwrap();
            file.lock().unwrap();
            assert_ne!(unchecked(1000), 0);
            std::thread::sleep(std::time::Duration::from_millis(150));
        }}"#
    ));
    project.run("mutate --jobs 24").exits(0).says("(1 of 14)");
}

#[test]
fn a_test_that_cannot_run_beside_itself_kills_only_what_it_checks() {
    let shared = TempDir::new().unwrap();
    let folder = shared.path().join("mine");
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn owns_a_folder() {{
            std::fs::create_dir({folder:?}).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(20));
            std::fs::remove_dir({folder:?}).unwrap();
            assert_ne!(unchecked(1000), 0);
        }}"#
    ));
    project
        .run(&format!("mutate --jobs 8 --writable {}", shared.path().display()))
        .exits(0)
        .says("(1 of 14)");
}

#[test]
fn a_flaky_test_is_named_and_kills_nothing() {
    // The count is kept outside the workspace, whose copy is restored after each run.
    let state = TempDir::new().unwrap();
    let file = state.path().join("runs");
    let project = Project::new(&format!(
        r#"{UNCHECKED}
        #[test] fn fails_three_times_in_five() {{
            unchecked(1000);
            let runs = std::fs::read({file:?}).unwrap_or_default();
            std::fs::write({file:?}, [&runs[..], b"."].concat()).unwrap();
            assert!(runs.len() % 5 < 2);
        }}"#
    ));
    let run = project
        .run(&format!("mutate --jobs 1 --writable {}", state.path().display()))
        .exits(0)
        .says("(0 of 14)");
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
fn a_timeout_gives_a_much_slower_mutant_its_time() {
    let project = Project::new(
        "pub fn spin(n: u64) { for _ in 0..n - 3_000_000 {} }
        #[test] fn spins() { spin(3_000_000) }",
    );
    project.run("mutate -m arithmetic").exits(0).finds(LIBRARY, "`+`", "Timeout");
    project.run("mutate -m arithmetic --timeout 60s").exits(0).finds(LIBRARY, "`+`", "Survived");
}

#[test]
fn a_short_timeout_kills_no_mutant() {
    let project = Project::new(
        "pub fn wait(n: u64) { std::thread::sleep(std::time::Duration::from_millis(n - 200)) }
        #[test] fn waits() { wait(200) }",
    );
    project.run("mutate -m arithmetic --timeout 50ms").exits(0).finds(LIBRARY, "`+`", "Survived");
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
    assert!(!run.text.contains("strategy") && !run.text.contains("property"), "{}", run.text);
}

#[test]
fn columns_of_the_report_count_as_javascript_does() {
    let project = Project::new(
        "pub fn f(n: u8) -> (&'static str, u8) { (\"🦀🦀\", n + 1) }\n#[test] fn t() { f(1); }",
    );
    let run = project.run("mutate -m arithmetic").exits(0).says("src/lib.rs:1:50: ");
    assert_eq!(run.mutants(LIBRARY)[0]["location"]["start"]["column"], 52);
}

#[test]
fn a_removed_statement_no_longer_holds_what_it_captured() {
    let project = Project::new(
        "use std::rc::Rc;
        pub fn keep(held: Rc<()>) -> impl FnOnce() { move || { drop(held); } }
        #[test] fn holds() { let rc = Rc::new(()); let _kept = keep(rc.clone()); assert_eq!(Rc::strong_count(&rc), 2); }",
    );
    project.run("mutate").exits(0).finds(LIBRARY, "drop(held)", "Killed");
}

#[test]
fn woven_code_keeps_its_constants_its_literals_types_and_its_payloads() {
    let project = Project::new(
        "pub fn table() -> *const u32 { [10, 20].as_ptr() }
        macro_rules! limit { () => { 3_000_000_000 } }
        pub fn limit() -> u64 { limit!() as u64 }
        pub fn check(n: u8) { assert!(n < 3); }
        #[test] fn same() {
            assert_eq!((table(), limit()), ([0].map(|_| table())[0], 3_000_000_000));
            assert!(std::panic::catch_unwind(|| check(3)).unwrap_err().is::<&str>());
        }",
    );
    project.run("mutate --no-rebuild").exits(0).says("3 mutants: it needs a build of its own");
}
