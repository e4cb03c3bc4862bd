//! Tests of `mutate --hunt`. A hunt ends once every survivor is caught, so a generous time costs nothing.

use crate::support::{Project, Run, tree};

fn project(code: &str, tests: &str) -> Project {
    Project::with_library(&format!("{code}\n#[cfg(test)] mod tests {{ use super::*; {tests} }}"))
}

const FEE: &str = "pub fn fee(cents: u64) -> u64 { if cents > std::hint::black_box(917_503) * 13 { 0 } else { 5 } }";

#[test]
#[ignore = "builds the library, optimised"]
fn a_saved_case_kills_its_mutant_from_then_on() {
    let native = "#[proptest_core::property] fn free(n: u64) { assert_eq!(fee(n) == 0, n / 13 + (n % 13).min(1) > 917_503); }";
    let proptest = "proptest::proptest! { #[test] fn free(n: u64) { assert_eq!(fee(n) == 0, n / 13 + (n % 13).min(1) > 917_503); } }";
    let quickcheck = "quickcheck::quickcheck! { fn free(n: u64) -> bool { (fee(n) == 0) == (n / 13 + (n % 13).min(1) > 917_503) } }";
    for tests in [native, proptest, quickcheck] {
        let project = project(FEE, tests);
        project.run("mutate -m boundary").finds("src/lib.rs", "`>` with `>=`", "Survived");
        let before = tree(&project.root);
        let hunt = project.run("mutate -m boundary --hunt 1m").exits(0);
        hunt.says("caught: killed by tests::free").says("11927539").says("With --save");
        assert_eq!(tree(&project.root), before);

        project
            .run("mutate -m boundary --hunt --save")
            .says("is now in forall-regressions/it/tests/free.txt");
        assert_eq!(tree(&project.root).len(), before.len() + 1);
        let saved = tree(&project.root);
        project.run("mutate -m boundary").finds("src/lib.rs", "`>` with `>=`", "Killed");
        assert_eq!(tree(&project.root), saved);
        let mut without = project.tool("mutate -m boundary --fresh --record record --output out");
        Run::of(without.env("FORALL_PERSIST", "0")).says("not triggered: replace `>`");
    }
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_survivor_that_escapes_is_reported_with_how_far_the_hunt_came() {
    let code = "pub fn total(a: u32, b: u32) -> u32 { if a > 6 { a + b } else { 0 } }
        pub fn unused(a: u8) -> bool { a < 3 }";
    let tests = "#[proptest_core::property] fn runs(a: u8, b: u8) { proptest_core::assume!(a >= b); total(a.into(), b.into()); }";
    let run = project(code, tests).run("mutate -m arithmetic,boundary --hunt 500ms").exits(0);
    assert_eq!(run.text.matches("escaped: no property failed on it").count(), 2, "{}", run.text);
    run.says("the hunt never reached it").says("The hunt caught 0 of 3 survivors.");
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_failure_of_the_real_code_comes_first_and_is_not_saved() {
    let tests = "#[proptest_core::property] fn wrong(n: u64) { fee(n); assert_ne!(n, std::hint::black_box(55_667_788) * 3); }";
    let project = project(FEE, tests);
    let run = project.run("mutate -m boundary --hunt --save").exits(1);
    let run =
        run.says("The real code fails.\nProperty `tests::wrong` failed").says("n = 167003364");
    assert!(run.file("index.html").contains("The real code fails"));
    assert!(!project.root.join("forall-regressions").exists());
    let mut without = project.tool("mutate -m boundary --hunt --record record --output out");
    Run::of(without.env("FORALL_PERSIST", "0")).exits(1).says("n = 167003364");
}

#[test]
#[ignore = "builds the library, optimised"]
fn mutants_that_crash_or_never_end_are_caught_too() {
    let code = "fn edge() -> u64 { std::hint::black_box(917_503) * 13 }
        pub fn aborts(n: u64) { if n == edge() && std::hint::black_box(n) > edge() { std::process::abort() } }
        pub fn spins(n: u64) { while n == edge() * 2 && std::hint::black_box(n) < edge() * 2 { std::hint::spin_loop() } }";
    let tests = "#[proptest_core::property] fn ends(n: u64) { aborts(n); spins(n); }";
    project(code, tests).run("mutate -m boundary --hunt").exits(0).says("The hunt caught 2 of 2");
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_failure_that_needs_an_earlier_case_kills_nothing() {
    let tests = "static SEEN: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        #[proptest_core::property] fn tired(n: u64) {
            let is_odd = fee(n) == 0 && n <= std::hint::black_box(917_503) * 13;
            assert!(!is_odd || SEEN.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 1);
        }";
    let run = project(FEE, tests).run("mutate -m boundary --hunt").exits(0);
    let run = run.says("that case alone does not kill it");
    assert!(!run.text.contains("caught") && !run.text.contains("escaped"), "{}", run.text);
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_saved_case_names_what_the_real_code_generates() {
    let tests = "use proptest_core::prelude::*; #[property] fn priced(#[strategy(any::<u64>().prop_map(|n| (n, fee(n))))] order: (u64, u64)) {
        assert_eq!(order.1 == 0, order.0 / 13 + (order.0 % 13).min(1) > 917_503); }";
    let project = project(FEE, tests);
    project.run("mutate -m boundary --hunt --save").says("The hunt caught 1 of 1");
    let saved = project.read("forall-regressions/it/tests/priced.txt");
    assert!(saved.contains("order = (11927539, 5)"), "{saved}");
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_case_is_saved_in_order_among_those_that_the_file_has() {
    let tests = "#[proptest_core::property] fn free(n: u64) { assert_eq!(fee(n) == 0, n / 13 + (n % 13).min(1) > 917_503); }";
    let project = project(FEE, tests);
    let file = "forall-regressions/it/tests/free.txt";
    project.write(file, "version 1\r\ncase 1: 0\r\ncase 1: 9  # n = 9");
    project.run("mutate -m boundary --hunt --save").says("The hunt caught 1 of 1");
    assert_eq!(
        project.read(file),
        "version 1\r\ncase 1: 0\r\ncase 1: 11927539  # n = 11927539\r\ncase 1: 9  # n = 9"
    );
}
